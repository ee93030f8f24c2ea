import { signIn } from './lib/api.js';
import { onSignOut, savedKey } from './lib/session.js';
import { applyTheme } from './lib/theme.js';
import { shell } from './shell.js';
import { signInPage } from './views/sign-in.js';

const root = document.getElementById('app');
let signedIn = new AbortController();

function showDashboard(about) {
  signedIn = new AbortController();
  root.replaceChildren(shell(about, signedIn.signal));
}

function showSignIn(reason) {
  signedIn.abort();
  root.replaceChildren(signInPage(reason, showDashboard));
  root.querySelector('input').focus();
}

applyTheme();
onSignOut(showSignIn);
if (savedKey()) {
  signIn(savedKey()).then(showDashboard, (error) => showSignIn(error.message));
} else {
  showSignIn('');
}
