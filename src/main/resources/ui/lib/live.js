import { h, render } from './dom.js';
import { failure, loading, notice } from '../parts/layout.js';

/**
 * Builds an element that shows `draw(await load())`, with loading and error states. It reloads
 * every `every` milliseconds while the tab is visible, unless `paused()` is true. After a failed
 * refresh it keeps the last data and shows a warning.
 */
export function live({ load, draw, signal, every, paused = () => false }) {
  const element = h('div', { class: 'stack live' });
  let data;
  let error;
  let latest = 0;
  let timer;

  function redraw() {
    if (data === undefined) {
      render(element, error ? failure(error, reload) : loading());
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
    const result = await load().then(
      (loaded) => ({ data: loaded }),
      (failed) => ({ data: keep ? data : undefined, error: failed }),
    );
    if (turn !== latest || signal.aborted) return;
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

  function schedule() {
    const isPermanentError = error?.status < 500;
    if (every && !isPermanentError) {
      timer = setTimeout(() => (document.hidden || paused() ? schedule() : refresh()), every);
    }
  }

  signal.addEventListener('abort', () => clearTimeout(timer));
  redraw();
  reload();
  return { element, redraw, reload, refresh: () => refresh() };
}

export const sleep = (millis) => new Promise((resolve) => setTimeout(resolve, millis));
