import { send } from '../../lib/api.js';
import { h } from '../../lib/dom.js';
import { count, duration, humanize, NONE, plural } from '../../lib/format.js';
import { action } from '../../parts/controls.js';
import { badge, small } from '../../parts/layout.js';
import { table } from '../../parts/table.js';
import { toast } from '../../parts/toast.js';

const BREAKERS = {
  closed: ['good', 'taking calls'],
  half_open: ['warn', 'trying a few calls'],
  open: ['bad', 'calls go elsewhere'],
};
const DONE = {
  disable: 'is out of service until it is enabled or Drover restarts',
  enable: 'is back in service',
  reset: 'is reset',
};

export function deploymentsTable(deployments, changed) {
  const button = ({ id }, label) =>
    action(
      label,
      async () => {
        const verb = label.toLowerCase();
        await send('POST', `/admin/deployments/${encodeURIComponent(id)}/${verb}`);
        toast('good', `${id} ${DONE[verb]}.`);
        await changed();
      },
      { class: 'slim', 'aria-label': `${label} ${id}` },
    );

  return table(
    [
      { name: 'Model', kind: 'wide', cell: modelCell },
      { name: 'Breaker', cell: breakerCell },
      { name: 'Quota left', cell: ({ keys }) => keys.map((key) => quotaLine(key, keys.length > 1)) },
      { name: 'Latency', cell: latencyCell },
      { name: 'Canary', cell: canaryCell },
      {
        name: 'Actions',
        kind: 'actions',
        cell: (each) => [button(each, each.enabled ? 'Disable' : 'Enable'), button(each, 'Reset')],
      },
    ],
    deployments,
    ({ id }) => id,
  );
}

function modelCell({ model, upstream_model: upstream, weight }) {
  const notes = [upstream !== model && `as ${upstream}`, weight === 0 && 'standby', weight > 1 && `weight ${weight}`];
  return [h('b', null, model), small(notes.filter(Boolean).join(' · '))];
}

function breakerCell({ enabled, breaker }) {
  const [tone, meaning] = BREAKERS[breaker];
  return enabled
    ? [badge(tone, humanize(breaker)), small(meaning)]
    : [badge('plain', 'disabled'), small(`breaker ${humanize(breaker)}`)];
}

function quotaLine({ id, set_aside: cooldownReason, quota }, named) {
  const left = [
    [quota.requests_left, 'request'],
    [quota.tokens_left, 'token'],
    [quota.concurrent_left, 'slot'],
  ]
    .filter(([amount]) => amount != null)
    .map(([amount, unit]) => plural(amount, unit));
  return h(
    'div',
    { class: 'quota' },
    named && h('code', null, id),
    left.length > 0 ? h('span', null, left.join(', ')) : h('span', { class: 'muted' }, 'no known limit'),
    cooldownReason && badge('bad', humanize(cooldownReason)),
    quota.paused_for_ms > 0 && badge('warn', `paused for ${duration(quota.paused_for_ms)}`),
    quota.waiting > 0 && badge('warn', `${count(quota.waiting)} waiting`),
  );
}

function latencyCell({ first_content_ms: firstContent, reply_ms: reply }) {
  const lines = [
    [firstContent, 'first content'],
    [reply, 'whole reply'],
  ].filter(([millis]) => millis != null);
  return lines.length === 0
    ? NONE
    : lines.map(([millis, what]) => h('div', null, duration(millis), ' ', h('span', { class: 'muted' }, what)));
}

function canaryCell({ canary }) {
  if (!canary) return NONE;
  return [
    canary.state === 'running' ? badge('info', `${canary.percent}% of calls`) : badge('bad', humanize(canary.state)),
    small(`${plural(canary.errors, 'error')} in ${plural(canary.calls, 'call')}`),
  ];
}
