import { h } from '../lib/dom.js';

export function toast(tone, text) {
  const message = h('p', { class: `toast ${tone}` }, text);
  document.getElementById('toasts').replaceChildren(message);
  setTimeout(() => message.remove(), tone === 'good' ? 4000 : 10_000);
}
