import { h } from '../../lib/dom.js';
import { percent, plural, usd } from '../../lib/format.js';
import { bar, card, empty, small } from '../../parts/layout.js';

/** Shows each task's share of calls. Only calls to `auto` have a task. */
export function tasks(rows) {
  const routed = rows.filter((row) => row.group).sort((a, b) => b.calls - a.calls);
  const calls = routed.reduce((sum, row) => sum + row.calls, 0);
  return card(
    { title: 'Tasks', key: 'tasks', tools: calls > 0 && small(`${plural(calls, 'call')} to auto`) },
    calls === 0
      ? empty(
          'No calls to auto in this period',
          'With the model ',
          h('code', null, 'auto'),
          ', Drover works out each call’s task and picks a model for it.',
        )
      : h(
          'ul',
          { class: 'gauges' },
          routed.map((row) =>
            h(
              'li',
              null,
              h('b', null, row.group),
              h(
                'div',
                { class: 'budget' },
                bar(row.calls / calls, 'info'),
                small(
                  h('span', null, `${plural(row.calls, 'call')}, ${usd(row.cost_usd)}`),
                  h('b', null, percent(row.calls / calls)),
                ),
              ),
            ),
          ),
        ),
  );
}
