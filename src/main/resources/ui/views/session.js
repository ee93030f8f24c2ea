import { get } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { count, duration, NONE, percent, usd } from '../lib/format.js';
import { live } from '../lib/live.js';
import { link, remember } from '../lib/route.js';
import { causeBadge, remedyFor } from '../parts/cache-miss.js';
import { pager } from '../parts/controls.js';
import { bar, card, detailList, empty, heading, small, time } from '../parts/layout.js';
import { outcomeBadge } from '../parts/outcome.js';
import { table } from '../parts/table.js';

const PAGE_SIZE = 200;

const promptTokens = (call) => call.input_tokens + call.cache_read_tokens + call.cache_write_tokens;
const sum = (calls, valueOf) => calls.reduce((total, call) => total + (valueOf(call) ?? 0), 0);

/** Adds up the amounts that are known. The sum is unknown if none of them is known to be above zero. */
const sumUsd = (calls, usdOf) => sum(calls, usdOf) || (calls.some((call) => usdOf(call) === null) ? null : 0);

const COLUMNS = [
  { name: 'Time', kind: 'lead', cell: (turn) => h('a', { href: link(`calls/${turn.id}`) }, time(turn.time)) },
  {
    name: 'Outcome',
    kind: 'mark',
    cell: (turn) =>
      turn.cache_miss && turn.outcome === 'ok' ? causeBadge(turn.cache_miss.cause) : outcomeBadge(turn),
  },
  { name: 'Model', kind: 'text', cell: (turn) => [turn.model || NONE, small(turn.provider)] },
  { name: 'Since last', kind: 'number', cell: (turn) => duration(turn.sinceLast) },
  { name: 'Prompt tokens', kind: 'number', cell: (turn) => count(promptTokens(turn)) },
  { name: 'From cache', kind: 'number', cell: cachedShare },
  { name: 'Cost', kind: 'number', cell: (turn) => usd(turn.cost_usd) },
  { name: 'Wasted', kind: 'number', cell: (turn) => (turn.cache_miss ? usd(turn.cache_miss.wasted_usd) : NONE) },
];

/** Shows the calls of one session in order, with how much of each prompt the provider's cache served. */
export function session({ params, signal }) {
  async function load() {
    const { id, key_id, before } = params;
    return id ? get('/admin/calls', { session: id, key_id, before, limit: PAGE_SIZE }, signal) : { data: [] };
  }

  function draw(page) {
    if (page.data.length === 0) {
      return card({}, empty('No calls in this session', 'Old calls are removed as retention says.'));
    }
    const turns = page.data.toReversed().map((call, index, all) => ({
      ...call,
      sinceLast: index > 0 ? new Date(call.time) - new Date(all[index - 1].time) : null,
    }));
    return [
      card({ title: (page.next || params.before) && 'On this page', key: 'summary' }, summary(turns)),
      remedies(turns),
      card(
        { title: 'Turns', key: 'turns' },
        table(COLUMNS, turns, (turn) => turn.id),
        pager(params.before, page.next, turnPage),
      ),
    ];
  }

  function turnPage(before) {
    params = remember({ before });
    details.reload();
  }

  const details = live({ load, draw, every: 2000, paused: () => params.before, signal });
  const name = h('code', { style: { overflowWrap: 'anywhere' } }, params.id);
  return [heading('Session', name, h('a', { href: link('calls') }, 'All calls')), details.element];
}

function summary(turns) {
  const misses = turns.filter((turn) => turn.cache_miss);
  const distinct = (name) => [...new Set(turns.map((turn) => turn[name]).filter(Boolean))].join(', ');
  return detailList([
    ['Turns', count(turns.length)],
    ['Cost', usd(sumUsd(turns, (turn) => turn.cost_usd))],
    ['Cache misses', count(misses.length)],
    ['Wasted', usd(sumUsd(misses, (turn) => turn.cache_miss.wasted_usd))],
    ['From cache', percent(sum(turns, (turn) => turn.cache_read_tokens) / sum(turns, promptTokens))],
    ['Key', distinct('key')],
    ['Team', distinct('team')],
    ['Client', distinct('client')],
  ]);
}

function remedies(turns) {
  const causes = new Set(turns.map((turn) => turn.cache_miss?.cause).filter(Boolean));
  return (
    causes.size > 0 &&
    card(
      { title: 'What would help', key: 'remedies' },
      h(
        'ul',
        { class: 'stack' },
        [...causes].map((cause) => h('li', null, causeBadge(cause), ' ', remedyFor(cause))),
      ),
    )
  );
}

function cachedShare(turn) {
  const share = turn.cache_read_tokens / promptTokens(turn);
  return h('div', { class: 'budget' }, percent(share), bar(share, turn.cache_miss ? 'warn' : 'good'));
}
