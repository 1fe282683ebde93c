import { api } from './api.js';
import { toast } from './toast.js';

let timer;
let holdsSecret = false;

/** @type {(text: string) => Promise<void>} Copies what may stay on the clipboard, in place of any secret. */
export async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    throw new Error('The browser would not copy it. Allow the clipboard for this page.');
  }
  holdsSecret = false;
  clearTimeout(timer);
  removeEventListener('focus', clearClipboard);
}

/**
 * Copies a secret for 60 seconds, notes that in the audit log, and says so.
 * @param {string} text
 * @param {string[]} [itemIds]
 * @returns {Promise<void>}
 */
export async function copySecret(text, itemIds = []) {
  if (itemIds.length) await api.post('/items/copied', { items: itemIds });
  await copy(text);
  holdsSecret = true;
  timer = setTimeout(clearClipboard, 60000);
  toast('Copied. The clipboard clears in 60 seconds.');
}

/**
 * Takes a copied secret back. A browser may refuse a page that is not in use, so then it waits until it is.
 * @returns {Promise<boolean>} Whether the clipboard is free of it.
 */
export async function clearClipboard() {
  if (!holdsSecret) return true;
  try {
    await navigator.clipboard.writeText('');
    holdsSecret = false;
  } catch {
    for (const event of ['focus', 'click']) addEventListener(event, clearClipboard, { once: true });
  }
  return !holdsSecret;
}
