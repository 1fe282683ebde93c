import { button, h } from './dom.js';

let tray;
let pendingUndo;

/**
 * Shows a short message. Its undo can also be reached by `undoLast` while it shows.
 * @param {string} text
 * @param {{undo?: () => any, error?: boolean, stay?: boolean}} [options]
 */
export function toast(text, { undo, error, stay } = {}) {
  if (!tray?.isConnected) tray = document.body.appendChild(h('div', { class: 'toasts', popover: 'manual' }));
  const remove = () => {
    element.remove();
    if (pendingUndo === takeBack) pendingUndo = undefined;
  };
  const takeBack = () => {
    remove();
    return undo();
  };
  const element = h(
    'div',
    { class: error ? 'toast failed' : 'toast', role: error ? 'alert' : 'status', 'data-stay': stay },
    h('span', text),
    undo && button('Undo', takeBack, { kind: 'quiet' }),
    button('Dismiss', remove, { icon: 'close', kind: 'quiet', iconOnly: true }),
  );
  if (undo) pendingUndo = takeBack;
  for (const old of [...tray.children]) if (old.textContent === element.textContent) old.remove();
  const passing = tray.querySelectorAll('.toast:not([data-stay])');
  if (passing.length >= 3) passing[0].remove();
  tray.append(element);
  // Showing it afresh puts it above any dialog that has opened since.
  tray.togglePopover(false);
  tray.togglePopover(true);
  if (!stay) setTimeout(remove, undo || error ? 12000 : 4000);
}

/** @param {Error & {cancelled?: boolean}} error Shown, unless it only says that the user changed their mind. */
export function report(error) {
  if (!error.cancelled) toast(error.message, { error: true });
}

/** Runs the undo of the latest message that offers one. */
export function undoLast() {
  Promise.resolve(pendingUndo?.()).catch(report);
}
