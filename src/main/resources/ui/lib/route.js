// An address is #/view/id?parameters, so each state of a view can be linked to and the server needs no routes for it.

import { queryString } from './api.js';

export function currentRoute() {
  const [, view, id, query] = location.hash.match(/^#?\/?([^/?]*)\/?([^?]*)\??(.*)$/);
  return { view: view || 'overview', id, params: Object.fromEntries(new URLSearchParams(query)) };
}

export function link(path, params = {}) {
  return `#/${path}${queryString(params)}`;
}

/** Puts a view's state in the address without drawing the view again, and returns all of that state. */
export function remember(changes) {
  const { view, params } = currentRoute();
  const address = link(view, { ...params, ...changes });
  if (address !== location.hash) history.pushState(null, '', address);
  return currentRoute().params;
}
