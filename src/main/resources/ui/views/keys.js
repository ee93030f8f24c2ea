import { get, list } from '../lib/api.js';
import { firstOfMonth } from '../lib/days.js';
import { h } from '../lib/dom.js';
import { count, longDay, plural, tokensOf, usd } from '../lib/format.js';
import { live } from '../lib/live.js';
import { remember } from '../lib/route.js';
import { budgetBar } from '../parts/budget.js';
import { checkbox, input, pager } from '../parts/controls.js';
import { blockedBadge, callsOfKey, keyNamer } from '../parts/key.js';
import { badge, card, empty, heading, small } from '../parts/layout.js';
import { table } from '../parts/table.js';
import { createKey, editKey, revokeKey } from './keys/dialogs.js';

const PAGE_SIZE = 200;
const TYPING_PAUSE_MS = 250;

export function keys({ params, signal }) {
  let wanted = params.search ?? '';
  let withRevoked = params.revoked === 'true';
  let before = params.before ?? '';
  let typing;
  // A key that is revoked here stays listed until the search or page changes, so that the user sees
  // the result.
  const revokedHere = new Map();

  async function load() {
    const usageBy = (group_by) => list('/admin/usage', { group_by, from: firstOfMonth() }, signal);
    const [page, teams, byKey, byTeam] = await Promise.all([
      get('/admin/keys', { search: wanted, revoked: withRevoked, before, limit: PAGE_SIZE }, signal),
      list('/admin/teams', {}, signal),
      usageBy('key_id'),
      usageBy('team'),
    ]);
    const shown = [...page.data.filter((key) => !revokedHere.has(key.id)), ...revokedHere.values()];
    return { found: withUsage(shown, byKey, 'id'), next: page.next, teams: withUsage(teams, byTeam, 'name') };
  }

  function draw({ found, next, teams }) {
    const nameOf = keyNamer(found);
    return [
      card(
        { key: 'keys' },
        found.length > 0
          ? table(
              [
                { name: 'Key', kind: 'wide', cell: (key) => keyCell(key, nameOf(key)) },
                ...USAGE,
                { name: 'Actions', kind: 'actions', cell: (key) => actionsCell(key, nameOf(key)) },
              ],
              found,
              (key) => key.id,
            )
          : wanted
            ? empty('No key matches', 'The search looks at names, teams and ids.')
            : empty(
                'No keys in use',
                'Create one for each person or service, so that each has its own limits and spend.',
              ),
        pager(before, next, goToPage),
      ),
      teams.length > 0 &&
        card(
          { title: 'Teams', key: 'teams', tools: small('Set in the configuration') },
          table(
            [
              {
                name: 'Team',
                kind: 'wide',
                cell: (team) => [h('b', null, team.name), small(limitsOf(team).join(' · '))],
              },
              ...USAGE,
            ],
            teams,
          ),
        ),
    ];
  }

  function actionsCell(key, name) {
    if (key.source === 'config') return small('Set in the configuration');
    const button = (label, open) =>
      h('button', { class: 'slim', 'aria-label': `${label} ${name}`, onclick: () => open(key, context) }, label);
    return key.status !== 'revoked' && [button('Edit', editKey), button('Revoke', revokeKey)];
  }

  function goToPage(place) {
    before = place;
    remember({ search: wanted, revoked: withRevoked ? 'true' : '', before });
    revokedHere.clear();
    listing.reload();
  }

  function search(event) {
    wanted = event.target.value.trim();
    clearTimeout(typing);
    typing = setTimeout(() => goToPage(''), TYPING_PAUSE_MS);
  }

  function showRevoked(checked) {
    withRevoked = checked;
    goToPage('');
  }

  function revoked(key) {
    revokedHere.set(key.id, key);
    listing.refresh();
  }

  const listing = live({ load, draw, every: 10_000, signal });
  // A search that is still waiting would write itself into the next view's address.
  signal.addEventListener('abort', () => clearTimeout(typing));
  const context = { signal, changed: listing.refresh, revoked };
  return [
    heading(
      'Keys',
      'Who may call, within what limits, and what they have used this month.',
      h('button', { class: 'primary', onclick: () => createKey(context) }, 'Create a key'),
    ),
    h(
      'div',
      { class: 'row' },
      input('search', wanted, {
        type: 'search',
        placeholder: 'Name or team',
        'aria-label': 'Search by name or team',
        oninput: search,
      }),
      checkbox('Show revoked', withRevoked, showRevoked),
    ),
    listing.element,
  ];
}

const used =
  (read) =>
  ({ usage }) =>
    count(usage ? read(usage) : 0);
const USAGE = [
  { name: 'Calls', kind: 'number', cell: used((usage) => usage.calls) },
  { name: 'Tokens', kind: 'number', cell: used(tokensOf) },
  { name: '429s', kind: 'number', cell: used((usage) => usage.rate_limited) },
  { name: 'Spend', kind: 'number', cell: ({ spend }) => usd(spend.month_usd) },
  { name: 'Budget', kind: 'gauge', cell: (payer) => payer.budget && budgetBar(payer) },
];

function withUsage(payers, rows, field) {
  const usage = new Map(rows.map((row) => [row.group, row]));
  return payers
    .map((payer) => ({ ...payer, usage: usage.get(payer[field]) }))
    .sort((a, b) => a.name.localeCompare(b.name, 'en', { numeric: true }));
}

function keyCell(key, name) {
  const policyDetails = [
    key.team && `team ${key.team}`,
    key.models?.join(', '),
    key.providers && `at ${key.providers.join(', ')}`,
    ...limitsOf(key),
    key.allowed_ips && `from ${plural(key.allowed_ips.length, 'network')}`,
    key.expires_at && `until ${longDay(key.expires_at)}`,
  ];
  return [
    h('a', { class: 'name', href: callsOfKey(key) }, name),
    key.blocked_by && [' ', blockedBadge(key)],
    key.status !== 'active' && [' ', badge('plain', key.status)],
    small(policyDetails.filter(Boolean).join(' · ')),
    key.warnings.map((warning) => h('small', { class: 'warning' }, warning)),
  ];
}

function limitsOf({ rpm, tpm, max_concurrent: concurrent }) {
  return [rpm && `${count(rpm)} rpm`, tpm && `${count(tpm)} tpm`, concurrent && `${count(concurrent)} at once`].filter(
    Boolean,
  );
}
