import { words } from '../../lib/format.js';

/** Returns why a deployment is not in full service, or null if it is. */
export function troubleWith({ enabled, breaker, canary, keys }) {
  if (!enabled) return 'disabled';
  if (breaker !== 'closed') return `breaker ${words(breaker)}`;
  if (canary?.state === 'rolled_back') return 'canary rolled back';
  return keys.some((key) => key.set_aside) ? 'key set aside' : null;
}
