import { humanize } from '../../lib/format.js';

/** Returns why a deployment is not in full service, or null if it is. */
export function impairmentOf({ enabled, breaker, canary, keys }) {
  if (!enabled) return 'disabled';
  if (breaker !== 'closed') return `breaker ${humanize(breaker)}`;
  if (canary?.state === 'rolled_back') return 'canary rolled back';
  return keys.some((key) => key.set_aside) ? 'key set aside' : null;
}
