import { h } from '../lib/dom.js';
import { exportCalls, MAX_ROWS } from '../lib/export.js';
import { count, duration, NONE, tokensOf, usd, whole } from '../lib/format.js';
import { live } from '../lib/live.js';
import { link, remember } from '../lib/route.js';
import { action, checkbox, pager } from '../parts/controls.js';
import { card, empty, heading, small, time } from '../parts/layout.js';
import { outcomeBadge } from '../parts/outcome.js';
import { table } from '../parts/table.js';
import { toast } from '../parts/toast.js';
import { find, searchForm } from './calls/search.js';

const CALL_ID = /^call_[0-9a-f]+$/;

const COLUMNS = [
  { name: 'Time', kind: 'lead', cell: (call) => h('a', { href: link(`calls/${call.id}`) }, time(call.time)) },
  { name: 'Outcome', kind: 'mark', cell: outcomeBadge },
  { name: 'Key', kind: 'text', cell: (call) => call.key || NONE },
  { name: 'Model', kind: 'text', cell: (call) => [call.model || call.requested_model || NONE, small(call.provider)] },
  { name: 'Attempts', kind: 'number', cell: attemptsCell },
  { name: 'Tokens', kind: 'number', cell: (call) => count(tokensOf(call)) },
  { name: 'Latency', kind: 'number', cell: (call) => duration(call.latency_ms) },
  { name: 'Cost', kind: 'number', cell: (call) => [call.estimated && call.cost_usd > 0 && '≈ ', usd(call.cost_usd)] },
];

/** A call that only skipped a target is rescued too, and its one attempt would not show why. */
function attemptsCell({ attempts, skipped }) {
  return [attempts.length, skipped.length > 0 && small(`${skipped.length} skipped`)];
}

export function calls({ params, signal }) {
  let following = true;

  function draw({ page, query }) {
    if (page.data.length > 0) {
      return card(
        {},
        table(COLUMNS, page.data, (call) => call.id),
        pager(params.before, page.next, (before) => change({ before })),
      );
    }
    return card(
      {},
      params.before || Object.values(query).some(Boolean)
        ? empty('No call matches', 'Names and ids must match exactly, and old calls are removed as retention says.')
        : empty(
            'No calls yet',
            h('a', { href: link('connect') }, 'Connect a client'),
            ' or try the ',
            h('a', { href: link('playground') }, 'playground'),
            '. A call shows here within two seconds of its end.',
          ),
    );
  }

  function change(changes) {
    params = remember(changes);
    scrollTo(0, 0);
    results.reload();
  }

  function search(fields) {
    if (CALL_ID.test(fields.id)) location.hash = link(`calls/${fields.id}`);
    else change({ ...fields, before: '' });
  }

  async function exportAll() {
    // The file must match what is typed, even if that has not been searched for yet.
    if (!form.reportValidity()) return;
    form.requestSubmit();
    if (CALL_ID.test(form.elements.namedItem('id').value.trim())) return;
    const { query } = await find(params, signal);
    if (!(await exportCalls(query)))
      toast('warn', `The file has the newest ${whole(MAX_ROWS)} calls. Narrow the search for the rest.`);
  }

  const form = searchForm(params, search, signal);
  const results = live({
    load: () => find(params, signal),
    draw,
    every: 2000,
    paused: () => !following || params.before,
    signal,
  });
  return [
    heading(
      'Calls',
      'Newest first.',
      checkbox(results.status, following, (checked) => (following = checked)),
      action('Export CSV', exportAll),
    ),
    form,
    results.element,
  ];
}
