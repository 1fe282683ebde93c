import { api } from './api.js';
import { clearClipboard } from './clipboard.js';
import { button, emptyState, fill, h } from './dom.js';
import { leave } from './router.js';
import { saveBeforeLock } from './store.js';

let ending = false;

function emptyPage() {
  ending = true;
  // Whatever is still on its way must not show when it arrives.
  document.documentElement.classList.add('emptied');
  document.body.replaceChildren();
}

function farewell(iconName, title, text, action) {
  fill(document.body, h('main', { class: 'farewell' }, emptyState(iconName, title, text, action)));
}

// Loading the page again is the sure way to drop all that its scripts hold.
async function startAfresh() {
  history.replaceState(null, '', location.pathname + location.search);
  if (await clearClipboard()) return location.reload();
  const proceed = button('Continue', () => clearClipboard().then(() => location.reload()), { kind: 'primary' });
  farewell('lock', 'Locked', 'Continue to clear the clipboard.', proceed);
}

/** Empties the page at once, saves what is being edited, and locks the vault. */
export async function lock() {
  if (ending) return;
  const saved = saveBeforeLock();
  emptyPage();
  await saved;
  leave();
  try {
    await api.post('/lock');
  } catch (error) {
    clearClipboard();
    return farewell('warning', 'The vault may still be open', `${error.message} To lock it, run “coffer lock”.`);
  }
  await startAfresh();
}

/**
 * Empties the page, because the space was locked from elsewhere or the server has gone.
 * @param {string} [problem] Why the server does not answer.
 */
export function end(problem) {
  if (ending) return;
  emptyPage();
  leave();
  if (!problem) return void startAfresh();
  clearClipboard();
  farewell('lock', 'Coffer has stopped', problem, button('Try again', () => location.reload()));
}

/** @returns {boolean} Whether the page has been emptied. */
export const hasEnded = () => ending;
