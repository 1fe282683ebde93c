import { assistantActions } from '../actions/assistant.js';
import { changed, trash } from '../actions/changes.js';
import { favouriteAction, sharedActions, trashActions } from '../actions/item-actions.js';
import { download } from '../actions/ways-out.js';
import { isPDF, isPicture } from '../browsing/kinds.js';
import { api } from '../core/api.js';
import { button, h } from '../core/dom.js';
import { menuButton } from '../core/menu.js';
import { back } from '../core/router.js';
import { arrangeDialog } from '../tools/arrange.js';
import { redactDialog, signDialog } from '../tools/marking.js';
import { convertDialog, searchableDialog, splitDialog } from '../tools/pdf.js';
import { postWithPassword } from '../tools/running.js';

/** @returns {HTMLElement} */
export const backButton = () => button('Back', back, { icon: 'back', kind: 'quiet', iconOnly: true });

function toolMenu(item) {
  const tools = [
    isPDF(item) && item.pages !== 1 && ['Split', 'copy', splitDialog],
    isPDF(item) && ['Arrange pages', 'grid', arrangeDialog],
    isPDF(item) && ['Sign', 'edit', signDialog],
    isPDF(item) && ['Redact', 'eye', redactDialog],
    ['Make a searchable PDF', 'search', searchableDialog],
    ['Convert', 'document', convertDialog],
  ];
  const choices = tools.filter(Boolean).map(([label, icon, open]) => ({ label, icon, run: () => open(item) }));
  return menuButton('Tools', () => choices, { icon: 'edit' });
}

function moreMenu(item) {
  const items = [item.id];
  const duplicate = () => api.post('/items/duplicate', { items }).then(() => changed('Made a copy.'));
  const read = () => postWithPassword('/items/read', { items }).then((done) => done[0] && changed('Read again.'));
  const leaving = (action) =>
    action.icon === 'next' ? { ...action, run: async () => (await action.run()) && back() } : action;
  const choices = () => [
    ...sharedActions([item]).map(leaving),
    { label: 'Duplicate', icon: 'copy', run: duplicate },
    { label: 'Read again', icon: 'sync', run: read },
    { label: 'Move to the trash', icon: 'trash', run: () => trash([item]).then(back) },
  ];
  return menuButton('More actions', choices, { icon: 'more', iconOnly: true });
}

/**
 * The title of an open item, and what can be done with it.
 * @param {object} item
 * @param {() => number} page Gives the one that is showing.
 * @returns {HTMLElement[]}
 */
export function itemHead(item, page) {
  const title = [backButton(), h('h1', { class: 'clipped' }, item.title)];
  if (item.trashed) {
    const leaving = ({ label, icon, run }) => button(label, async () => (await run()) && back(), { icon });
    return [...title, ...trashActions([item]).map(leaving)];
  }
  const star = button('Favourite', favouriteAction([item]).run, { icon: 'star', kind: 'quiet', iconOnly: true });
  star.ariaPressed = String(item.favourite);
  const hasTools = isPDF(item) || (isPicture(item) && item.kind === 'document');
  const save = button('Download', () => download(item), { icon: 'download' });
  const assist = assistantActions([item]).length > 0
    && menuButton('Assistant', () => assistantActions([item], page()), { icon: 'spark' });
  return [...title, star, assist, hasTools && toolMenu(item), save, moreMenu(item)];
}
