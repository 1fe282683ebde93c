// Sign-in codes.
import { api } from '../core/api.js';
import { button, emptyState, errorState, fill, h, loading } from '../core/dom.js';
import { on } from '../core/store.js';
import { receiveDialog } from '../dialogs/receive.js';
import { addCodeDialog, chooseCodesDialog, editCodeDialog } from './codes/dialogs.js';
import { importCodesDialog } from './codes/import.js';
import { codeTile, lockedTile, nameOf } from './codes/tile.js';

const TICK = 250;
const byPinThenName = (a, b) => b.pinned - a.pinned || nameOf(a).localeCompare(nameOf(b));
const fixedPart = ({ code, counter, seconds_left: left, ...rest }) => rest;

/**
 * @param {HTMLElement} root
 * @param {{signal: AbortSignal}} context
 */
export function mount(root, { signal }) {
  const search = h('input', { type: 'search', placeholder: 'Search codes', 'aria-label': 'Search codes' });
  const list = h('div', loading());
  const noMatch = emptyState('search', 'No codes match', 'Try part of the service’s name, or of the account.');
  let [codes, tiles, layout, latest, due] = [[], [], null, 0, Infinity];

  const add = () => addCodeDialog(signal).then(refresh);
  const importCodes = () => importCodesDialog(signal).then(refresh);
  const toPhone = button('Show on a phone', async () => {
    const chosen = await chooseCodesDialog(codes, signal);
    if (chosen) await receiveDialog({ codes: chosen });
  }, { icon: 'phone' });

  function filter() {
    const words = search.value.toLowerCase().split(/\s+/);
    for (const { node, text } of tiles) node.hidden = !words.every((word) => text.toLowerCase().includes(word));
    noMatch.hidden = tiles.some(({ node }) => !node.hidden);
  }

  function build(withheld) {
    const edit = (code) => editCodeDialog(code, signal).then(refresh);
    tiles = [
      ...codes.map((code) => codeTile(code, { edit, refresh })),
      ...withheld.map((item) => lockedTile(item, () => api.get(`/items/${item.id}`).then(refresh))),
    ];
    [search.hidden, toPhone.hidden] = [tiles.length === 0, codes.length === 0];
    fill(list, tiles.length > 0
      ? [h('ul', { class: 'code-grid', 'aria-label': 'Codes' }, tiles.map(({ node }) => node)), noMatch]
      : emptyState('code', 'No codes yet', 'Add one from a QR code or a secret, or bring them all from another app.',
        button('Import from another app', importCodes)));
    filter();
  }

  // The tiles are built again only if more than their numbers changed, so that the focus stays where it is.
  async function refresh() {
    const [turn, second] = [++latest, Math.floor(Date.now() / 1000)];
    due = Infinity;
    const answer = await api.get('/codes').catch((error) => ({ error }));
    if (signal.aborted || turn !== latest) return;
    if (answer.error) {
      [tiles, layout] = [[], null];
      fill(list, errorState(answer.error, refresh));
      return;
    }
    codes = answer.codes.sort(byPinThenName);
    const wanted = JSON.stringify([codes.map(fixedPart), answer.withheld]);
    if (wanted !== layout) build(answer.withheld);
    layout = wanted;
    codes.forEach((code, position) => {
      const ends = (second + (code.seconds_left ?? Infinity)) * 1000;
      tiles[position].update(code, ends);
      due = Math.min(due, ends);
    });
  }

  const timer = setInterval(() => {
    if (document.hidden) return;
    for (const tile of tiles) tile.tick?.();
    if (Date.now() >= due) refresh();
  }, TICK);
  signal.addEventListener('abort', () => clearInterval(timer));
  search.addEventListener('input', filter);
  search.hidden = toPhone.hidden = true;
  on('change', refresh, signal);
  on('reveal', refresh, signal);
  fill(root, h('div', { class: 'page codes' },
    h('header', { class: 'page-head' }, h('h1', 'Codes'), toPhone, button('Import', importCodes, { icon: 'upload' }),
      button('Add code', add, { icon: 'plus', kind: 'primary' })),
    search, list));
  refresh();
}
