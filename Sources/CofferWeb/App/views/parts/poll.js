// Following something that the server is waiting for.
import { api } from '../../core/api.js';

/**
 * Gives `show` a route's answer again and again. A failure is passed over, since the app's own poll reports it.
 * @template T
 * @param {string} path
 * @param {Promise<T>} until
 * @param {(answer: any) => void} show
 * @param {number} [interval] In milliseconds.
 * @returns {Promise<T>} What `until` gives.
 */
export async function poll(path, until, show, interval = 700) {
  let isOver = false;
  async function ask() {
    const answer = isOver ? null : await api.get(path).catch(() => null);
    if (isOver) return;
    if (answer) show(answer);
    setTimeout(ask, interval);
  }
  setTimeout(ask, interval);
  try {
    return await until;
  } finally {
    isOver = true;
  }
}
