// Puts two replicas under load while Redis and then PostgreSQL are killed and restarted.
import { execFileSync } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { KEY, folder, report, start, startDrover, until } from './drover.mjs';
import { startProvider } from './provider.mjs';

const MICRODOLLARS_PER_CALL = 100 * 2 + 20 * 10;
const NOBODY = { uid: 65534, gid: 65534 };
const bin = process.env.PG_BIN ?? execFileSync('pg_config', ['--bindir'], { encoding: 'utf8' }).trim();
execFileSync(`${bin}/initdb`, ['-D', 'pg', '-U', 'drover', '-A', 'trust', '-E', 'UTF8', '--no-locale', '--no-sync'], { ...NOBODY, cwd: folder });
const stores = [
  () => start('redis', ['redis-server', '--bind', '127.0.0.1', '--save', '']),
  // SIGQUIT also stops PostgreSQL's child processes, and makes the next start recover as after a crash.
  () => start('postgres', [`${bin}/postgres`, '-D', 'pg', '-h', '127.0.0.1', '-k', ''], { ...NOBODY, killSignal: 'SIGQUIT' }),
];
const running = stores.map((begin) => begin());
await until('PostgreSQL', () => execFileSync(`${bin}/pg_isready`, ['-h', '127.0.0.1', '-U', 'drover', '-d', 'postgres']));

const provider = await startProvider(0);
const settings = {
  'database-url': 'jdbc:postgresql://127.0.0.1/postgres?user=drover',
  'redis-url': 'redis://127.0.0.1',
  providers: [{ name: 'p', type: 'openai-compatible', 'base-url': provider.url }],
  models: [{ name: 'm', price: { input: 2, output: 10 }, deployments: [{ provider: 'p', rpm: 1e6, 'max-concurrent': 64 }] }],
  keys: [{ name: 'outages', secret: KEY, rpm: 1e6, tpm: 1e9, 'max-concurrent': 64, budget: { usd: 1e6, period: 'total' } }],
};
const replicas = await Promise.all([8080, 8090].map((port) => startDrover(port, settings)));

const seen = { answered: 0, failed: 0 };
let loading = true;
const callers = Array.from({ length: 32 }, async (_, nth) => {
  const body = { model: 'm', stream: nth % 4 > 1, messages: [{ role: 'user', content: 'Hello' }] };
  while (loading) {
    const text = await replicas[nth % 2].send('/v1/chat/completions', { body }).then((reply) => reply.text()).catch(String);
    seen[text.includes('"finish_reason":"stop"') ? 'answered' : 'failed']++;
    await sleep(50);
  }
});
for (const [index, begin] of stores.entries()) {
  await sleep(10000);
  running[index].kill();
  await sleep(12000);
  begin();
}
await sleep(10000);
loading = false;
await Promise.all(callers);
await sleep(3000);

const [ledger] = (await replicas[0].read('/admin/usage?group_by=total')).data;
// A replica learns of what the other spent while Redis was down when it next reads the ledger.
const spent = async () => (await replicas[1].read('/v1/me', KEY)).spend.total_usd;
await until('the budget to agree with the ledger', async () => (await spent()) === ledger.cost_usd).catch(() => {});
const figures = { ...seen, ledger_calls: ledger.calls, ledger_usd: ledger.cost_usd, budget_usd: await spent() };
report(figures, {
  none_failed: seen.failed === 0,
  ledger_whole: ledger.calls === seen.answered && Math.round(ledger.cost_usd * 1e6) === seen.answered * MICRODOLLARS_PER_CALL,
  budget_whole: figures.budget_usd === ledger.cost_usd,
});
