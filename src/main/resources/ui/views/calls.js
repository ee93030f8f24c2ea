import { get, list } from '../lib/api.js';
import { h, render } from '../lib/dom.js';
import { exportCalls, MAX_ROWS } from '../lib/export.js';
import { count, duration, NONE, tokensOf, usd, whole } from '../lib/format.js';
import { live } from '../lib/live.js';
import { link, remember } from '../lib/route.js';
import { action, checkbox, field, input, pager } from '../parts/controls.js';
import { card, empty, heading, small, time } from '../parts/layout.js';
import { outcomeBadge } from '../parts/outcome.js';
import { table } from '../parts/table.js';
import { toast } from '../parts/toast.js';

const PAGE_SIZE = 50;
const CALL_ID = /^call_[0-9a-f]+$/;
const FILTERS = ['key', 'model', 'status', 'from', 'to'];
const STATUSES = [
  [200, 'answered'],
  [400, 'bad request'],
  [402, 'budget spent'],
  [429, 'rate limited'],
  [499, 'cancelled'],
  [502, 'providers failed'],
  [503, 'held back'],
  [504, 'timed out'],
];

const COLUMNS = [
  { name: 'Time', kind: 'lead', cell: (call) => h('a', { href: link(`calls/${call.id}`) }, time(call.time)) },
  { name: 'Outcome', kind: 'mark', cell: outcomeBadge },
  { name: 'Key', kind: 'text', cell: (call) => call.key || NONE },
  { name: 'Model', kind: 'text', cell: (call) => [call.model || NONE, small(call.provider)] },
  { name: 'Attempts', kind: 'number', cell: (call) => call.attempts.length },
  { name: 'Tokens', kind: 'number', cell: (call) => count(tokensOf(call)) },
  { name: 'Latency', kind: 'number', cell: (call) => duration(call.latency_ms) },
  { name: 'Cost', kind: 'number', cell: (call) => [call.estimated && call.cost_usd > 0 && '≈ ', usd(call.cost_usd)] },
];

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
    const { query } = await find(params, signal);
    if (!(await exportCalls(query)))
      toast('warn', `The file has the newest ${whole(MAX_ROWS)} calls. Narrow the search for the rest.`);
  }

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
      'Newest first. Prompts and replies are not recorded.',
      checkbox(results.status, following, (checked) => (following = checked)),
      action('Export CSV', exportAll),
    ),
    searchForm(params, search, signal),
    results.element,
  ];
}

/**
 * Searches the calls. An id may be a trace, request or session id, so each kind is tried until one
 * matches.
 */
async function find(params, signal) {
  const filters = Object.fromEntries(FILTERS.map((name) => [name, params[name]]));
  const traceId = params.id?.match(/^00-([0-9a-f]{32})-/)?.[1] ?? params.id;
  let found;
  for (const id of params.id ? [{ trace_id: traceId }, { request_id: params.id }, { session: params.id }] : [{}]) {
    const query = { ...filters, ...id };
    found = { query, page: await get('/admin/calls', { ...query, before: params.before, limit: PAGE_SIZE }, signal) };
    if (found.page.data.length > 0) break;
  }
  return found;
}

function searchForm(params, search, signal) {
  const suggestions = (id, path, name, query = {}) => {
    const element = h('datalist', { id });
    const show = (rows) =>
      render(
        element,
        rows.map((row) => h('option', { value: row[name] })),
      );
    // A failure is ignored, because the form works without suggestions and the results show the
    // error.
    list(path, query, signal).then(show, () => {});
    return element;
  };
  const text = (label, name, attributes) =>
    field(label, input(name, null, { '.value': params[name] ?? '', ...attributes }));
  const submit = () => search(Object.fromEntries([...new FormData(form)].map(([name, value]) => [name, value.trim()])));

  function onsubmit(event) {
    event.preventDefault();
    submit();
  }

  function clear() {
    form.reset();
    submit();
  }

  const form = h(
    'form',
    { class: 'search', role: 'search', onsubmit },
    text('Call, trace, request or session id', 'id'),
    text('Key', 'key', { list: 'key-names' }),
    text('Model', 'model', { list: 'model-names' }),
    text('Status', 'status', {
      list: 'statuses',
      inputmode: 'numeric',
      pattern: '[1-5][0-9][0-9]',
      title: 'An HTTP status, such as 429',
    }),
    text('From (UTC)', 'from', { type: 'date' }),
    text('To (UTC)', 'to', { type: 'date' }),
    h(
      'div',
      { class: 'row' },
      h('button', { class: 'primary' }, 'Search'),
      h('button', { type: 'button', onclick: clear }, 'Clear'),
    ),
    suggestions('key-names', '/admin/keys', 'name', { limit: 1000 }),
    suggestions('model-names', '/v1/models', 'id'),
    h(
      'datalist',
      { id: 'statuses' },
      STATUSES.map(([value, label]) => h('option', { value }, label)),
    ),
  );
  return form;
}
