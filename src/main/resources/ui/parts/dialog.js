import { h, render } from '../lib/dom.js';
import { singleClick } from './controls.js';
import { notice } from './layout.js';

/**
 * Opens a modal form, which closes when `submit(fields)` succeeds and shows the error otherwise.
 * Without `submit` the dialog has only a button that closes it. Closing removes the dialog and its
 * content from the page.
 */
export function dialog({ title, verb, danger, submit, signal }, ...content) {
  const problem = h('div');
  const button = h('button', { class: danger ? 'danger' : 'primary', onclick: singleClick() }, verb);

  async function onsubmit(event) {
    event.preventDefault();
    if (button.hasAttribute('aria-busy')) return;
    button.setAttribute('aria-busy', 'true');
    try {
      await submit?.(Object.fromEntries(new FormData(event.target)));
      element.close();
    } catch (error) {
      render(problem, notice('bad', error.message));
      problem.scrollIntoView({ block: 'nearest' });
    }
    button.removeAttribute('aria-busy');
  }

  const element = h(
    'dialog',
    { 'aria-label': title, onclose: () => element.remove() },
    h(
      'form',
      { class: 'stack', onsubmit },
      h('h2', null, title),
      content,
      problem,
      h(
        'div',
        { class: 'row end' },
        submit && h('button', { type: 'button', onclick: () => element.close() }, 'Cancel'),
        button,
      ),
    ),
  );
  signal?.addEventListener('abort', () => element.close());
  document.body.append(element);
  element.showModal();
}
