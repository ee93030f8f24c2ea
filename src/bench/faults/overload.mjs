// Finds how many calls a second Drover can serve on one core, and then offers it three times as many, from callers who
// come whether or not it answers and who leave at their deadline. Drover must still answer 70% of its peak in time, and
// must be back to normal within 2 seconds of the overload's end.
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { Agent, createServer, request } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { ADMIN, KEY, report, startDrover } from './drover.mjs';

const [PORT, DEADLINE_MS, WARM_UP_S, PEAK_S, OVERLOAD_S, NORMAL_S] = [8080, 1000, 15, 10, 30, 6];

// A call is a translated stream whose events come all at once. That costs Drover far more than it costs this process,
// which could otherwise not offer three times what Drover serves.
const chunk = (delta, finish_reason, usage) => `data: ${JSON.stringify({ id: 'c', model: 'm', choices: [{ index: 0, delta, finish_reason }], usage })}\n\n`;
const answer = Buffer.from(`${chunk({ content: 'word ' }).repeat(300)}${chunk({}, 'stop', { prompt_tokens: 1000, completion_tokens: 300 })}data: [DONE]\n\n`);
const body = Buffer.from(JSON.stringify({ model: 'm', stream: true, max_tokens: 500, messages: [{ role: 'user', content: 'word '.repeat(1000) }] }));

let reachedProvider = 0;
const provider = createServer((call, response) => call.resume().on('end', () => (reachedProvider++, response.end(answer))));
provider.keepAliveTimeout = 120_000;
await once(provider.listen({ port: 0, host: '127.0.0.1', backlog: 4096 }), 'listening');

// Without the optimizing compiler, Drover's capacity is steady after a few seconds, so that its peak can be measured.
process.env.JAVA_TOOL_OPTIONS = '-XX:TieredStopAtLevel=1 -XX:+ExitOnOutOfMemoryError';
const drover = await startDrover(PORT, {
  providers: [{ name: 'p', type: 'openai-compatible', 'base-url': `http://127.0.0.1:${provider.address().port}/v1` }],
  models: [{ name: 'm', price: { input: 2, output: 10 }, deployments: [{ provider: 'p' }] }],
  keys: [{ name: 'load', secret: KEY, budget: { usd: 1e6, period: 'total' } }],
}, { launcher: ['taskset', '--cpu-list', '0'] });

const agent = new Agent({ keepAlive: true, maxFreeSockets: Infinity });
const secondsSince = (start) => (performance.now() - start) / 1000;

/** Resolves to "answered", "refused", "late", or what else went wrong. */
function call(deadlineMs = DEADLINE_MS) {
  return new Promise((resolve) => {
    const end = (result) => (clearTimeout(deadline), resolve(result));
    const sent = request({ host: '127.0.0.1', port: PORT, path: '/v1/messages', method: 'POST', agent, headers: { 'x-api-key': KEY } }, (reply) => {
      let tail = '';
      reply.on('data', (part) => (tail = (tail + part.subarray(-200)).slice(-200))).on('error', (error) => end(error.code));
      reply.on('end', () => {
        if (reply.statusCode === 200) end(tail.includes('message_stop') ? 'answered' : 'incomplete');
        else end(reply.statusCode === 503 && reply.headers['retry-after'] && tail.includes('overloaded_error') ? 'refused' : reply.statusCode);
      });
    });
    const deadline = setTimeout(() => (end('late'), sent.destroy()), deadlineMs);
    sent.on('error', (error) => end(`${error.message} on a ${sent.reusedSocket ? 'used' : 'new'} connection`)).end(body);
  });
}

/** Returns the answers a second for 32 callers who each wait for one answer before they ask again. */
async function saturate(seconds) {
  let answered = 0;
  const start = performance.now();
  await Promise.all(Array.from({ length: 32 }, async () => {
    while (secondsSince(start) < seconds) if ((await call(30_000)) === 'answered') answered++;
  }));
  return answered / secondsSince(start);
}

/** Starts calls at a fixed rate. Returns a promise for each, of its result and of the second at which it was sent. */
async function offer(perSecond, seconds) {
  const calls = [];
  for (const start = performance.now(); secondsSince(start) < seconds; await sleep(5)) {
    for (const at = secondsSince(start); calls.length < at * perSecond; ) calls.push(call().then((result) => ({ result, at })));
  }
  return calls;
}

async function probe(path) {
  const start = performance.now();
  const reply = await drover.send(path, { key: ADMIN });
  await reply.text();
  return { ok: reply.ok, seconds: secondsSince(start) };
}

/** Returns Drover's CPU time in seconds. The drill is only fair if Drover gets as much of its core in the overload as at its peak. */
function cpuSeconds() {
  const [user, system] = readFileSync(`/proc/${drover.pid}/stat`, 'latin1').split(' ').slice(13, 15).map(Number);
  return (user + system) / 100;
}

await saturate(WARM_UP_S);
const cpuBeforePeak = cpuSeconds();
const peak = await saturate(PEAK_S);
const cpuAfterPeak = cpuSeconds();
await Promise.all(['/health', '/admin/deployments'].map(probe));

reachedProvider = 0;
const probing = [];
const prober = setInterval(() => probing.push(probe('/health'), probe('/admin/deployments')), 1000);
const overloading = await offer(3 * peak, OVERLOAD_S);
const [reachedInOverload, cpuAfterOverload] = [reachedProvider, cpuSeconds()];
clearInterval(prober);
const normal = await Promise.all(await offer(peak / 2, NORMAL_S));
const [overload, probes] = [await Promise.all(overloading), await Promise.all(probing)];

const count = (calls, wanted) => calls.filter(({ result }) => result === wanted).length;
const round = (value) => Number(value.toFixed(2));
const EXPECTED = ['answered', 'refused', 'late'];
const failures = [...overload, ...normal].map(({ result }) => result).filter((result) => !EXPECTED.includes(result));
const figures = {
  peak_per_second: Math.round(peak),
  offered_times_peak: round(overload.length / OVERLOAD_S / peak),
  ...Object.fromEntries(EXPECTED.map((result) => [result, count(overload, result)])),
  failed: failures.reduce((tally, result) => ({ ...tally, [result]: (tally[result] ?? 0) + 1 }), {}),
  reached_provider: reachedInOverload,
  answered_share_of_peak: round(count(overload, 'answered') / OVERLOAD_S / peak),
  core_share_at_peak: round((cpuAfterPeak - cpuBeforePeak) / PEAK_S),
  core_share_in_overload: round((cpuAfterOverload - cpuAfterPeak) / OVERLOAD_S),
  first_refusal_s: round(overload.find(({ result }) => result === 'refused')?.at ?? NaN),
  recovery_s: round(normal.findLast(({ result }) => result !== 'answered')?.at ?? 0),
  slowest_probe_s: round(Math.max(...probes.map(({ seconds }) => seconds))),
};
report(figures, {
  'three times the peak was offered': figures.offered_times_peak >= 2.9,
  'the excess was refused': figures.refused > figures.late,
  '70% of the peak was answered in time': figures.answered_share_of_peak >= 0.7,
  'back to normal within 2 seconds': figures.recovery_s <= 2,
  'no call failed in another way': failures.length === 0,
  'probes and the admin API were answered': probes.every(({ ok }) => ok),
});
