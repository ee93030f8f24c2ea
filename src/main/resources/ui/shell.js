import { h, render } from './lib/dom.js';
import { currentRoute, link } from './lib/route.js';
import { signOut } from './lib/session.js';
import { nextTheme, theme } from './lib/theme.js';
import { icon, logo } from './parts/icons.js';
import { empty, heading } from './parts/layout.js';
import { audit } from './views/audit.js';
import { call } from './views/call.js';
import { calls } from './views/calls.js';
import { connect } from './views/connect.js';
import { keys } from './views/keys.js';
import { overview } from './views/overview.js';
import { playground } from './views/playground.js';
import { providers } from './views/providers.js';
import { session } from './views/session.js';

/**
 * The views by name. A view takes `{ id, params, about, signal }` and returns its elements.
 * `signal` aborts when the user leaves the view.
 */
const VIEWS = new Map([
  ['overview', { title: 'Overview', view: overview }],
  ['providers', { title: 'Providers', view: providers }],
  ['keys', { title: 'Keys', view: keys }],
  ['calls', { title: 'Calls', view: callsView }],
  ['playground', { title: 'Playground', view: playground }],
  ['connect', { title: 'Connect', view: connect }],
  ['audit', { title: 'Audit', view: audit }],
]);

function callsView(context) {
  if (context.id === 'session') return session(context);
  return context.id ? call(context) : calls(context);
}

const MISSING = {
  title: 'Not found',
  view: () => [
    heading('Not found'),
    empty('The dashboard has no such page', h('a', { href: link('overview') }, 'Go to the overview')),
  ],
};

/** Builds the page frame: the navigation, and the view that the address names. */
export function shell(about, signedIn) {
  const nav = h('nav', { 'aria-label': 'Views' });
  const main = h('main', { tabindex: -1 });
  let visit = new AbortController();

  function show() {
    visit.abort();
    visit = new AbortController();
    const route = currentRoute();
    const { title, view } = VIEWS.get(route.view) ?? MISSING;
    document.title = `${title} · Drover`;
    render(
      nav,
      [...VIEWS].map(([name, each]) =>
        h('a', { href: link(name), 'aria-current': name === route.view && 'page' }, icon(name), each.title),
      ),
    );
    main.replaceChildren(h('div', { class: 'stack' }, view({ ...route, about, signal: visit.signal })));
  }

  function onRouteChange() {
    show();
    scrollTo(0, 0);
    main.focus({ preventScroll: true });
  }

  addEventListener('hashchange', onRouteChange, { signal: signedIn });
  signedIn.addEventListener('abort', () => visit.abort());
  show();

  return h(
    'div',
    { class: 'shell' },
    h('button', { class: 'skip', onclick: () => main.focus() }, 'Skip to the content'),
    h(
      'header',
      { class: 'sidebar' },
      h('a', { class: 'brand', href: link('overview') }, logo(), 'Drover'),
      nav,
      h(
        'div',
        { class: 'sidebar-tools' },
        themeButton(),
        h('button', { class: 'quiet', onclick: () => signOut('') }, icon('leave'), 'Sign out'),
      ),
    ),
    main,
  );
}

function themeButton() {
  const button = h('button', { class: 'quiet', onclick: () => label(nextTheme()) });
  const label = (name) => render(button, icon('theme'), `Theme: ${name}`);
  label(theme());
  return button;
}
