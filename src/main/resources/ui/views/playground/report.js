import { h } from '../../lib/dom.js';
import { duration, exactUsd, percent, tokensOf, usd, whole } from '../../lib/format.js';
import { link } from '../../lib/route.js';
import { singleClick } from '../../parts/controls.js';
import { card, detailList, notice, small } from '../../parts/layout.js';
import { outcomeBadge, shortfallOf } from '../../parts/outcome.js';
import { timeline } from '../../parts/timeline.js';

/** Shows a run's reply, its route and its record. `stop` ends the run. */
export function report(run, stop) {
  const { streaming, route, callId, call, searching } = run;
  return [
    reply(run, stop),
    route &&
      card(
        { title: 'Routing', key: 'routing' },
        detailList([
          ['First choice', route.model],
          ['Task', `${route.task}, ${percent(route.confidence)} sure`],
          ['Estimated cost', usd(route.estimated_cost_usd)],
          ['Fallbacks', route.fallbacks.join(', ') || 'none'],
        ]),
        h(
          'ul',
          { class: 'reasons' },
          route.reasons.map((reason) => h('li', null, reason)),
        ),
      ),
    (call || callId) &&
      !streaming &&
      card(
        {
          title: 'What happened',
          key: 'call',
          tools: h('a', { href: link(`calls/${call?.id ?? callId}`) }, 'Open the call'),
        },
        call
          ? [measures(call), timeline(call)]
          : small(searching ? 'Waiting for the ledger…' : 'The call is not in the ledger yet.'),
      ),
  ];
}

function reply({ text, reasoning, streaming, seconds, stopped, error, finishReason, call }, stop) {
  const shortfall = shortfallOf(finishReason);
  const progress = () => [
    h('small', { role: 'timer' }, `${text || reasoning ? 'Answering' : 'Waiting for the provider'}, ${seconds}\u00a0s`),
    h('button', { type: 'button', onclick: singleClick(stop) }, 'Stop'),
  ];
  const outcome = () => call && outcomeBadge(shortfall ? { ...call, finish_reason: finishReason } : call);
  return card(
    { title: 'Reply', key: 'reply', tools: streaming ? progress() : outcome() },
    reasoning && h('p', { class: 'reply muted' }, reasoning),
    (text || streaming) && h('p', { class: 'reply', 'aria-live': 'polite', 'aria-busy': String(streaming) }, text),
    shortfall && notice('warn', `${shortfall.explanation} Its finish reason is ${finishReason}.`),
    stopped && small('You stopped it.'),
    error && notice('bad', error),
  );
}

function measures(call) {
  return detailList([
    ['Cost', exactUsd(call.cost_usd)],
    ['Tokens', `${whole(tokensOf(call) - call.output_tokens)} in, ${whole(call.output_tokens)} out`],
    ['First content', duration(call.first_content_ms)],
    ['Latency', duration(call.latency_ms)],
  ]);
}
