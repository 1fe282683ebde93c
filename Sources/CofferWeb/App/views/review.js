import { edit, trash } from '../actions/changes.js';
import { splitTags, suggesting } from '../actions/inputs.js';
import { openItem } from '../browsing/kinds.js';
import { thumbnail } from '../browsing/tiles.js';
import { withheldNotice } from '../browsing/withheld.js';
import { api } from '../core/api.js';
import { button, emptyState, errorState, field, fill, h, loading } from '../core/dom.js';
import { counted } from '../core/format.js';
import { on } from '../core/store.js';
import { toast } from '../core/toast.js';
import { deliveryNotes } from '../viewer/delivery.js';

const atOnce = 20;

function filingForm(item) {
  const inputs = {
    title: h('input', { type: 'text', value: item.title }),
    type: suggesting('types', { value: item.type }),
    date: h('input', { type: 'date', value: item.date }),
    folder: suggesting('folders', { value: item.folder }),
    tags: suggesting('tags', { value: item.tags.join(', ') }),
  };
  const typed = (key) => (inputs[key].input ?? inputs[key]).value.trim();
  const fields = Object.entries(inputs).map(([key, input]) => {
    const automatic = item.automatic?.some((name) => name.startsWith(key));
    return field(key[0].toUpperCase() + key.slice(1), input, automatic ? 'Suggested' : undefined);
  });
  const details = () => {
    const altered = ['title', 'type', 'date', 'folder'].filter((key) => typed(key) !== (item[key] ?? ''));
    const tags = typed('tags') === item.tags.join(', ') ? item.tags : splitTags(typed('tags'));
    return {
      ...Object.fromEntries(altered.map((key) => [key, typed(key)])),
      add_tags: tags.filter((tag) => !item.tags.includes(tag)),
      remove_tags: item.tags.filter((tag) => !tags.includes(tag)),
    };
  };
  // A title that was chosen is replaced only if that is asked for.
  const { suggested_title: other = item.title } = item;
  const offer = button(`Use “${other}”`, () => (inputs.title.value = other), { kind: 'quiet' });
  if (other !== item.title) fields[0].append(offer);
  return { form: h('div', { class: 'review-fields' }, fields), details };
}

function card(item, signal) {
  const { form, details } = item.withheld
    ? { form: h('div', h('h2', item.title), h('p', { class: 'muted' }, 'Protected. Open it to see how it was filed.')) }
    : filingForm(item);
  const accepted = () => ({ ...details?.(), reviewed: true });
  const accept = button('Accept', () => edit([item], accepted(), 'Filed.'), { icon: 'check', kind: 'primary' });
  const buttons = h(
    'div',
    { class: 'row' },
    accept,
    button('Open', () => openItem(item)),
    button('Move to the trash', () => trash([item]), { icon: 'trash', kind: 'quiet', iconOnly: true }),
  );
  const props = {
    class: 'panel review-card',
    'aria-label': item.title,
    oninput: () => (entry.touched = true),
    onkeydown: (event) => event.key === 'Enter' && event.target.matches('input') && accept.click(),
  };
  const body = h('div', { class: 'stack' }, deliveryNotes(item), form, buttons);
  const element = h('article', props, thumbnail(item, signal), body);
  const entry = { item, element, accepted, touched: false };
  return entry;
}

/** @type {(root: HTMLElement, context: {signal: AbortSignal}) => Promise<void>} */
export function mount(root, { signal }) {
  let cards = new Map();
  let turn = 0;
  const list = h('div', { class: 'stack' });
  const notice = h('div', { class: 'stack' }, loading());
  const total = h('span', { class: 'muted total', role: 'status' });
  const acceptAll = async () => {
    const all = [...cards.values()].map(({ item, accepted }) => ({ items: [item.id], details: accepted() }));
    for (const body of all) await api.post('/items/edit', body);
    toast(`Filed ${counted(all.length, 'item')}.`);
    await load();
  };
  const everything = button('Accept all shown', acceptAll);
  everything.hidden = true;

  // A card that is being typed in stays as it is, unless its item has become withheld.
  const keptOrNew = (item) => {
    const old = cards.get(item.id);
    const same = old && (JSON.stringify(old.item) === JSON.stringify(item) || (old.touched && !item.withheld));
    return same ? old : card(item, signal);
  };
  const draw = (items) => {
    const hadFocus = list.contains(document.activeElement) || document.activeElement === document.body;
    cards = new Map(items.map((item) => [item.id, keptOrNew(item)]));
    const elements = [...cards.values()].map(({ element }) => element);
    for (const child of [...list.children]) if (!elements.includes(child)) child.remove();
    elements.forEach((element, at) => list.children[at] === element || list.insertBefore(element, list.children[at]));
    if (hadFocus && document.activeElement === document.body) {
      list.querySelector('button')?.focus({ preventScroll: true });
    }
  };
  const load = async () => {
    const mine = ++turn;
    try {
      const found = await api.post('/search', { review: true, limit: atOnce });
      if (mine !== turn) return;
      draw(found.items);
      total.textContent = counted(found.total, 'item');
      everything.hidden = found.items.length < 2;
      const none = emptyState('check', 'Nothing to review', 'New items wait here, with how Coffer would file them.');
      fill(notice, withheldNotice(found.withheld), !found.total && none);
    } catch (error) {
      draw([]);
      fill(notice, errorState(error, load));
    }
  };
  on('change', load, signal);
  on('reveal', load, signal);
  const head = h('header', { class: 'browser-head' }, h('h1', 'To review'), total, everything);
  fill(root, h('div', { class: 'page review' }, head, notice, list));
  return load();
}
