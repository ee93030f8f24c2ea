// The admin key lasts as long as the tab. It is never put in a URL or in localStorage.

const NAME = 'drover-admin-key';
let signedOut = () => {};

export function savedKey() {
  return sessionStorage.getItem(NAME);
}

export function saveKey(key) {
  sessionStorage.setItem(NAME, key);
}

export function signOut(reason) {
  if (savedKey()) {
    sessionStorage.removeItem(NAME);
    signedOut(reason);
  }
}

export function onSignOut(listener) {
  signedOut = listener;
}
