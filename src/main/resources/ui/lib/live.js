import { h, render } from './dom.js';
import { badge, failure, loading, notice } from '../parts/layout.js';

/** Data counts as out of date once a refresh has taken this long. */
const OVERDUE_MILLIS = 4000;

/** A refused request is repeated less often, because it is likely to be refused again. */
const REFUSED_RETRY_MILLIS = 5000;

/**
 * Builds an element that shows `draw(await load())`, with loading and error states. It reloads
 * every `every` milliseconds while the tab is visible, unless `paused()` is true. After a failed
 * or overdue refresh it keeps the last data and shows a warning. `status` is an element that says
 * whether the data is live.
 */
export function live({ load, draw, signal, every, paused = () => false }) {
  const element = h('div', { class: 'stack live' });
  const status = h('span');
  let data;
  let error;
  let latest = 0;
  let timer;

  function redraw() {
    render(status, error ? badge('warn', 'Not updating') : 'Live');
    if (data === undefined) {
      render(element, error && !error.overdue ? failure(error, reload) : loading());
    } else {
      render(
        element,
        error && notice('warn', `This may be out of date. ${error.message}`),
        h('div', { class: 'stack', 'data-key': 'data' }, draw(data)),
      );
    }
  }

  async function refresh(keep = true) {
    const turn = ++latest;
    clearTimeout(timer);
    timer = setTimeout(markOverdue, OVERDUE_MILLIS);
    const result = await load().then(
      (loaded) => ({ data: loaded }),
      (failed) => ({ data: keep ? data : undefined, error: failed }),
    );
    if (turn !== latest || signal.aborted) return;
    clearTimeout(timer);
    ({ data, error } = result);
    element.removeAttribute('aria-busy');
    schedule();
    redraw();
  }

  /** Loads again after the query has changed. The old data is dropped even if the load fails. */
  function reload() {
    element.setAttribute('aria-busy', 'true');
    return refresh(false);
  }

  function markOverdue() {
    error = Object.assign(new Error('Drover has not answered yet.'), { overdue: true });
    redraw();
  }

  function schedule() {
    if (!every) return;
    const wait = error?.status < 500 ? Math.max(every, REFUSED_RETRY_MILLIS) : every;
    timer = setTimeout(() => (document.hidden || paused() ? schedule() : refresh()), wait);
  }

  signal.addEventListener('abort', () => clearTimeout(timer));
  redraw();
  reload();
  return { element, status, redraw, reload, refresh: () => refresh() };
}

export const sleep = (millis) => new Promise((resolve) => setTimeout(resolve, millis));
