// The lock screen. It knows nothing about the vault's spaces, so it is the same for all of them.
import { api } from '../core/api.js';
import { button, field } from '../core/dom.js';
import { refreshState } from '../core/store.js';
import { showRecover } from './entry/recover.js';
import { showScreen } from './entry/screen.js';
import { filled, secretInput } from './parts/controls.js';

/** @param {HTMLElement} root */
export function mount(root) {
  const input = secretInput();

  async function run() {
    const passphrase = filled(input, 'Type your passphrase.');
    input.value = '';
    input.focus();
    await api.post('/unlock', { passphrase }, { ask: false });
    await refreshState();
  }

  const recover = () => showRecover(root, { hasVault: true, back: () => mount(root) });
  showScreen(root, {
    title: 'Coffer is locked',
    body: [field('Passphrase', input)],
    others: [button('Forgotten it?', recover, { kind: 'quiet' })],
    submit: { label: 'Unlock', busy: 'Unlocking…', run },
  });
}
