import { get } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { NONE } from '../lib/format.js';
import { live } from '../lib/live.js';
import { remember } from '../lib/route.js';
import { pager } from '../parts/controls.js';
import { card, empty, heading, small, time } from '../parts/layout.js';
import { table } from '../parts/table.js';

export function audit({ params, signal }) {
  function goToPage(before) {
    params = remember({ before });
    scrollTo(0, 0);
    trail.reload();
  }

  function draw([page, keys]) {
    if (page.data.length === 0)
      return card(
        {},
        empty('No changes yet', 'What is done to keys and deployments, and each reload, will be listed here.'),
      );
    const names = new Map(keys.map((key) => [key.id, key.name]));
    return card(
      {},
      table(
        [
          { name: 'Time', kind: 'lead', cell: (entry) => time(entry.time) },
          { name: 'Action', kind: 'mark', cell: (entry) => h('code', null, entry.action) },
          {
            name: 'Subject',
            kind: 'wide',
            cell: (entry) => [names.get(entry.subject) ?? (entry.subject || NONE), small(fieldsOf(entry))],
          },
          { name: 'From', cell: (entry) => entry.address },
        ],
        page.data,
        (entry) => entry.id,
      ),
      pager(params.before, page.next, goToPage),
    );
  }

  async function load() {
    const page = await get('/admin/audit', { before: params.before, limit: 50 }, signal);
    const ids = new Set(page.data.filter((entry) => entry.action.startsWith('key.')).map((entry) => entry.subject));
    // A key that cannot be fetched is shown by its id.
    const keys = await Promise.allSettled([...ids].map((id) => get(`/admin/keys/${encodeURIComponent(id)}`, {}, signal)));
    return [page, keys.flatMap((key) => key.value ?? [])];
  }

  const trail = live({ load, draw, signal });
  return [heading('Audit', 'What was changed with the admin key, and each reading of captured content, newest first.'), trail.element];
}

/**
 * Lists the fields of an audit entry. A null is shown only for a change, where it removed a
 * restriction.
 */
function fieldsOf({ action, detail }) {
  return Object.entries(detail)
    .filter(([, value]) => value !== null || action === 'key.change')
    .map(([name, value]) => `${name}: ${JSON.stringify(value)}`)
    .join(' · ');
}
