const NAME = 'drover-theme';
const THEMES = ['auto', 'light', 'dark'];

export function theme() {
  return THEMES.find((each) => each === localStorage.getItem(NAME)) ?? 'auto';
}

export function applyTheme() {
  document.documentElement.dataset.theme = theme();
  dispatchEvent(new Event('themechange'));
}

export function nextTheme() {
  localStorage.setItem(NAME, THEMES[(THEMES.indexOf(theme()) + 1) % THEMES.length]);
  applyTheme();
  return theme();
}

matchMedia('(prefers-color-scheme: dark)').addEventListener('change', applyTheme);
