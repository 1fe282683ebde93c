import { changed, setAlbum } from '../actions/changes.js';
import { askName } from '../actions/inputs.js';
import { selectionActions } from '../actions/item-actions.js';
import { addButtons } from '../browsing/add-buttons.js';
import { Collection } from '../browsing/collection.js';
import { shapes } from '../browsing/tiles.js';
import { withheldNotice } from '../browsing/withheld.js';
import { api } from '../core/api.js';
import { confirmDialog } from '../core/dialog.js';
import { button, emptyState, fill, h } from '../core/dom.js';
import { counted, formatMonth } from '../core/format.js';
import { menuButton } from '../core/menu.js';
import { go } from '../core/router.js';
import { facets, on } from '../core/store.js';
import { chooseFiles } from '../shell/uploads.js';
import { lightbox } from '../viewer/lightbox.js';

async function nameAlbum(title, action, value, post) {
  const album = await askName({ title, label: 'Name', action, facet: 'albums', value }, post);
  if (album && changed('Album saved.')) go('photos', { album });
}

function albumMenu(name) {
  const rename = () => nameAlbum('Rename the album', 'Rename', name, (to) => api.post('/albums/rename', { name, to }));
  const remove = async () => {
    const question = { title: 'Delete the album?', text: 'Its photos stay.', action: 'Delete', danger: true };
    if (!(await confirmDialog(question))) return;
    await api.post('/albums/delete', { name });
    changed('Album deleted.');
    go('photos');
  };
  const choices = [{ label: 'Rename', icon: 'edit', run: rename }, { label: 'Delete', icon: 'trash', run: remove }];
  return menuButton('Album actions', () => choices, { icon: 'more', kind: 'quiet', iconOnly: true });
}

function albumStrip(chosen, signal) {
  const element = h('div', { class: 'albums', role: 'group', 'aria-label': 'Albums' });
  const pill = (album) =>
    Object.assign(button(album ?? 'All', () => go('photos', { album })), { ariaPressed: String(album === chosen) });
  const create = () => nameAlbum('New album', 'Create', '', (name) => api.post('/albums/create', { name }));
  const add = button('New album', create, { icon: 'plus', kind: 'quiet' });
  const draw = () => fill(element, pill(), facets.albums.map(({ name }) => pill(name)), add);
  on('facets', draw, signal);
  draw();
  return element;
}

function nothingYet(album) {
  const text = album ? 'Drop photos here, or select some under All and add them.' : 'Drop photos and videos here.';
  const title = album ? 'This album is empty' : 'No photos yet';
  return emptyState('photo', title, text, button('Choose files', chooseFiles));
}

/** @type {(root: HTMLElement, context: {signal: AbortSignal, params: {album?: string}}) => Promise<void>} */
export function mount(root, { signal, params }) {
  const { album } = params;
  const total = h('span', { class: 'muted total', role: 'status' });
  const onchange = () => {
    collection.grid.moveTo(Number(months.value), { toTop: true });
    months.selectedIndex = 0;
  };
  const months = h('select', { 'aria-label': 'Go to a month', hidden: true, onchange });
  const sections = async (count) => {
    const timeline = await api.get('/timeline', { album });
    const all = timeline.map(({ month, count }) => ({ title: month ? formatMonth(month) : 'No date', count }));
    let first = 0;
    const options = all.map((section) => new Option(section.title, (first += section.count) - section.count));
    fill(months, new Option('Go to…', 0), options);
    months.hidden = all.length < 2;
    return first < count ? [...all, { title: 'Others', count: count - first }] : all;
  };
  const actions = (items) => [
    album && { label: 'Take out of this album', icon: 'minus', run: () => setAlbum(items, album, false) },
    ...selectionActions(items),
  ];
  const open = (_, index) => lightbox(collection.items, index, { signal, moved: (to) => collection.grid.moveTo(to) });
  const notice = h('div');
  const loaded = (items) => {
    total.textContent = counted(items.total, 'item');
    // The count takes in every kind of item, so it is shown only where "No photos yet" might be untrue.
    fill(notice, withheldNotice(items.total ? 0 : items.withheld));
  };
  const collection = new Collection({ label: 'Photos', signal, place: params, actions, open, loaded });
  const heading = h('h1', { class: 'clipped' }, album ?? 'Photos');
  const head = h('header', { class: 'browser-head' }, heading, album && albumMenu(album), total, addButtons().slice(1));
  const tools = h('div', { class: 'toolbar' }, albumStrip(album, signal), months);
  fill(root, h('div', { class: 'browser' }, head, tools, notice, collection.element));
  const filter = { kind: 'photo,video', sort: 'taken', album };
  return collection.show({ filter, shape: shapes.squares, sections, empty: () => nothingYet(album) });
}
