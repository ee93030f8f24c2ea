import { h } from '../lib/dom.js';
import { duration, humanize } from '../lib/format.js';
import { badge, empty, small } from './layout.js';
import { shortfallOf, toneOf } from './outcome.js';

const SKIP_REASONS = {
  breaker: 'breaker open',
  cooldown: 'key set aside',
  quota: 'no quota',
  ineligible: 'not allowed',
  inexpressible: 'cannot take the request',
};

/** Shows the targets that a call was sent to, and then those that it skipped. */
export function timeline(call) {
  return [attempts(call), call.skipped.length > 0 && h('ul', { class: 'timeline skipped' }, call.skipped.map(skipped))];
}

function skipped({ model, provider, provider_key: key, reason, message }) {
  return h(
    'li',
    null,
    h(
      'div',
      null,
      h('b', null, provider),
      ' ',
      badge('plain', `skipped: ${SKIP_REASONS[reason] ?? humanize(reason)}`),
      small(key ? `${model} · key ${key}` : model),
    ),
    small(message),
  );
}

/**
 * Shows each of a call's attempts as a bar from its start to its end. A gap is time spent in a
 * queue or backing off.
 */
function attempts(call) {
  if (call.attempts.length === 0) {
    return empty(
      'No provider was called',
      call.cache === 'hit' ? 'The reply came from the cache.' : 'The call ended in Drover.',
    );
  }
  const length = Math.max(1, call.latency_ms, ...call.attempts.map((attempt) => attempt.start_ms + attempt.latency_ms));
  const at = (millis) => `${(100 * millis) / length}%`;
  const rows = call.attempts.map((attempt) =>
    h(
      'li',
      null,
      h(
        'div',
        null,
        h('b', null, attempt.provider),
        ' ',
        attemptBadge(attempt, call),
        small(`${attempt.model} · key ${attempt.provider_key || 'none'}`),
        attempt.provider_status != null && small(answerOf(attempt)),
      ),
      h(
        'div',
        null,
        h(
          'div',
          { class: 'track' },
          h('span', {
            class: toneOf(attempt.outcome),
            style: { left: at(attempt.start_ms), width: at(attempt.latency_ms) },
          }),
          call.first_content_ms != null &&
            attempt.outcome === 'ok' &&
            h('i', { style: { left: at(call.first_content_ms) } }),
        ),
        small(
          `began at ${duration(attempt.start_ms)}, took ${duration(attempt.latency_ms)}`,
          call.first_content_ms != null &&
            attempt.outcome === 'ok' &&
            `; first content at ${duration(call.first_content_ms)}`,
        ),
      ),
      attempt.provider_message && h('q', null, attempt.provider_message),
    ),
  );
  return h('ol', { class: 'timeline' }, rows);
}

function attemptBadge({ outcome }, call) {
  const shortfall = outcome === 'ok' && shortfallOf(call.finish_reason);
  return shortfall ? badge('warn', shortfall.text) : badge(toneOf(outcome), humanize(outcome));
}

function answerOf({ provider_status: status, provider_request_id: id }) {
  return id ? `status ${status} · request ${id}` : `status ${status}`;
}
