import { compact, compactUsd, count, duration, percent, plural, tokensOf, usd } from '../../lib/format.js';

const COUNT_METRIC = { adds: true, whole: true, format: count, tick: compact };
const ofCalls = (field) => (row) => `${percent(row[field] / row.calls)} of calls`;
const lookups = (row) => row.cache_hits + row.cache_misses;

/**
 * The metrics that can be read from a row of a usage report. `adds` says whether the groups' values
 * add up to the total. `note(row, earlier)` gives the text under the figure, where `earlier` is the
 * previous period's row if that period had calls.
 */
export const METRICS = [
  {
    id: 'spend',
    label: 'Spend',
    of: (row) => row.cost_usd,
    adds: true,
    format: usd,
    tick: compactUsd,
    note: (row, earlier) =>
      row.unpriced_attempts > 0
        ? `and ${plural(row.unpriced_attempts, 'attempt')} with no price`
        : earlier
          ? `${usd(earlier.cost_usd)} the period before`
          : `${usd(row.cost_usd / Math.max(1, row.calls))} a call`,
  },
  {
    id: 'calls',
    label: 'Calls',
    of: (row) => row.calls,
    ...COUNT_METRIC,
    note: (row, earlier) => `${earlier ? count(earlier.calls) : 'none'} the period before`,
  },
  {
    id: 'tokens',
    label: 'Tokens',
    of: tokensOf,
    ...COUNT_METRIC,
    note: (row) => `${count(row.output_tokens)} of them output`,
  },
  {
    id: 'p95',
    label: 'p95 latency',
    of: (row) => (row.calls > 0 ? row.latency_p95_ms : null),
    whole: true,
    format: duration,
    tick: duration,
    note: (row) => `${duration(row.latency_avg_ms)} on average`,
  },
  { id: 'errors', label: 'Errors', of: (row) => row.errors, ...COUNT_METRIC, note: ofCalls('errors') },
  { id: 'limited', label: '429s', of: (row) => row.rate_limited, ...COUNT_METRIC, note: ofCalls('rate_limited') },
  { id: 'rescued', label: 'Rescued', of: (row) => row.rescued, ...COUNT_METRIC, note: () => 'answered by failover' },
  {
    id: 'cache',
    label: 'Reply cache hits',
    of: (row) => (lookups(row) > 0 ? row.cache_hits / lookups(row) : null),
    format: percent,
    tick: percent,
    note: (row) =>
      lookups(row) > 0 ? `${count(row.cache_hits)} of ${plural(lookups(row), 'lookup')}` : 'the cache was not used',
  },
];
