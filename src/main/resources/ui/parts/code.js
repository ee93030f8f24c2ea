import { h } from '../lib/dom.js';

/** Shows text for the user to paste elsewhere, with a button that copies it. */
export function codeBlock(label, text) {
  return h(
    'figure',
    { class: 'code' },
    h(
      'figcaption',
      null,
      label,
      h('button', { type: 'button', class: 'slim', 'aria-live': 'polite', onclick: copy }, 'Copy'),
    ),
    h('pre', { tabindex: 0 }, text),
  );
}

async function copy({ currentTarget: button }) {
  const block = button.closest('figure').querySelector('pre');
  let copied = true;
  try {
    await navigator.clipboard.writeText(block.textContent);
  } catch {
    // There is no clipboard API on plain HTTP, except at localhost.
    getSelection().selectAllChildren(block);
    copied = document.execCommand('copy');
  }
  button.textContent = copied ? 'Copied' : 'Selected: copy it by hand';
  setTimeout(() => (button.textContent = 'Copy'), 2000);
}
