// First run: there is no vault yet.
import { h, icon } from '../core/dom.js';
import { showCreate } from './entry/create.js';
import { showJoin } from './entry/join.js';
import { showRecover } from './entry/recover.js';
import { showScreen } from './entry/screen.js';

function path(symbol, title, text, onclick) {
  return h('button', { type: 'button', class: 'entry-path', onclick },
    icon(symbol), h('span', h('strong', title), h('span', { class: 'muted' }, text)), icon('next'));
}

/** @param {HTMLElement} root */
export function mount(root) {
  const back = () => mount(root);
  showScreen(root, {
    symbol: 'shield', title: 'Welcome to Coffer',
    text: 'A private place for your paperwork, photos, notes and sign-in codes. Only you hold the key.',
    body: [
      path('plus', 'Create a vault', 'Start afresh on this computer.', () => showCreate(root, back)),
      path('key', 'Recover a vault', 'With your twelve words and a copy.',
        () => showRecover(root, { hasVault: false, back })),
      path('sync', 'Join another device', 'With the code that it shows.', () => showJoin(root, back)),
    ],
  });
}
