// Measures Drover's CPU per call with one input at its usual size and at ten times that size. It prints a JSON line for
// each input.
import { execFileSync } from 'node:child_process';
import { readFileSync, rmSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { PROVIDER_PORT, cpuMs, dir, load, start, startProvider, untilListening, write } from './rig.mjs';
import { KEY, targets } from './targets.mjs';
import { agentTurn, workloads } from './workloads.mjs';

const CONCURRENT_STREAMS = 32;
const port = PROVIDER_PORT + 1;
const upstream = `http://127.0.0.1:${PROVIDER_PORT}`;
const target = targets.drover({ port, upstream, write, dir, budget: true });
const config = JSON.parse(readFileSync(`${dir}/drover.yaml`, 'utf8'));
const { providers, models } = config.drover;
const modelAt = (provider, name) => ({ name, price: models[0].price, deployments: [{ provider, model: name }] });
providers.push({ ...providers[0], name: 'long', 'base-url': `${upstream}/long/v1` });
models.push(modelAt('long', 'long'));
write('drover.yaml', JSON.stringify(config));

const call = (path, body, key = KEY) => ({
  url: `http://127.0.0.1:${port}${path}`,
  headers: { authorization: `Bearer ${key}`, 'content-type': 'application/json' },
  body: body && JSON.stringify(body),
});
const messages = (model, rest) => call('/v1/messages', { model, ...rest });
const small = (fields) => call(workloads.small.path, { ...workloads.small.body, ...fields });
const keysRoute = (body) => call('/admin/keys', body, `${KEY}-admin`);

async function send({ url, headers, body }) {
  const response = await fetch(url, { method: body ? 'POST' : 'GET', headers, body });
  if (!response.ok) throw new Error(`${url}: ${await response.text()}`);
  return response.json();
}

let keys = 0;
async function growKeys(count) {
  while (keys < count) await send(keysRoute({ name: `key-${keys++}`, budget: { usd: 10, period: 'month' } }));
}

async function growModels(count) {
  while (models.length < count) models.push(modelAt('o', `model-${models.length}`));
  write('drover.yaml', JSON.stringify(config));
  for (let tries = 0; (await send(call('/v1/models'))).data.length < count; tries++) {
    if (tries === 120) throw new Error(`the configuration was not reloaded; see ${dir}`);
    await sleep(500);
  }
}

// Each function returns its call at a scale of 1 or 10.
const requests = {
  'body of 194 KB': (scale) => messages('claude', agentTurn(20 * scale, 40 * scale)),
  'body of 194 KB, translated': (scale) => messages('chat', agentTurn(20 * scale, 40 * scale)),
  '100 tools, translated': (scale) => messages('chat', agentTurn(100 * scale, 0)),
};
const streams = {
  'stream of 100 events': (scale) => small({ model: scale > 1 ? 'long' : 'chat', stream: true }),
  'stream of 100 events, translated': (scale) => messages(scale > 1 ? 'long' : 'chat', { ...agentTurn(0, 0), stream: true }),
};
const tables = [
  [(scale) => growKeys(1000 * scale), { '1,000 keys, a call': small(), '1,000 keys, their list': keysRoute() }],
  [(scale) => growModels(100 * scale),
    { '100 models, a call': small(), '100 models, a call to auto': small({ model: 'auto' }), '100 models, their list': call('/v1/models') }],
];

// This process reads the streams, and must not share Drover's core.
execFileSync('taskset', ['-a', '-c', '-p', '0', `${process.pid}`]);
const provider = startProvider();
const drover = start('1', target.command, {}, 'drover');

function cost(request, connections, warmup, seconds) {
  load(request, connections, warmup);
  const before = cpuMs(drover.pid);
  const { calls, errors } = load(request, connections, seconds);
  if (errors > 0 || calls === 0) throw new Error(`${errors} of ${calls} calls to ${request.url} failed; see ${dir}`);
  return (cpuMs(drover.pid) - before) / calls;
}

/**
 * Measures streams that all run to their ends. wrk would cut the last streams short, which distorts the figure for long
 * ones.
 */
async function streamCost({ url, headers, body }, callsEach) {
  const caller = async () => {
    for (let made = 0; made < callsEach; made++) {
      const reply = await fetch(url, { method: 'POST', headers, body }).then((response) => response.text());
      if (!reply.includes(' END')) throw new Error(`a stream from ${url} failed; see ${dir}`);
    }
  };
  const before = cpuMs(drover.pid);
  await Promise.all(Array.from({ length: CONCURRENT_STREAMS }, caller));
  return (cpuMs(drover.pid) - before) / (CONCURRENT_STREAMS * callsEach);
}

function report(what, usual, tenfold) {
  const [usual_ms, tenfold_ms, ratio] = [usual, tenfold, tenfold / usual].map((figure) => Number(figure.toPrecision(3)));
  console.log(JSON.stringify({ what, usual_ms, tenfold_ms, ratio }));
}

/** The usual size is measured last, so that unfinished JIT compilation cannot make the ratio look smaller. */
function compare(what, at) {
  load(at(1), 8, 15);
  const tenfold = cost(at(10), 8, 2, 4);
  report(what, cost(at(1), 8, 2, 4), tenfold);
}

try {
  await untilListening(PROVIDER_PORT, provider);
  await untilListening(port, drover);
  load(small(), 32, 60);
  for (const [what, at] of Object.entries(requests)) compare(what, at);
  for (const [what, at] of Object.entries(streams)) {
    await streamCost(at(1), 60);
    const tenfold = await streamCost(at(10), 2);
    report(what, await streamCost(at(1), 20), tenfold);
  }
  for (const [grow, calls] of tables) {
    const costs = (warmup) => Object.values(calls).map((request) => cost(request, 4, warmup, 4));
    await grow(1);
    const usual = costs(10);
    await grow(10);
    costs(2).forEach((tenfold, index) => report(Object.keys(calls)[index], usual[index], tenfold));
  }
} finally {
  drover.kill();
  provider.kill();
}
drover.once('exit', () => rmSync(dir, { recursive: true }));
