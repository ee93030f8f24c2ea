import { signIn } from './lib/api.js';
import { onSignOut, savedKey } from './lib/session.js';
import { applyTheme } from './lib/theme.js';
import { shell } from './shell.js';
import { signInPage } from './views/sign-in.js';

const root = document.getElementById('app');
let signedIn = new AbortController();

function enter(about) {
  signedIn = new AbortController();
  root.replaceChildren(shell(about, signedIn.signal));
}

function leave(reason) {
  signedIn.abort();
  root.replaceChildren(signInPage(reason, enter));
  root.querySelector('input').focus();
}

applyTheme();
onSignOut(leave);
if (savedKey()) {
  signIn(savedKey()).then(enter, (error) => leave(error.message));
} else {
  leave('');
}
