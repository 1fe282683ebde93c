import { dialog } from '../core/dialog.js';
import { h, isTyping } from '../core/dom.js';
import { lock } from '../core/locking.js';
import { current, go } from '../core/router.js';
import { undoLast } from '../core/toast.js';
import { chooseFiles } from './uploads.js';

const destinations = {
  l: 'library', p: 'photos', n: 'notes', c: 'codes', w: 'cards', a: 'ask', r: 'review', s: 'settings',
};
const listed = [
  ['Lock at once', 'Esc Esc Esc'],
  ['Lock at once', 'Ctrl Shift L'],
  ['Search', '/'],
  ['Add files', 'U'],
  ['Undo', 'Ctrl Z'],
  ['Move among items', '← ↑ ↓ →'],
  ['Open an item', 'Enter'],
  ['Select an item', 'Space'],
  ['Select all', 'Ctrl A'],
  ['Move the selection to the trash', 'Delete'],
  ['Clear the selection, or go back', 'Esc'],
  ...Object.entries(destinations).map(([key, view]) => [`Go to ${view}`, `G ${key.toUpperCase()}`]),
  ['This list', '?'],
];

/** @returns {Promise<void>} */
export function shortcutsDialog() {
  const row = ([what, keys]) => h('div', h('dt', what), h('dd', keys.split(' ').map((key) => h('kbd', key))));
  return dialog({ title: 'Keyboard shortcuts', body: h('dl', { class: 'shortcuts' }, listed.map(row)) });
}

function search() {
  const box = current.name !== 'item' && document.querySelector('main input[type=search]');
  if (box) box.select();
  else go('library', { focusSearch: true });
}

/** Listens for the panic key everywhere, and for the other shortcuts outside fields and dialogs. */
export function watchShortcuts() {
  let escapes = [];
  const panic = (event) => {
    if (event.repeat) return;
    escapes = event.key === 'Escape' ? [...escapes.slice(-2), event.timeStamp] : [];
    const thrice = escapes.length === 3 && escapes[2] - escapes[0] < 1500;
    if (!thrice && !(event.ctrlKey && event.shiftKey && event.key?.toLowerCase() === 'l')) return;
    event.preventDefault();
    lock();
  };
  addEventListener('keydown', panic, { capture: true });

  let previous;
  addEventListener('keydown', (event) => {
    if (event.defaultPrevented || event.altKey || isTyping(event) || document.querySelector('dialog')) return;
    const { key } = event;
    const plain = previous === 'g' && destinations[key] ? () => go(destinations[key]) : undefined;
    const action = event.ctrlKey || event.metaKey
      ? { z: undoLast }[key]
      : (plain ?? { '/': search, '?': shortcutsDialog, u: chooseFiles }[key]);
    previous = key;
    if (!action) return;
    event.preventDefault();
    action();
  });
}
