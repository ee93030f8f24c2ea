import { h } from '../../lib/dom.js';
import { field, input, select } from '../../parts/controls.js';

const PERIODS = [
  ['month', 'each month'],
  ['day', 'each day'],
  ['total', 'in total'],
];
const PRIORITIES = [
  ['1', '1 (any)'],
  ['2', '2'],
  ['3', '3'],
  ['4', '4'],
  ['5', '5 (least urgent)'],
];
const CAPTURE = [
  ['', 'as its team or the default says'],
  ['true', 'on'],
  ['false', 'off'],
];
const COUNT = { type: 'number', min: 1, step: 1, placeholder: 'unlimited' };

/** Converts a key's policy to the values of the form's fields. */
export function textsOf(key) {
  return {
    name: key.name ?? '',
    team: key.team ?? '',
    usd: String(key.budget?.usd ?? ''),
    period: key.budget?.period ?? 'month',
    models: key.models?.join(', ') ?? '',
    providers: key.providers?.join(', ') ?? '',
    rpm: String(key.rpm ?? ''),
    tpm: String(key.tpm ?? ''),
    max_concurrent: String(key.max_concurrent ?? ''),
    allowed_ips: key.allowed_ips?.join(', ') ?? '',
    best_priority: String(key.best_priority ?? 1),
    expires_at: key.expires_at?.slice(0, 16) ?? '',
    capture: String(key.capture ?? ''),
  };
}

/**
 * Converts the form's values to a key policy. An empty field becomes null, which sets no
 * restriction.
 */
export function policyOf(texts) {
  const number = (text) => (text === '' ? null : Number(text));
  const items = (text) => {
    const found = text
      .split(',')
      .map((item) => item.trim())
      .filter(Boolean);
    return found.length > 0 ? found : null;
  };
  return {
    name: texts.name,
    team: texts.team.trim() || null,
    budget: texts.usd === '' ? null : { usd: Number(texts.usd), period: texts.period },
    models: items(texts.models),
    providers: items(texts.providers),
    rpm: number(texts.rpm),
    tpm: number(texts.tpm),
    max_concurrent: number(texts.max_concurrent),
    allowed_ips: items(texts.allowed_ips),
    best_priority: number(texts.best_priority),
    expires_at: texts.expires_at ? `${texts.expires_at}:00Z` : null,
    capture: texts.capture === '' ? null : texts.capture === 'true',
  };
}

export function keyFields(texts) {
  const text = (label, name, attributes, hint) => field(label, input(name, texts[name], attributes), hint);
  const hasMore = ['rpm', 'tpm', 'max_concurrent', 'providers', 'allowed_ips', 'expires_at'].some(
    (name) => texts[name],
  );
  return [
    h(
      'div',
      { class: 'fields' },
      text('Name', 'name', { required: true, maxlength: 200, placeholder: 'a person or a service' }),
      text('Team', 'team', { maxlength: 200, placeholder: 'none' }),
      text('Budget in USD', 'usd', { type: 'number', min: 0, step: 'any', placeholder: 'unlimited' }),
      field('Budget period', select('period', PERIODS, texts.period)),
    ),
    text('Models', 'models', { placeholder: 'all' }, 'Separated by commas. A * stands for any text, as in claude-*.'),
    field(
      'Capture',
      select('capture', CAPTURE, texts.capture),
      'Keeps its prompts and replies, which anyone with the admin key can read.',
    ),
    h(
      'details',
      { open: hasMore },
      h('summary', null, 'Rate limits and other bounds'),
      h(
        'div',
        { class: 'fields' },
        text('Requests a minute', 'rpm', COUNT),
        text('Tokens a minute', 'tpm', COUNT),
        text('Calls at once', 'max_concurrent', COUNT),
        field('Best priority', select('best_priority', PRIORITIES, texts.best_priority)),
        text('Providers', 'providers', { placeholder: 'all' }),
        text('Allowed addresses', 'allowed_ips', { placeholder: 'any' }, 'As in 10.0.0.0/8'),
        text('Expires, in UTC', 'expires_at', { type: 'datetime-local' }),
      ),
    ),
  ];
}
