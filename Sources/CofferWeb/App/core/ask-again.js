import { api } from './api.js';
import { dialog } from './dialog.js';
import { field, h } from './dom.js';
import { refreshState, settings } from './store.js';

let asking;

/**
 * Asks for what a refused request needs. Requests that are refused meanwhile share the one dialog.
 * @param {{need: string, folder?: string}} refusal
 * @returns {Promise<boolean>} Whether it was given.
 */
export function askAgain(refusal) {
  asking ??= ask(refusal).finally(() => (asking = undefined));
  return asking;
}

async function ask({ need, folder }) {
  const forFolder = need === 'password';
  const input = h('input', { type: 'password' });
  const confirm = async (proof) => {
    await api.post('/confirm', proof, { ask: false });
    await refreshState();
    return true;
  };
  const typed = () => {
    // An empty one would spend a try.
    if (!input.value) throw new Error(forFolder ? 'Type the password.' : 'Type your passphrase.');
    return confirm(forFolder ? { password: input.value, folder } : { passphrase: input.value });
  };
  const actions = [{ label: 'Continue', kind: 'primary', run: typed }];
  if (need === 'proof' && (settings['device.pam'] ?? 'none') !== 'none') {
    actions.unshift({ label: 'Use fingerprint or key', run: () => confirm({ pam: true }) });
  }
  const reason = forFolder ? `The folder “${folder}” has a password of its own.` : 'Coffer asks again before this.';
  const given = await dialog({
    title: forFolder ? 'Enter the folder’s password' : 'Enter your passphrase',
    body: [h('p', { class: 'muted' }, reason), field(forFolder ? 'Password' : 'Passphrase', input)],
    actions,
  });
  input.value = '';
  return given === true;
}
