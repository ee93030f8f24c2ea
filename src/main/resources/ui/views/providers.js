import { list, send } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { duration, plural } from '../lib/format.js';
import { live } from '../lib/live.js';
import { action } from '../parts/controls.js';
import { demoPanel, outageButton, simulatedProviders } from '../parts/demo.js';
import { badge, card, empty, heading, notice } from '../parts/layout.js';
import { latestCalls, pulse } from '../parts/pulse.js';
import { deploymentsTable } from './providers/deployments.js';
import { impairmentOf } from './providers/health.js';

export function providers({ about, signal }) {
  const tests = new Map();

  async function test(name) {
    tests.delete(name);
    liveView.redraw();
    tests.set(name, await send('POST', `/admin/providers/${encodeURIComponent(name)}/test`));
    liveView.redraw();
  }

  function providerCard(name, deployments, simulated) {
    const impaired = deployments.filter(impairmentOf).length;
    return card(
      {
        key: name,
        title: [
          name,
          impaired > 0 && badge('warn', `${impaired} of ${plural(deployments.length, 'deployment')} impaired`),
          simulated?.up === false && badge('bad', 'simulated outage'),
        ],
        tools: [
          simulated &&
            outageButton(simulated, liveView.refresh, simulated.up ? 'Take down' : 'Bring back', { class: 'slim' }),
          action('Test connection', () => test(name), { class: 'slim', 'aria-label': `Test connection to ${name}` }),
        ],
      },
      h('div', { role: 'status', class: 'stack tight' }, tests.get(name)?.keys.map(testResult)),
      h('div', { class: 'deployments' }, deploymentsTable(deployments, liveView.refresh)),
    );
  }

  const liveView = live({
    // Outside the demo this view needs no database, so it works during a database outage.
    load: () =>
      Promise.all([
        list('/admin/deployments', {}, signal),
        simulatedProviders(about, signal),
        about.demo ? latestCalls(signal) : [],
      ]),
    draw: ([deployments, simulated, latest]) => [
      demoPanel(simulated, liveView.refresh),
      pulse(latest),
      deployments.length === 0 &&
        card(
          {},
          empty(
            'No deployments',
            'Add a model under ',
            h('code', null, 'models'),
            ' in the configuration, and it will show here.',
          ),
        ),
      [...Map.groupBy(deployments, (each) => each.provider)].map(([name, own]) =>
        providerCard(
          name,
          own,
          simulated.find((each) => each.name === name),
        ),
      ),
    ],
    every: 1500,
    signal,
  });
  return [heading('Providers', 'Each deployment, live, as this Drover process sees it.'), liveView.element];
}

function testResult({ key, ok, message, latency_ms: millis }) {
  return notice(ok ? 'good' : 'bad', key && [h('code', null, key), ' '], `${message} (${duration(millis)})`);
}
