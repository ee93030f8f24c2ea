import { get } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { duration, exactUsd, longMoment, tokensOf, whole } from '../lib/format.js';
import { live } from '../lib/live.js';
import { link } from '../lib/route.js';
import { card, detailList, empty, heading, notice } from '../parts/layout.js';
import { outcomeBadge } from '../parts/outcome.js';
import { table } from '../parts/table.js';
import { timeline } from '../parts/timeline.js';

const KINDS = [
  ['Input', (attempt) => attempt.input_tokens, 'input'],
  ['Cache read', (attempt) => attempt.cache_read_tokens, 'cache_read'],
  ['Cache write', (attempt) => attempt.cache_write_tokens - attempt.cache_write_long_tokens, 'cache_write'],
  ['Cache write, 1 hour', (attempt) => attempt.cache_write_long_tokens, 'cache_write_long'],
  ['Output', (attempt) => attempt.output_tokens, 'output'],
];

export function call({ id, signal }) {
  const details = live({
    load: () => get(`/admin/calls/${encodeURIComponent(id)}`, {}, signal),
    draw: (found) => [
      card({}, summary(found)),
      card({ title: 'Attempts' }, timeline(found)),
      card({ title: 'Cost' }, cost(found)),
    ],
    signal,
  });
  return [heading('Call', h('code', null, id), h('a', { href: link('calls') }, 'All calls')), details.element];
}

function summary(call) {
  const search = (name, value) => value && h('a', { href: link('calls', { [name]: value }) }, value);
  return detailList([
    ['Outcome', outcomeBadge(call)],
    ['Began', longMoment(call.time)],
    ['Latency', duration(call.latency_ms)],
    ['Cost', exactUsd(call.cost_usd)],
    ['Model', search('model', call.model)],
    ['Provider', call.provider],
    ['Key', search('key', call.key)],
    ['Team', call.team],
    ['Dialect', `${call.dialect}${call.stream ? ', streamed' : ''}`],
    ['Task', call.task],
    ['Cache', call.cache],
    ['Client', call.client],
    ['Session', search('id', call.session)],
    ['Trace id', search('id', call.trace_id)],
    ['Request id', search('id', call.request_id)],
  ]);
}

function cost(call) {
  const lines = call.attempts.flatMap((attempt, index) =>
    KINDS.map(([kind, tokensIn, rate]) => ({
      kind,
      attempt: `${index + 1}. ${attempt.provider}`,
      tokens: tokensIn(attempt),
      rate: attempt.rates?.[rate],
    })).filter(({ tokens }) => tokens > 0),
  );
  if (lines.length === 0) return empty('Nothing was charged', 'No attempt used any tokens.');
  return [
    table(
      [
        { name: 'Kind', kind: 'lead', cell: (line) => line.kind },
        { name: 'Attempt', kind: 'mark', cell: (line) => line.attempt },
        { name: 'Tokens', kind: 'number', cell: (line) => whole(line.tokens) },
        { name: 'Per million', kind: 'number', cell: (line) => exactUsd(line.rate) },
        {
          name: 'Cost',
          kind: 'number',
          cell: (line) => exactUsd(line.rate == null ? null : (line.tokens * line.rate) / 1e6),
        },
      ],
      lines,
    ),
    h(
      'p',
      { class: 'sum' },
      h('span', null, `Total, for ${whole(tokensOf(call))} tokens`),
      h('b', null, exactUsd(call.cost_usd)),
    ),
    call.cost_usd == null &&
      notice(
        'warn',
        'A model here has no known price. Give it a price in the configuration to have later calls costed.',
      ),
    call.estimated &&
      notice('warn', 'Some counts are Drover’s estimates, because a reply was cut short or reported none.'),
    call.derived_rate && notice('info', 'The price has no cache rate, so one was derived from its input rate.'),
  ];
}
