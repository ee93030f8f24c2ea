import { get, list } from '../../lib/api.js';
import { daysIn } from '../../lib/days.js';
import { day, hour, longDay } from '../../lib/format.js';

/**
 * Loads usage over time, by hour for a single day and otherwise by day. Each slot has a `tick`, a
 * `title`, a `total` row if it had calls, and the rows of its `groups`.
 */
export function loadHistory(span, grouping, signal) {
  return span.from === span.to ? byHour(span.from, grouping, signal) : byDay(span, grouping, signal);
}

async function byDay(span, grouping, signal) {
  const [totals, groups] = await Promise.all(
    ['total', grouping].map((group_by) => get('/admin/usage', { group_by, daily: true, ...span }, signal)),
  );
  const [totalOn, groupsOn] = [totals, groups].map(({ data }) => Map.groupBy(data, (row) => row.day));
  const slots = daysIn(span).map((each) => ({
    tick: day(each),
    title: longDay(each),
    total: totalOn.get(each)?.[0],
    groups: groupsOn.get(each) ?? [],
  }));
  return { slots, complete: groups.complete };
}

async function byHour(onDay, grouping, signal) {
  const [totals, groups] = await Promise.all(
    ['total', grouping].map((group_by) => list('/admin/usage/hours', { group_by, day: onDay }, signal)),
  );
  const slots = groups.map((each) => ({
    tick: hour(each.hour),
    title: `${day(each.hour)}, from ${hour(each.hour)} UTC`,
    total: totals.find((total) => total.hour === each.hour)?.groups[0],
    groups: each.groups,
  }));
  return { slots, complete: true };
}
