import { h } from '../../lib/dom.js';
import { small } from '../../parts/layout.js';
import { METRICS } from './metrics.js';

/** Shows the period's totals. Each total is a button that selects its metric for the chart. */
export function tiles({ total, earlier }, chosen, choose) {
  return h(
    'div',
    { class: 'tiles', role: 'group', 'aria-label': 'Totals', 'data-key': 'tiles' },
    METRICS.map((metric) =>
      h(
        'button',
        { class: 'tile', 'aria-pressed': String(metric === chosen), onclick: () => choose(metric.id) },
        h('span', null, metric.label),
        h('b', null, metric.format(metric.of(total))),
        small(metric.note(total, earlier)),
      ),
    ),
  );
}
