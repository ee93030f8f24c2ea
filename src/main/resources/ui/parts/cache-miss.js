import { h } from '../lib/dom.js';
import { humanize, usd } from '../lib/format.js';
import { link } from '../lib/route.js';
import { badge, notice } from './layout.js';

const REMEDIES = new Map([
  ['tools_changed', 'Send the same tools in the same order on every turn, and connect MCP servers before the session.'],
  ['system_changed', 'Keep the time and other changing text out of the system prompt. Put it in the newest message.'],
  ['history_changed', 'Only add to the history. Shorten it seldom, and by a lot at once.'],
  ['moved', 'The call went to another deployment or provider key. Check the first one’s health and quota.'],
  ['expired', 'The pause outlasted the cache. Ask for the longer lifetime if such pauses are common.'],
  ['unmarked', 'This provider caches only up to a mark. Put cache_control on the last message.'],
  ['unknown', 'The prompt did not change. Keep the thinking settings and tool choice fixed, or ask the provider.'],
]);

export const remedyFor = (cause) => REMEDIES.get(cause);
export const causeBadge = (cause) => badge('warn', humanize(cause));

/** A session belongs to its key, so the link names both. */
export const sessionLink = (call) => link('calls/session', { id: call.session, key_id: call.key_id });

/** Says why a call missed the provider's prompt cache, if it did. */
export function cacheMissNotice(call) {
  const miss = call.cache_miss;
  return (
    miss &&
    notice(
      'warn',
      h('b', null, `Prompt cache miss: ${humanize(miss.cause)}. `),
      miss.wasted_usd != null && `It wasted ${usd(miss.wasted_usd)}. `,
      remedyFor(miss.cause),
      ' ',
      h('a', { href: sessionLink(call) }, 'See the session'),
    )
  );
}
