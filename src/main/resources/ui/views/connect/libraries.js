import { lines, quoted } from './text.js';

/** Other ways for a program to call OpenAI's API. */
export const LIBRARIES = [
  {
    id: 'azure',
    name: 'AzureOpenAI',
    steps: (url, model) => [
      [
        'Node',
        lines(
          'import { AzureOpenAI } from "openai";',
          '',
          `const client = new AzureOpenAI({ endpoint: "${url}", apiKey: process.env.DROVER_KEY, apiVersion: "2024-10-21" });`,
          'const reply = await client.chat.completions.create({',
          `  model: ${quoted(model)},`,
          '  messages: [{ role: "user", content: "Hello" }],',
          '});',
          'console.log(reply.choices[0].message.content);',
        ),
      ],
    ],
    note: 'A deployment’s name is a Drover model or alias. Any API version will do.',
  },
  {
    id: 'vercel',
    name: 'Vercel AI SDK',
    steps: (url, model) => [
      [
        'Node',
        lines(
          'import { createOpenAI } from "@ai-sdk/openai";',
          'import { generateText } from "ai";',
          '',
          `const drover = createOpenAI({ baseURL: "${url}/v1", apiKey: process.env.DROVER_KEY });`,
          `const { text } = await generateText({ model: drover(${quoted(model)}), prompt: "Hello" });`,
          'console.log(text);',
        ),
      ],
    ],
  },
  {
    id: 'agents',
    name: 'OpenAI Agents SDK',
    steps: (url, model) => [
      [
        'Node',
        lines(
          'import { Agent, run, setDefaultOpenAIClient, setTracingDisabled } from "@openai/agents";',
          'import OpenAI from "openai";',
          '',
          `setDefaultOpenAIClient(new OpenAI({ baseURL: "${url}/v1", apiKey: process.env.DROVER_KEY }));`,
          'setTracingDisabled(true);',
          `const agent = new Agent({ name: "Assistant", model: ${quoted(model)} });`,
          'const first = await run(agent, "Hello");',
          'const second = await run(agent, "Go on", { previousResponseId: first.lastResponseId });',
          'console.log(second.finalOutput);',
        ),
      ],
    ],
    note: 'Unless tracing is disabled, this SDK sends its traces straight to OpenAI.',
  },
  {
    id: 'langchain',
    name: 'LangChain',
    steps: (url, model) => [
      [
        'Node',
        lines(
          'import { ChatOpenAI } from "@langchain/openai";',
          '',
          'const chat = new ChatOpenAI({',
          `  model: ${quoted(model)},`,
          '  apiKey: process.env.DROVER_KEY,',
          `  configuration: { baseURL: "${url}/v1" },`,
          '});',
          'console.log((await chat.invoke("Hello")).content);',
        ),
      ],
    ],
  },
  {
    id: 'web-page',
    name: 'Web page',
    steps: (url, model) => [
      [
        'JavaScript',
        lines(
          `const response = await fetch("${url}/v1/chat/completions", {`,
          '  method: "POST",',
          '  headers: { authorization: `Bearer ${key}`, "content-type": "application/json" },',
          `  body: JSON.stringify({ model: ${quoted(model)}, messages: [{ role: "user", content: "Hello" }] }),`,
          '});',
          'console.log(response.headers.get("x-drover-model"), (await response.json()).choices[0].message.content);',
        ),
      ],
    ],
    note: 'Whoever uses the page can read its key, so have each person enter their own.',
  },
];
