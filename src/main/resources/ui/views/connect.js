import { chatModels, GATEWAY } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { live } from '../lib/live.js';
import { link, remember } from '../lib/route.js';
import { codeBlock } from '../parts/code.js';
import { choice, field, select } from '../parts/controls.js';
import { card, heading, notice } from '../parts/layout.js';
import { CLIENTS } from './connect/clients.js';

export function connect({ params, signal }) {
  function change(changes) {
    params = remember(changes);
    guide.redraw();
  }

  function draw(models) {
    const client = CLIENTS.find(({ id }) => id === params.client) ?? CLIENTS[0];
    const names = [...models, 'auto'];
    const model = names.includes(params.model) ? params.model : names[0];
    return [
      card(
        { title: '1. Get a key' },
        h(
          'p',
          null,
          h('a', { href: link('keys') }, 'Create a key'),
          ' for each person or service, and put it in their shell. Keep the admin key out of clients.',
        ),
        codeBlock('Shell', 'export DROVER_KEY=drv-...'),
      ),
      card(
        { title: '2. Point the client at Drover' },
        h(
          'div',
          { class: 'row bottom' },
          choice(
            'Client',
            CLIENTS.map(({ id, name }) => [id, name]),
            client.id,
            (id) => change({ client: id }),
          ),
          field(
            'Model',
            select(
              'model',
              names.map((name) => [name, name]),
              model,
              { onchange: (event) => change({ model: event.target.value }) },
            ),
          ),
        ),
        client.steps(GATEWAY, model).map(([label, text]) => codeBlock(label, text)),
        client.note && notice('info', client.note),
      ),
      h(
        'p',
        { class: 'muted' },
        'Drover’s own routes are described in ',
        h('a', { href: `${GATEWAY}/openapi.json` }, 'openapi.json'),
        '.',
      ),
    ];
  }

  const guide = live({ load: () => chatModels(signal), draw, signal });
  return [heading('Connect', ['Any client reaches any model at ', h('code', null, GATEWAY)]), guide.element];
}
