// Noticing that the time for which an item was revealed is over.
import { api } from '../../core/api.js';
import { on, state } from '../../core/store.js';

/**
 * @param {() => string|false|undefined} shownId The item on the screen, if it needed a passphrase or a password.
 * @param {() => void} hide
 * @param {AbortSignal} signal
 */
export function whenWithdrawn(shownId, hide, signal) {
  on('reveal', async () => {
    const id = shownId();
    if (!id) return;
    // Something else may stay revealed, such as a folder with a password of its own.
    const isShown = state.revealed && await api.get(`/items/${id}`, {}, { ask: false }).catch(() => null);
    if (!isShown && !signal.aborted) hide();
  }, signal);
}
