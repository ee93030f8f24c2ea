import { humanize } from '../lib/format.js';
import { badge } from './layout.js';

export function toneOf(outcome) {
  if (outcome === 'ok') return 'good';
  return outcome === 'cancelled' ? 'plain' : 'bad';
}

/** Returns the tone and text that describe how a call ended. */
export function outcomeOf(call) {
  if (call.outcome !== 'ok') return { tone: toneOf(call.outcome), text: `${call.status} ${humanize(call.outcome)}` };
  if (call.rescued) return { tone: 'warn', text: 'rescued' };
  return call.cache === 'hit' ? { tone: 'info', text: 'cache hit' } : { tone: 'good', text: 'ok' };
}

export function outcomeBadge(call) {
  const { tone, text } = outcomeOf(call);
  return badge(tone, text);
}
