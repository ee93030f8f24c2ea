import { finishReasonOf, replyTurns, requestTurns } from '../lib/conversation.js';
import { h } from '../lib/dom.js';
import { whole } from '../lib/format.js';
import { notice, small } from './layout.js';
import { shortfallOf } from './outcome.js';

const OPEN_TURNS = 6;
const TITLES = { reasoning: 'Reasoning', call: 'Tool call', result: 'Tool result', media: 'Not loaded', other: 'Other' };

/** Shows a request's turns. In a long conversation, all but the last few are folded away. */
export function requestView(dialect, request) {
  const turns = requestTurns(dialect, request);
  const folded = turns.length > OPEN_TURNS + 1 ? turns.length - OPEN_TURNS : 0;
  return [
    folded > 0 &&
      h('details', null, h('summary', null, `${whole(folded)} earlier turns`), turnList(turns.slice(0, folded))),
    turnList(turns.slice(folded)),
  ];
}

/** Shows a reply, and why it fell short, or the error that ended it or took its place. */
export function replyView(dialect, { reply, error }) {
  const turns = replyTurns(dialect, reply);
  const stated = (error?.error ?? error)?.message;
  const message = typeof stated === 'string' ? stated : JSON.stringify(error);
  const shortfall = shortfallOf(finishReasonOf(dialect, reply));
  return [
    turnList(turns),
    shortfall && notice('warn', shortfall.explanation),
    error && notice('bad', turns.length > 0 ? 'The reply ended here. ' : 'The call failed. ', message),
    !error && turns.length === 0 && small('The reply has no text and no tool call.'),
  ];
}

function turnList(turns) {
  return (
    turns.length > 0 &&
    h(
      'ol',
      { class: 'turns' },
      turns.map(({ role, parts }) =>
        h('li', { 'data-role': role }, h('strong', null, role), h('div', { class: 'stack tight' }, parts.map(partView))),
      ),
    )
  );
}

function partView({ kind, text, label }) {
  const isProse = kind === 'text' || kind === 'reasoning';
  return h(
    'div',
    { class: `part ${kind}-part` },
    kind !== 'text' && small(TITLES[kind], label && [': ', h('code', null, label)]),
    text && h(isProse ? 'p' : 'pre', { class: 'reply' }, text),
  );
}
