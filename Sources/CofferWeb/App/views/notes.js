// Notes: the list, and beside it the open one. A narrow screen shows one of the two.
import { api } from '../core/api.js';
import { button, emptyState, errorState, h, icon, loading } from '../core/dom.js';
import { formatDate } from '../core/format.js';
import { on } from '../core/store.js';
import { toast } from '../core/toast.js';
import { Draft } from './notes/draft.js';
import { noteEditor } from './notes/editor.js';
import { asTyped } from './parts/as-typed.js';
import { choice } from './parts/controls.js';
import { live } from './parts/live.js';

const PAGE = 200;
const changed = (note) => note.modified ?? note.added ?? '';
const byPinThenChange = (a, b) => Boolean(b.pinned) - Boolean(a.pinned) || changed(b).localeCompare(changed(a));

async function findNotes(words, isArchive, limit) {
  const query = `${isArchive ? 'is:archived ' : ''}${words}`.trim();
  const found = await api.post('/search', { kind: 'note', query, limit });
  const hasMore = found.total > found.items.length;
  if (words) return { notes: found.items, hasMore };
  const pinned = hasMore ? (await api.post('/search', { kind: 'note', query, favourites: true })).items : [];
  const notes = [...new Map([...pinned, ...found.items].map((note) => [note.id, note])).values()];
  return { notes: notes.filter((note) => Boolean(note.archived) === isArchive).sort(byPinThenChange), hasMore };
}

function noteRow(note, onclick) {
  const badge = (name, label) => h('span', { class: 'note-badge', role: 'img', 'aria-label': label }, icon(name));
  const summary = note.withheld ? 'Protected' : note.snippet || [formatDate(changed(note)), ...note.tags].join(' · ');
  return h('li', h('button', { type: 'button', class: 'note-row', 'data-id': note.id, onclick },
    h('span', h('strong', note.title), h('span', { class: 'muted' }, summary)),
    note.conflict && badge('warning', 'In conflict'), note.withheld && badge('lock', 'Locked'),
    note.ai && badge('spark', 'Has used AI'), note.pinned && badge('star', 'Pinned')));
}

/**
 * @param {HTMLElement} root
 * @param {{signal: AbortSignal, params?: {id?: string}}} context
 */
export function mount(root, { signal, params }) {
  const search = h('input', { type: 'search', placeholder: 'Search notes', 'aria-label': 'Search notes' });
  const shelf = choice([['current', 'Current'], ['archived', 'Archived']]);
  shelf.setAttribute('aria-label', 'Which notes');
  const list = h('div', { class: 'note-list' });
  const pane = h('section', { class: 'note-pane', 'aria-label': 'Note' });
  const view = h('div', { class: 'notes' },
    h('section', { class: 'note-shelf' },
      h('header', { class: 'page-head' }, h('h1', 'Notes'),
        button('New note', () => open(), { icon: 'plus', kind: 'primary' })),
      h('div', { class: 'note-filters' }, search, shelf), list),
    pane);
  let limit = PAGE;
  /** @type {{id?: string, draft?: Draft, ending: AbortController}|null} */
  let current = null;

  function markCurrent(place = list) {
    const id = current?.draft?.item?.id ?? current?.id;
    for (const row of place.querySelectorAll('.note-row')) row.setAttribute('aria-current', row.dataset.id === id);
    return place;
  }

  function close() {
    current?.ending.abort();
    current?.draft?.save().catch((error) => {
      toast(`A note is not saved yet, and Coffer will keep trying: ${error.message}`, { error: true });
    });
    current = null;
    view.classList.remove('has-note');
    pane.replaceChildren(emptyState('note', 'No note is open', 'Choose one from the list, or start a new one.'));
    markCurrent();
  }

  function withhold() {
    const { draft, ending } = current;
    ending.abort();
    current = { id: draft.item.id, ending };
    const text = draft.isDirty ? 'Open it again to save your last changes.' : 'Open it again to go on.';
    const notice = emptyState('lock', 'This note has locked again', text, h('div', { class: 'row' },
      button('All notes', close), button('Open it again', () => open(draft.item.id), { kind: 'primary' })));
    const hadFocus = pane.contains(document.activeElement);
    // Keys that were meant for the editor must reach neither a passphrase prompt nor the shortcuts.
    notice.tabIndex = -1;
    notice.addEventListener('keydown', (event) => {
      if (event.target === notice && event.key.length === 1) event.preventDefault();
    });
    pane.replaceChildren(notice);
    if (hadFocus) notice.focus();
  }

  async function open(id) {
    close();
    const opening = { id, ending: new AbortController() };
    current = opening;
    view.classList.add('has-note');
    pane.replaceChildren(loading());
    markCurrent();
    try {
      const waiting = id && Draft.waiting(id);
      const note = id && await api.get(`/notes/${id}`);
      if (current !== opening) return;
      opening.draft = waiting || new Draft(note);
      noteEditor(pane, opening.draft, { signal: opening.ending.signal, close, withhold });
    } catch (error) {
      if (current !== opening) return;
      if (error.cancelled) close();
      else pane.replaceChildren(errorState(error, () => open(id)), button('All notes', close, { kind: 'quiet' }));
    }
  }

  function renderList({ notes, hasMore, words, isArchive }) {
    if (notes.length === 0 && !hasMore) {
      if (words) return emptyState('search', 'No notes match', 'Try fewer or other words.');
      if (isArchive) return emptyState('note', 'Nothing is archived', 'Archive a note to keep it out of the list.');
      return emptyState('note', 'No notes yet', 'Choose “New note” to write one.');
    }
    const showMore = () => {
      limit += PAGE;
      return refresh();
    };
    return markCurrent(h('div', {},
      h('ul', { 'aria-label': 'Notes' }, ...notes.map((note) => noteRow(note, () => open(note.id)))),
      hasMore && button('Show more', showMore, { kind: 'quiet' })));
  }

  const refresh = live(list, signal, async () => {
    const [words, isArchive] = [asTyped(search.value), shelf.value === 'archived'];
    return { ...await findNotes(words, isArchive, limit), words, isArchive };
  }, renderList);

  search.addEventListener('input', refresh);
  shelf.addEventListener('change', refresh);
  on('change', refresh, signal);
  on('reveal', refresh, signal);
  signal.addEventListener('abort', close);
  root.replaceChildren(view);
  if (params?.id) open(params.id);
  else close();
}
