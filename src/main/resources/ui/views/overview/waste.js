import { h } from '../../lib/dom.js';
import { count, humanize, percent, plural, usd } from '../../lib/format.js';
import { remedyFor } from '../../parts/cache-miss.js';
import { choice } from '../../parts/controls.js';
import { bar, card, small } from '../../parts/layout.js';

const GROUPINGS = [
  ['cache_miss', 'Cause'],
  ['client', 'Client'],
  ['team', 'Team'],
];
const MAX_ROWS = 12;

export const wasteGroupingOf = (params) => (GROUPINGS.find(([id]) => id === params.waste) ?? GROUPINGS[0])[0];

/** Shows what misses of the providers' prompt caches cost. A period with no miss gets no card. */
export function waste(total, { grouping, rows }, groupBy) {
  if (!total?.prompt_cache_misses) return null;
  const ranked = rows.filter((row) => row.prompt_cache_misses > 0).sort((a, b) => b.wasted_usd - a.wasted_usd);
  const byCause = grouping === 'cache_miss';
  return card(
    { title: 'Wasted on cache misses', key: 'waste', tools: choice('Group waste by', GROUPINGS, grouping, groupBy) },
    h(
      'p',
      null,
      h('b', null, usd(total.wasted_usd)),
      total.wasted_usd > 0 && `, or ${percent(total.wasted_usd / total.cost_usd)} of spend,`,
      ` in ${plural(total.prompt_cache_misses, 'call')} whose history the provider’s prompt cache did not serve.`,
    ),
    h(
      'ul',
      { class: 'gauges' },
      ranked.slice(0, MAX_ROWS).map((row) =>
        h(
          'li',
          { style: { alignContent: 'start' } },
          h('b', null, byCause ? humanize(row.group) : row.group || `no ${grouping}`),
          h(
            'div',
            { class: 'budget' },
            bar(row.wasted_usd / total.wasted_usd, 'warn'),
            small(h('span', null, plural(row.prompt_cache_misses, 'call')), h('b', null, usd(row.wasted_usd))),
          ),
          byCause && h('p', { class: 'muted' }, remedyFor(row.group)),
        ),
      ),
    ),
    ranked.length > MAX_ROWS && small(`The first ${MAX_ROWS} of ${count(ranked.length)}.`),
  );
}
