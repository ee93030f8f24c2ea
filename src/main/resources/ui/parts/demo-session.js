import { request } from '../lib/api.js';
import { link } from '../lib/route.js';

const SYSTEM = 'You are a coding agent.';
const FILE = 'function add(a, b) { return a + b; }\n'.repeat(500);
const tool = (name) => ({ name, input_schema: { type: 'object' } });

/** What the agent changes before each turn. Three of the changes make the simulated prompt cache miss. */
const CHANGES = [
  {},
  {},
  { system: `${SYSTEM} The time is 10:01.` },
  {},
  { tools: [tool('read_file'), tool('search')] },
  {},
  { firstFile: '[shortened]' },
  {},
];

/** Plays a coding agent's session, and then opens it. */
export async function runAgentSession() {
  const id = `demo-${Date.now().toString(36)}`;
  const state = { system: SYSTEM, tools: [tool('read_file')], firstFile: FILE };
  for (const [turn, change] of CHANGES.entries()) {
    const { system, tools, firstFile } = Object.assign(state, change);
    const files = Array.from({ length: turn }, (_, index) => [
      { role: 'assistant', content: `Show me file ${index + 1}.` },
      { role: 'user', content: index === 0 ? firstFile : FILE },
    ]);
    const body = {
      model: 'demo-claude',
      max_tokens: 100,
      cache_control: { type: 'ephemeral' },
      system,
      tools,
      messages: [{ role: 'user', content: `Find the bug in ${id}.\n${FILE}` }, ...files.flat()],
    };
    await (await request('POST', '/v1/messages', { body, headers: { 'x-drover-session': id } })).text();
  }
  location.hash = link('calls/session', { id });
}
