import { button, errorState, fill, h, icon } from '../core/dom.js';
import { lock } from '../core/locking.js';
import { leave, startRouter } from '../core/router.js';
import { on, reloadSettings, settings } from '../core/store.js';
import { deletionNotice } from './deletion-notice.js';
import { watchPresence } from './presence.js';
import { watchShortcuts } from './shortcuts.js';
import { navigation } from './sidebar.js';
import { uploadPanel, watchDrops } from './uploads.js';

/**
 * Builds the page of an open space. It lasts until the page is loaded again.
 * @param {HTMLElement} app
 * @returns {Promise<void>}
 */
export async function mountShell(app) {
  leave();
  on('settings', () => (document.documentElement.dataset.theme = settings['app.theme'] ?? 'system'));
  watchPresence();
  watchShortcuts();
  try {
    await reloadSettings();
  } catch (error) {
    return fill(app, errorState(error, () => location.reload()));
  }
  const main = h('main', { tabindex: -1 });
  const { sidebar, bar, refresh, follow } = navigation(button('Lock', lock, { icon: 'lock' }));
  const skip = button('Skip to the content', () => main.focus());
  skip.classList.add('skip');
  const dropHint = h('div', { class: 'drop-hint', hidden: true }, icon('upload'), 'Drop files to add them');
  fill(app, h('div', { class: 'shell' }, skip, sidebar, deletionNotice(), main, bar, uploadPanel, dropHint));
  watchDrops(dropHint);
  await startRouter(main, () => {
    refresh();
    if (document.activeElement === document.body) main.focus();
  });
  follow();
}
