import { api } from '../core/api.js';
import { on, settings } from '../core/store.js';

let lastPing = -Infinity;

/** Puts off the idle lock, at most every few seconds. */
export function noteActivity() {
  if (performance.now() - lastPing < 5000) return;
  lastPing = performance.now();
  // If this fails, the next look at the state says why.
  api.post('/activity').catch(() => {});
}

/** Tells the server of real input, and covers the page while it is out of use if `app.cover` is on. */
export function watchPresence() {
  const cover = (away) => document.documentElement.classList.toggle('covered', away && settings['app.cover'] === 'on');
  for (const name of ['pointerdown', 'keydown', 'wheel']) {
    addEventListener(name, (event) => event.isTrusted && noteActivity(), { capture: true, passive: true });
  }
  addEventListener('blur', () => cover(true));
  addEventListener('focus', () => cover(false));
  addEventListener('pointerdown', () => cover(false));
  on('settings', () => cover(!document.hasFocus()));
}
