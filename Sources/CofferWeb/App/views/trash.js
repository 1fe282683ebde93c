import { changed, confirmPurge } from '../actions/changes.js';
import { trashActions } from '../actions/item-actions.js';
import { Collection } from '../browsing/collection.js';
import { idsOf } from '../browsing/kinds.js';
import { shapes } from '../browsing/tiles.js';
import { api } from '../core/api.js';
import { button, emptyState, fill, h } from '../core/dom.js';
import { counted } from '../core/format.js';
import { go } from '../core/router.js';
import { settings } from '../core/store.js';

/** @type {(root: HTMLElement, context: {signal: AbortSignal, params: object}) => Promise<void>} */
export function mount(root, { signal, params }) {
  const kept = `Items stay here for ${counted(Number(settings['trash.days']), 'day')}, and are then deleted.`;
  const total = h('span', { class: 'muted total', role: 'status' });
  const emptyTrash = async () => {
    // Only what was there when the question was asked goes.
    const ids = [];
    const { items } = collection;
    for (let offset = 0; offset < items.total; offset += 500) ids.push(idsOf(await items.slice(offset, 500)));
    if (!(await confirmPurge(ids.flat().length))) return;
    for (const some of ids) await api.post('/items/purge', { items: some });
    changed('Emptied the trash.');
  };
  const emptier = button('Empty the trash', emptyTrash, { kind: 'danger' });
  const hint = h('p', { class: 'muted' }, `${kept} Select some to restore them.`);
  emptier.hidden = hint.hidden = true;
  const loaded = (items) => {
    total.textContent = counted(items.total, 'item');
    emptier.hidden = hint.hidden = !items.total;
  };
  const open = ({ id }) => go('item', { id });
  const collection = new Collection({ label: 'Items', signal, place: params, actions: trashActions, open, loaded });
  const head = h('header', { class: 'browser-head' }, h('h1', 'Trash'), total, emptier);
  fill(root, h('div', { class: 'browser' }, head, hint, collection.element));
  const empty = () => emptyState('trash', 'The trash is empty', kept);
  return collection.show({ filter: { trash: true }, shape: shapes.list, empty });
}
