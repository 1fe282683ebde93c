import { closeDialogs } from './dialog.js';
import { errorState, h } from './dom.js';

const views = [
  'library', 'photos', 'notes', 'codes', 'cards', 'ask', 'review', 'conflicts', 'trash', 'settings', 'item',
];
// The address holds only a view's name. What it showed is kept here, for the browser's Back button.
const lastParams = new Map();
let outlet;
let onShow;
let leaving = new AbortController();
let origin = 'library';

/** The view that is showing. */
export const current = { name: '', params: {} };

/**
 * Puts a view into `parent`, in place of the one that is showing.
 * @param {HTMLElement} parent
 * @param {string} name
 * @param {object} [params]
 * @returns {Promise<void>}
 */
export async function show(parent, name, params = {}) {
  leave();
  const { signal } = leaving;
  Object.assign(current, { name, params });
  const root = h('div', { class: 'view', 'data-view': name });
  parent.replaceChildren(root);
  try {
    const view = await import(`../views/${name}.js`);
    if (!signal.aborted) await view.mount(root, { signal, params });
  } catch (error) {
    root.replaceChildren(errorState(error, () => show(parent, name, params)));
  }
}

/** Ends the view that is showing. */
export function leave() {
  leaving.abort();
  leaving = new AbortController();
}

function open(name, params) {
  if (name !== 'item') origin = name;
  lastParams.set(name, params);
  const shown = show(outlet, name, params);
  onShow();
  return shown;
}

function openAddress() {
  const name = location.hash.slice(1);
  const known = views.includes(name) && (name !== 'item' || lastParams.has(name)) ? name : 'library';
  if (known !== name) history.replaceState(null, '', `#${known}`);
  closeDialogs();
  return open(known, lastParams.get(known) ?? {});
}

/**
 * @param {string} name
 * @param {object} [params] A view may keep its place in them, and has them again on `back`.
 */
export function go(name, params = {}) {
  if (!outlet?.isConnected) return;
  if (name !== current.name) history.pushState(null, '', `#${name}`);
  open(name, params);
}

/** Returns from an item to the view that it was opened from. */
export function back() {
  go(origin, lastParams.get(origin));
}

/**
 * @param {HTMLElement} element Where the views go.
 * @param {() => void} shown Called whenever `current` changes.
 * @returns {Promise<void>} Settles once the first view is there.
 */
export function startRouter(element, shown) {
  [outlet, onShow] = [element, shown];
  addEventListener('popstate', () => outlet.isConnected && openAddress());
  return openAddress();
}
