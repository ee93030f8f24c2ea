import { chatModels } from '../lib/api.js';
import { h, render } from '../lib/dom.js';
import { duration, exactUsd, percent, tokensOf, usd, whole } from '../lib/format.js';
import { live } from '../lib/live.js';
import { link, remember } from '../lib/route.js';
import { field, select } from '../parts/controls.js';
import { card, detailList, empty, heading, notice, small } from '../parts/layout.js';
import { outcomeBadge } from '../parts/outcome.js';
import { timeline } from '../parts/timeline.js';
import { runPrompt } from './playground/run.js';

const PRIORITIES = [
  ['1', '1, most urgent'],
  ['2', '2'],
  ['3', '3, the default'],
  ['4', '4, cheapest model'],
  ['5', '5, cheapest, least urgent'],
];

export function playground({ params, signal }) {
  const results = h('div', { class: 'stack' });
  let running;
  let latest = 0;

  async function onsubmit(event) {
    event.preventDefault();
    if (running) return running.abort();
    const button = event.target.querySelector('button');
    const turn = ++latest;
    running = new AbortController();
    button.textContent = 'Stop';
    await runPrompt(
      Object.fromEntries(new FormData(event.target)),
      running.signal,
      signal,
      (run) => turn === latest && render(results, report(run)),
    );
    running = undefined;
    button.textContent = 'Send';
  }

  function onkeydown(event) {
    if (event.key === 'Enter' && (event.ctrlKey || event.metaKey) && !running) event.currentTarget.requestSubmit();
  }

  function form(models) {
    if (models.length === 0)
      return card(
        {},
        empty('No model to talk to', 'Add one under ', h('code', null, 'models'), ' in the configuration.'),
      );
    render(
      results,
      card(
        {},
        empty('The reply will stream here', 'With it come the reasons for its route, its latency and its cost.'),
      ),
    );
    return h(
      'form',
      { class: 'card', onsubmit, onkeydown },
      h(
        'div',
        { class: 'fields' },
        field(
          'Model',
          select(
            'model',
            ['auto', ...models].map((name) => [name, name]),
            params.model,
            { onchange: (event) => remember({ model: event.target.value }) },
          ),
        ),
        field('Priority', select('priority', PRIORITIES, '3')),
      ),
      field(
        'Prompt',
        h('textarea', {
          name: 'prompt',
          rows: 6,
          required: true,
          placeholder: 'Write a Python function that merges two sorted lists.',
        }),
      ),
      h(
        'details',
        null,
        h('summary', null, 'System prompt'),
        h('textarea', { name: 'system', rows: 3, 'aria-label': 'System prompt' }),
      ),
      h('div', { class: 'row' }, h('button', { class: 'primary' }, 'Send'), small('or Ctrl+Enter')),
    );
  }

  signal.addEventListener('abort', () => running?.abort());
  return [
    heading('Playground', 'A real call through the gateway, billed to the name admin.'),
    h('div', { class: 'playground' }, live({ load: () => chatModels(signal), draw: form, signal }).element, results),
  ];
}

function report({ text, reasoning, streaming, stopped, error, route, callId, call, searching }) {
  return [
    card(
      { title: 'Reply', key: 'reply', tools: call && outcomeBadge(call) },
      reasoning && h('p', { class: 'reply muted' }, reasoning),
      (text || streaming) && h('p', { class: 'reply', 'aria-live': 'polite', 'aria-busy': String(streaming) }, text),
      stopped && small('You stopped it.'),
      error && notice('bad', error.message),
    ),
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

function measures(call) {
  return detailList([
    ['Cost', exactUsd(call.cost_usd)],
    ['Tokens', `${whole(tokensOf(call) - call.output_tokens)} in, ${whole(call.output_tokens)} out`],
    ['First content', duration(call.first_content_ms)],
    ['Latency', duration(call.latency_ms)],
  ]);
}
