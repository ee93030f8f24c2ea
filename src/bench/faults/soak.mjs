// Runs a long mixed load with provider faults and disconnecting callers. Afterwards, Drover's use of memory, threads and
// files must be flat, and every slot and reservation must be released.
import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { KEY, report, startDrover } from './drover.mjs';
import { startProvider } from './provider.mjs';

const MINUTES = Math.min(Number(process.argv[2] ?? 20), 120);
const [CALLERS, SLOTS] = [32, 48];
const [flaky, spare] = [await startProvider(0.15), await startProvider(0.02)];
const price = { input: 2, output: 10 };
const drover = await startDrover(8080, {
  providers: Object.entries({ flaky, spare }).map(([name, { url }]) => ({ name, type: 'openai-compatible', 'base-url': url })),
  models: [
    { name: 'm', price, fallbacks: ['small'], deployments: [{ provider: 'flaky', 'max-concurrent': 12 }, { provider: 'spare', 'max-concurrent': 12 }] },
    { name: 'small', price, deployments: [{ provider: 'spare' }] },
  ],
  keys: [{ name: 'soak', secret: KEY, tpm: 1e10, 'max-concurrent': SLOTS, budget: { usd: 1e6, period: 'total' } }],
  resilience: { 'first-content-timeout': '1s', 'idle-timeout': '1s', 'total-timeout': '4s', 'hedge-after': '300ms', heartbeat: '500ms', breaker: { 'open-for': '1s' } },
  cache: { 'max-size': '1MB' },
  compaction: { model: 'small', 'above-tokens': 2000 },
});

const pick = (count) => Math.floor(Math.random() * count);
const chat = (fields) => ({ model: 'm', stream: pick(2) === 0, messages: [{ role: 'user', content: 'word '.repeat(pick(50) * 20 + 1) }], ...fields });
const CHAT = '/v1/chat/completions';
const KINDS = [
  () => [CHAT, { body: chat() }],
  () => [CHAT, { body: chat({ model: 'auto' }) }],
  () => [CHAT, { body: chat(), headers: { 'x-drover-cache': 'on' } }],
  () => [CHAT, { body: chat(), headers: { 'x-drover-memory': `talk-${pick(20)}` } }],
  () => ['/v1/messages', { body: chat({ max_tokens: 100 }) }],
  () => ['/v1/responses', { body: { model: 'm', stream: pick(2) === 0, input: 'Hello' } }],
  () => ['/v1beta/models/m:streamGenerateContent?alt=sse', { body: { contents: [{ parts: [{ text: 'Hello' }] }] } }],
  () => ['/v1/batch', { body: { requests: [1, 2, 3].map(() => chat({ stream: false })) } }],
  () => [CHAT, { body: { model: 'm', messages: 'x'.repeat(pick(300000)), stream: 'malformed' } }],
];

const statuses = {};
const end = Date.now() + MINUTES * 60000;
const callers = Array.from({ length: CALLERS }, async () => {
  while (Date.now() < end) {
    const [path, options] = KINDS[pick(KINDS.length)]();
    const signal = AbortSignal.timeout(pick(5) === 0 ? pick(200) : 20000);
    const status = await drover.send(path, { ...options, signal }).then(async (reply) => (await reply.text(), reply.status)).catch(() => 'hung_up');
    statuses[status] = (statuses[status] ?? 0) + 1;
    await sleep(100);
  }
});

/** Samples Drover's resources. The JVM's native memory tracking reports direct buffers under "Other". */
function sample() {
  const jcmd = (...command) => execFileSync('jcmd', [`${drover.pid}`, ...command], { encoding: 'utf8' });
  return {
    heap_mb: Math.round(/^Total\s+\d+\s+(\d+)/m.exec(jcmd('GC.class_histogram'))[1] / 2 ** 20),
    direct_mb: Number(/Other \(reserved=\d+MB, committed=(\d+)MB/.exec(jcmd('VM.native_memory', 'summary', 'scale=MB'))?.[1] ?? 0),
    threads: readdirSync(`/proc/${drover.pid}/task`).length,
    files: readdirSync(`/proc/${drover.pid}/fd`).length,
  };
}
await sleep(MINUTES * 15000);
const early = sample();
await Promise.all(callers);
const late = sample();
await sleep(6000);

const held = {
  upstream_calls: flaky.open + spare.open,
  request_bytes: await drover.meter('drover_request_bytes_in_flight'),
  journal_bytes: await drover.meter('drover_journal_bytes'),
  reserved_usd: (await drover.read('/v1/me', KEY)).spend.reserved_usd,
  provider_slots: (await drover.read('/admin/deployments')).data.reduce((sum, { keys }) => sum + 12 - (keys[0].quota.concurrent_left ?? 12), 0),
};
// No API reports a key's free slots, so this counts how many streams the key can open at once.
spare.faultShare = 0;
const streams = await Promise.all(Array.from({ length: SLOTS }, () => drover.send(CHAT, { body: chat({ model: 'small', stream: true }) })));
held.key_slots = streams.filter((reply) => reply.status === 429).length;

report({ minutes: MINUTES, statuses, early, late, held }, {
  no_bugs: !statuses[500],
  flat: Object.keys(early).every((name) => late[name] <= early[name] * 1.2 + 5),
  nothing_held: Object.values(held).every((amount) => amount === 0),
});
