// Cards: a list with the numbers masked, or one card opened.
import { api } from '../core/api.js';
import { button, emptyState, fill, h } from '../core/dom.js';
import { on } from '../core/store.js';
import { report } from '../core/toast.js';
import { cardDetails, cardFace } from './cards/details.js';
import { cardDialog } from './cards/form.js';
import { live } from './parts/live.js';
import { trashItem } from './parts/trash.js';
import { whenWithdrawn } from './parts/withdrawal.js';

const MOST = 1000;
const byPinThenTitle = (a, b) => Boolean(b.pinned) - Boolean(a.pinned) || a.title.localeCompare(b.title);

/**
 * @param {HTMLElement} root
 * @param {{signal: AbortSignal, params?: {id?: string}}} context
 */
export function mount(root, { signal, params }) {
  const list = h('div');
  const add = () => cardDialog(null, signal).then(refresh);
  const overview = h('div', { class: 'page' },
    h('header', { class: 'page-head' }, h('h1', 'Cards'), button('Add card', add, { icon: 'plus', kind: 'primary' })),
    list);
  /** @type {AbortController|null} Ends what shows the open card's secrets. */
  let opened = null;

  function close() {
    opened?.abort();
    opened = null;
    fill(root, overview);
  }

  async function open(id) {
    const card = await api.get(`/cards/${id}`);
    if (signal.aborted) return;
    opened?.abort();
    opened = new AbortController();
    whenWithdrawn(() => id, close, opened.signal);
    const edit = async () => await cardDialog(card, opened.signal) && open(id);
    const back = button('All cards', () => {
      close();
      list.querySelector(`[data-id="${id}"]`)?.focus();
    }, { icon: 'back', iconOnly: true, kind: 'quiet' });
    fill(root, h('div', { class: 'page' },
      h('header', { class: 'page-head' }, back, h('h1', card.title), button('Edit', edit, { icon: 'edit' }),
        button('Move to the trash', () => trashItem(id, 'card').then(close), { icon: 'trash', iconOnly: true })),
      cardDetails(card)));
    back.focus();
  }

  const tile = (card) => h('li',
    h('button', { type: 'button', 'data-id': card.id, onclick: () => open(card.id).catch(report) }, cardFace(card)));
  const refresh = live(list, signal, () => api.post('/search', { kind: 'card', limit: MOST }), ({ items }) =>
    (items.length > 0
      ? h('ul', { class: 'card-grid', 'aria-label': 'Cards' }, items.toSorted(byPinThenTitle).map(tile))
      : emptyState('card', 'No cards yet', 'Keep loyalty, ID and payment cards here, with their barcodes.',
        button('Add your first card', add))));

  on('change', refresh, signal);
  on('reveal', refresh, signal);
  signal.addEventListener('abort', () => opened?.abort());
  close();
  if (params?.id) open(params.id).catch(report);
}
