import { list } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { duration, moment } from '../lib/format.js';
import { link } from '../lib/route.js';
import { badge, card, small, time } from './layout.js';
import { outcomeOf } from './outcome.js';

const MAX_CALLS = 60;
const MEANINGS = { good: 'ok', info: 'from the cache', warn: 'rescued by failover', bad: 'failed', plain: 'cancelled' };

export const latestCalls = (signal) => list('/admin/calls', { limit: MAX_CALLS }, signal);

/** Shows the latest calls as a row of bars, in which a taller bar is a slower call. */
export function pulse(calls) {
  if (calls.length === 0) return null;
  const slowest = Math.max(1, ...calls.map((call) => call.latency_ms));
  const counts = Object.entries(MEANINGS).map(([tone, meaning]) => {
    const found = calls.filter((call) => outcomeOf(call).tone === tone).length;
    return found > 0 && badge(tone, `${found} ${meaning}`);
  });
  // The bars are left out of the tab order, because the Calls view gives keyboard and screen reader
  // users the same information.
  const marks = calls.map((call) =>
    h('a', {
      class: outcomeOf(call).tone,
      href: link(`calls/${call.id}`),
      tabindex: -1,
      title: [moment(call.time), call.key, call.model, call.provider, outcomeOf(call).text, duration(call.latency_ms)]
        .filter(Boolean)
        .join(' · '),
      'data-key': call.id,
      style: { height: `${20 + 80 * Math.sqrt(call.latency_ms / slowest)}%` },
    }),
  );
  return card(
    { title: 'Latest calls', key: 'pulse', tools: [counts, h('a', { href: link('calls') }, 'All calls')] },
    h('div', { class: 'pulse', 'aria-hidden': 'true' }, marks.reverse()),
    small('Taller is slower. The newest, on the right, began ', time(calls[0].time), '.'),
  );
}
