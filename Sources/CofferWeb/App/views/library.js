import { changed } from '../actions/changes.js';
import { askName, choice } from '../actions/inputs.js';
import { selectionActions } from '../actions/item-actions.js';
import { addButtons } from '../browsing/add-buttons.js';
import { Collection } from '../browsing/collection.js';
import { openItem } from '../browsing/kinds.js';
import { shapes } from '../browsing/tiles.js';
import { withheldNotice } from '../browsing/withheld.js';
import { api } from '../core/api.js';
import { button, emptyState, fill, h, icon } from '../core/dom.js';
import { counted } from '../core/format.js';
import { go } from '../core/router.js';
import { chooseFiles } from '../shell/uploads.js';
import { asTyped } from './parts/as-typed.js';

const kinds = [
  ['', 'Everything'],
  ['document', 'Documents'],
  ['photo,video', 'Photos and videos'],
  ['mail', 'Mail'],
  ['note', 'Notes'],
  ['file', 'Other files'],
  ['favourites', 'Favourites'],
];
// Results start as a list, which has room for their snippets.
const layouts = { browsing: 'grid', searching: 'list' };

function renameButton(params) {
  const key = ['folder', 'tag'].find((each) => params[each]);
  const rename = async () => {
    const question = { title: `Rename the ${key}`, label: 'Name', action: 'Rename', facet: `${key}s` };
    const post = (to) => api.post(`/${key}s/rename`, { name: params[key], to });
    const name = await askName({ ...question, value: params[key] }, post);
    if (name && changed('Renamed.')) go('library', { [key]: name });
  };
  return key && button(`Rename the ${key}`, rename, { icon: 'edit', kind: 'quiet', iconOnly: true });
}

function nothingFound({ query, kind, favourites, folder, tag, type }) {
  if (query) return emptyState('search', 'Nothing found', 'Try fewer words, or a filter such as tag:tax or year:2024.');
  if (kind || favourites || folder || tag || type) {
    return emptyState('folder', 'Nothing here', 'No item fits.', button('Show everything', () => go('library')));
  }
  const text = 'Drop paperwork and photos here, or paste them. Coffer reads and files them for you.';
  return emptyState('library', 'Your library is empty', text, button('Choose files', chooseFiles));
}

/**
 * @param {HTMLElement} root
 * @param {{signal: AbortSignal, params: {folder?: string, tag?: string, type?: string, query?: string}}} context
 * @returns {Promise<void>} Settles once the first screen is there.
 */
export function mount(root, { signal, params }) {
  const { folder, tag, type } = params;
  const query = () => asTyped(params.query ?? '');
  const activity = () => (query() ? 'searching' : 'browsing');
  const total = h('span', { class: 'muted total', role: 'status' });
  const notice = h('div');
  const loaded = (items) => {
    total.textContent = counted(items.total, query() ? 'result' : 'item');
    fill(notice, withheldNotice(query() || folder || tag || type || params.only === 'favourites' ? items.withheld : 0));
  };
  const open = (item) => openItem(item, query());
  const collection = new Collection({ label: 'Items', signal, place: params, actions: selectionActions, open, loaded });

  const switches = [['grid', 'Grid'], ['list', 'List']].map(([name, label]) => {
    const choose = () => {
      layouts[activity()] = name;
      show();
    };
    return Object.assign(button(label, choose, { icon: name, iconOnly: true }), { value: name });
  });
  const show = () => {
    const only = params.only === 'favourites' ? { favourites: true } : { kind: params.only || undefined };
    const filter = { query: query() || undefined, folder, tag, type, ...only };
    for (const each of switches) each.ariaPressed = String(each.value === layouts[activity()]);
    return collection.show({ filter, shape: shapes[layouts[activity()]], empty: () => nothingFound(filter) });
  };

  let pause;
  const oninput = () => {
    params.query = search.value;
    clearTimeout(pause);
    pause = setTimeout(() => signal.aborted || show(), 150);
  };
  const onkeydown = (event) => ['ArrowDown', 'Enter'].includes(event.key) && collection.grid.element.focus();
  const placeholder = folder || tag || type ? 'Search here' : 'Search';
  const box = { type: 'search', 'aria-label': 'Search', placeholder, value: params.query, oninput, onkeydown };
  const search = h('input', box);
  const onchange = (event) => {
    params.only = event.target.value;
    show();
  };
  const heading = h('h1', { class: 'clipped' }, folder ?? tag ?? type ?? 'Library');
  const tools = h(
    'div',
    { class: 'toolbar' },
    h('div', { class: 'search-box', role: 'search' }, icon('search'), search),
    choice(kinds, { 'aria-label': 'Show', value: params.only, onchange }),
    h('div', { class: 'switch', role: 'group', 'aria-label': 'Layout' }, switches),
  );
  const head = h('header', { class: 'browser-head' }, heading, renameButton(params), total, addButtons());
  fill(root, h('div', { class: 'browser' }, head, tools, notice, collection.element));
  const returning = params.active !== undefined;
  if (params.focusSearch && !returning) search.focus();
  return show().then(() => returning && collection.grid.element.focus());
}
