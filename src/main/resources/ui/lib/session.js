// The admin key and the playground's draft last as long as the tab. They are never put in a URL or in localStorage.

const NAME = 'drover-admin-key';
const DRAFT = 'drover-playground-draft';
let signedOut = () => {};

export function savedKey() {
  return sessionStorage.getItem(NAME);
}

export function saveKey(key) {
  sessionStorage.setItem(NAME, key);
}

export function savedDraft() {
  return JSON.parse(sessionStorage.getItem(DRAFT)) ?? {};
}

export function saveDraft(changes) {
  // A reply that ends after the user has signed out must not be left behind.
  if (!savedKey()) return;
  try {
    sessionStorage.setItem(DRAFT, JSON.stringify({ ...savedDraft(), ...changes }));
  } catch {
    // The draft is too large to store, and an older one must not come back in its place.
    sessionStorage.removeItem(DRAFT);
  }
}

export function signOut(reason) {
  if (savedKey()) {
    sessionStorage.removeItem(NAME);
    sessionStorage.removeItem(DRAFT);
    signedOut(reason);
  }
}

export function onSignOut(listener) {
  signedOut = listener;
}
