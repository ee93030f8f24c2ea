// Keep these in step with docs/guides/connect-a-client.md.

import { APPS } from './apps.js';
import { LIBRARIES } from './libraries.js';
import { lines, quoted, shell } from './text.js';

const HELLO = [{ role: 'user', content: 'Hello' }];
const RETRIES =
  'This SDK repeats a failed call twice, each time through all of Drover’s attempts. Setting its retries to 0 leaves that to Drover.';

/**
 * The clients that the Connect view explains. `steps(url, model)` returns pairs of a place and the
 * text to paste there.
 */
export const CLIENTS = [
  {
    id: 'curl',
    name: 'curl',
    steps: (url, model) => [
      [
        'Shell',
        lines(
          `curl -N ${shell(`${url}/v1/chat/completions`)} \\`,
          '  -H "Authorization: Bearer $DROVER_KEY" \\',
          `  -d ${shell(quoted({ model, stream: true, messages: HELLO }))}`,
        ),
      ],
    ],
  },
  {
    id: 'claude-code',
    name: 'Claude Code',
    steps: (url, model) => [
      [
        'Shell',
        lines(
          `export ANTHROPIC_BASE_URL=${shell(url)}`,
          'export ANTHROPIC_AUTH_TOKEN=$DROVER_KEY',
          `claude --model ${shell(model)}`,
        ),
      ],
    ],
    note: 'For a model that Claude Code does not know, set CLAUDE_CODE_MAX_CONTEXT_TOKENS to its context window.',
  },
  {
    id: 'claude-code-bedrock',
    name: 'Claude Code (Bedrock mode)',
    steps: (url, model) => [
      [
        'Shell',
        lines(
          'export CLAUDE_CODE_USE_BEDROCK=1 CLAUDE_CODE_SKIP_BEDROCK_AUTH=1 AWS_REGION=us-east-1',
          `export ANTHROPIC_BEDROCK_BASE_URL=${shell(url)}`,
          'export ANTHROPIC_AUTH_TOKEN=$DROVER_KEY',
          `claude --model ${shell(model)}`,
        ),
      ],
    ],
  },
  {
    id: 'codex',
    name: 'Codex',
    steps: (url, model) => [
      [
        '~/.codex/config.toml',
        lines(
          'model_provider = "drover"',
          '',
          '[model_providers.drover]',
          'name = "drover"',
          `base_url = "${url}/v1"`,
          'env_key = "DROVER_KEY"',
          'wire_api = "responses"',
          'supports_websockets = true',
        ),
      ],
      ['Shell', `codex -m ${shell(model)}`],
    ],
  },
  {
    id: 'gemini-cli',
    name: 'Gemini CLI',
    steps: (url, model) => [
      ['~/.gemini/settings.json', '{"security": {"auth": {"selectedType": "gemini-api-key"}}}'],
      [
        'Shell',
        lines(
          `export GOOGLE_GEMINI_BASE_URL=${shell(url)}`,
          'export GEMINI_API_KEY=$DROVER_KEY',
          `gemini -m ${shell(model)}`,
        ),
      ],
    ],
    note: 'Gemini CLI wants an https URL, unless Drover is on localhost.',
  },
  ...APPS,
  {
    id: 'openai',
    name: 'OpenAI SDK',
    steps: (url, model) => [
      [
        'Node',
        lines(
          'import OpenAI from "openai";',
          '',
          `const client = new OpenAI({ apiKey: process.env.DROVER_KEY, baseURL: "${url}/v1" });`,
          `const reply = await client.chat.completions.create({`,
          `  model: ${quoted(model)},`,
          '  messages: [{ role: "user", content: "Hello" }],',
          '});',
          'console.log(reply.choices[0].message.content);',
        ),
      ],
      [
        'Python',
        lines(
          'import os',
          'from openai import OpenAI',
          '',
          `client = OpenAI(api_key=os.environ["DROVER_KEY"], base_url="${url}/v1")`,
          'reply = client.chat.completions.create(',
          `    model=${quoted(model)},`,
          '    messages=[{"role": "user", "content": "Hello"}],',
          ')',
          'print(reply.choices[0].message.content)',
        ),
      ],
    ],
    note: RETRIES,
  },
  {
    id: 'anthropic',
    name: 'Anthropic SDK',
    steps: (url, model) => [
      [
        'Node',
        lines(
          'import Anthropic from "@anthropic-ai/sdk";',
          '',
          `const client = new Anthropic({ apiKey: process.env.DROVER_KEY, baseURL: "${url}" });`,
          'const reply = await client.messages.create({',
          `  model: ${quoted(model)},`,
          '  max_tokens: 1024,',
          '  messages: [{ role: "user", content: "Hello" }],',
          '});',
          'console.log(reply.content);',
        ),
      ],
      [
        'Python',
        lines(
          'import os',
          'from anthropic import Anthropic',
          '',
          `client = Anthropic(api_key=os.environ["DROVER_KEY"], base_url="${url}")`,
          'reply = client.messages.create(',
          `    model=${quoted(model)},`,
          '    max_tokens=1024,',
          '    messages=[{"role": "user", "content": "Hello"}],',
          ')',
          'print(reply.content)',
        ),
      ],
    ],
    note: RETRIES,
  },
  {
    id: 'gemini',
    name: 'Gemini SDK',
    steps: (url, model) => [
      [
        'Node',
        lines(
          'import { GoogleGenAI } from "@google/genai";',
          '',
          `const client = new GoogleGenAI({ apiKey: process.env.DROVER_KEY, httpOptions: { baseUrl: "${url}" } });`,
          `const reply = await client.models.generateContent({ model: ${quoted(model)}, contents: "Hello" });`,
          'console.log(reply.text);',
        ),
      ],
      [
        'Python',
        lines(
          'import os',
          'from google import genai',
          '',
          `client = genai.Client(api_key=os.environ["DROVER_KEY"], http_options={"base_url": "${url}"})`,
          `print(client.models.generate_content(model=${quoted(model)}, contents="Hello").text)`,
        ),
      ],
    ],
  },
  ...LIBRARIES,
  {
    id: 'aws',
    name: 'AWS SDK',
    steps: (url, model) => [
      ['Shell', 'export AWS_BEARER_TOKEN_BEDROCK=$DROVER_KEY'],
      [
        'Node',
        lines(
          'import { BedrockRuntimeClient, ConverseCommand } from "@aws-sdk/client-bedrock-runtime";',
          '',
          `const client = new BedrockRuntimeClient({ endpoint: "${url}", region: "us-east-1" });`,
          'const messages = [{ role: "user", content: [{ text: "Hello" }] }];',
          `const reply = await client.send(new ConverseCommand({ modelId: ${quoted(model)}, messages }));`,
          'console.log(reply.output.message.content);',
        ),
      ],
      [
        'Python',
        lines(
          'import boto3',
          '',
          `client = boto3.client("bedrock-runtime", endpoint_url="${url}", region_name="us-east-1")`,
          'messages = [{"role": "user", "content": [{"text": "Hello"}]}]',
          `reply = client.converse(modelId=${quoted(model)}, messages=messages)`,
          'print(reply["output"]["message"]["content"])',
        ),
      ],
    ],
    note: 'Drover takes its key as a Bearer token, and cannot check a request that is signed with AWS credentials.',
  },
  {
    id: 'java',
    name: 'Java',
    steps: (url, model) => [
      [
        'Spring AI: application.properties',
        lines(
          `spring.ai.openai.base-url=${url}/v1`,
          'spring.ai.openai.api-key=${DROVER_KEY}',
          `spring.ai.openai.chat.model=${model}`,
        ),
      ],
      [
        'LangChain4j',
        lines(
          'ChatModel model = OpenAiChatModel.builder()',
          `        .baseUrl("${url}/v1")`,
          '        .apiKey(System.getenv("DROVER_KEY"))',
          `        .modelName(${quoted(model)})`,
          '        .build();',
        ),
      ],
    ],
    note: 'Use their OpenAI modules, whichever provider serves the model. Spring AI 1.x names the model in spring.ai.openai.chat.options.model.',
  },
];
