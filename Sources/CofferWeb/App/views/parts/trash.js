// Moving one item to the trash, with a way back.
import { api } from '../../core/api.js';
import { refreshState } from '../../core/store.js';
import { toast } from '../../core/toast.js';

/**
 * @param {string} id
 * @param {string} noun What the message calls it, since a message shows no content.
 * @returns {Promise<void>}
 */
export async function trashItem(id, noun) {
  await api.post('/items/trash', { items: [id] });
  toast(`The ${noun} is in the trash.`, { undo: () => api.post('/items/restore', { items: [id] }).then(refreshState) });
  await refreshState();
}
