// Noticing that the time for which an item was revealed is over.
import { api } from '../../core/api.js';
import { on, state } from '../../core/store.js';

/**
 * @param {string} id An item that could be shown only because a passphrase or password was given.
 * @param {() => void} hide
 * @param {AbortSignal} signal
 */
export function whenWithdrawn(id, hide, signal) {
  on('reveal', async () => {
    // Something else may stay revealed, such as a folder with a password of its own.
    const isShown = state.revealed && await api.get(`/items/${id}`, {}, { ask: false }).catch(() => null);
    if (!isShown && !signal.aborted) hide();
  }, signal);
}
