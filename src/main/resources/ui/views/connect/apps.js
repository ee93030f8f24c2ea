import { lines, quoted, shell } from './text.js';

/** Editors and chat programs that take Drover as an OpenAI-compatible server. */
export const APPS = [
  {
    id: 'opencode',
    name: 'opencode',
    steps: (url, model) => [
      [
        'opencode.json',
        lines(
          '{"provider": {"drover": {',
          '  "npm": "@ai-sdk/openai-compatible",',
          `  "options": {"baseURL": "${url}/v1", "apiKey": "{env:DROVER_KEY}"},`,
          `  "models": {${quoted(model)}: {}}`,
          '}}}',
        ),
      ],
      ['Shell', `opencode -m ${shell(`drover/${model}`)}`],
    ],
  },
  {
    id: 'cursor',
    name: 'Cursor',
    steps: (url, model) => [
      ['Settings, Models: Override OpenAI Base URL', `${url}/v1`],
      ['Settings, Models: Add Custom Model', model],
    ],
    note: 'Paste the Drover key as the OpenAI API key. Cursor calls from its own servers, so the URL must be public. These steps have not been run.',
  },
  {
    id: 'open-webui',
    name: 'Open WebUI',
    steps: (url) => [
      [
        'Shell',
        lines(
          `export OPENAI_API_BASE_URL=${shell(`${url}/v1`)}`,
          'export OPENAI_API_KEY=$DROVER_KEY',
          'open-webui serve --port 3000',
        ),
      ],
    ],
    note: 'Open WebUI reads these variables only at its first start. Later, use Connections in its admin settings. These steps have not been run.',
  },
];
