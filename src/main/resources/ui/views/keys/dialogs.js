import { send } from '../../lib/api.js';
import { h } from '../../lib/dom.js';
import { codeBlock } from '../../parts/code.js';
import { dialog } from '../../parts/dialog.js';
import { notice } from '../../parts/layout.js';
import { toast } from '../../parts/toast.js';
import { keyFields, policyOf, textsOf } from './form.js';

const pathOf = (key) => `/admin/keys/${encodeURIComponent(key.id)}`;

export function createKey({ signal, changed }) {
  async function submit(texts) {
    const key = await send('POST', '/admin/keys', policyOf(texts));
    changed();
    // The secret is shown after the form has closed, so that focus returns to the page when this
    // second dialog closes.
    setTimeout(() => showSecret(key, signal));
  }
  dialog({ title: 'Create a key', verb: 'Create', submit, signal }, keyFields(textsOf({})));
}

function showSecret(key, signal) {
  dialog(
    { title: `The key for ${key.name}`, verb: 'Done', signal },
    h('p', null, 'Copy it now. Drover keeps only its hash, and cannot show it again.'),
    codeBlock('Secret', key.secret),
    key.warnings.map((warning) => notice('warn', warning)),
  );
}

export function editKey(key, { signal, changed }) {
  const before = policyOf(textsOf(key));
  async function submit(texts) {
    // Only the edited fields are sent, so that the audit trail is exact and someone else's change
    // to another field is not undone.
    const edits = Object.entries(policyOf(texts)).filter(
      ([name, value]) => JSON.stringify(value) !== JSON.stringify(before[name]),
    );
    if (edits.length === 0) return;
    const { warnings } = await send('PATCH', pathOf(key), Object.fromEntries(edits));
    if (warnings.length === 0) toast('good', 'The key is changed.');
    else toast('warn', `The key is changed, but ${warnings.join(' ')}`);
    changed();
  }
  dialog({ title: `Edit ${key.name}`, verb: 'Save', submit, signal }, keyFields(textsOf(key)));
}

export function revokeKey(key, { signal, revoked }) {
  async function submit() {
    revoked(await send('DELETE', pathOf(key)));
    toast('good', 'The key is revoked.');
  }
  dialog(
    { title: `Revoke ${key.name}?`, verb: 'Revoke', danger: true, submit, signal },
    h('p', null, 'New calls with this key will be refused. Its usage stays in the ledger. This cannot be undone.'),
  );
}
