// A note that is being edited, and the saving of it. A draft outlives its editor until it has been stored.
import { api } from '../../core/api.js';
import { hasEnded } from '../../core/locking.js';
import { beforeLock } from '../../core/store.js';

const PAUSE = 1000;
const LONGEST_WAIT = 8000;
const RETRY = 5000;

/** @type {Set<Draft>} */
const unsaved = new Set();

const saveAll = () => Promise.allSettled([...unsaved].map((draft) => draft.save({ ask: false })));

beforeLock(saveAll);
// A lock from outside gives no warning, but the window loses focus first.
window.addEventListener('blur', saveAll);
document.addEventListener('visibilitychange', saveAll);
window.addEventListener('beforeunload', (event) => {
  if (unsaved.size === 0 || hasEnded()) return;
  saveAll();
  event.preventDefault();
});

function firstLine(text) {
  const line = text.trimStart().split('\n', 1)[0].replace(/^(#+|[-*+]( \[[ xX]\])?)\s+/, '');
  return [...line.slice(0, 200)].slice(0, 60).join('').trim() || 'Untitled';
}

export class Draft {
  /** Called when `item`, `problem` or `isDirty` may have changed. */
  onStatus = () => {};
  /** @type {Error|null} Why the last save failed. */
  problem = null;
  #stored;
  #queue = Promise.resolve();
  #timer = 0;
  #due = Infinity;

  /** @param {{item: object, text: string, version: string}} [note] Without one, the first save makes the note. */
  constructor(note) {
    this.adopt(note ?? { item: null, text: '', version: '' });
  }

  /** @returns {Draft|undefined} The draft of this note that is still to be stored. */
  static waiting(id) {
    return [...unsaved].find((draft) => draft.item?.id === id);
  }

  get isDirty() {
    return this.text !== this.#stored.text || this.title !== this.#stored.title;
  }

  /** Starts again from what the vault has. */
  adopt({ item, text, version }) {
    Object.assign(this, { item, text, version, title: item?.title ?? '' });
    this.#stored = { text, title: this.title };
  }

  /** @param {{text?: string, title?: string}} changes */
  edit(changes) {
    Object.assign(this, changes);
    this.saveSoon();
  }

  /** Saves after a pause in the typing, or before long if there is none. */
  saveSoon() {
    unsaved.add(this);
    this.#due = Math.min(this.#due, performance.now() + LONGEST_WAIT);
    this.#saveIn(Math.min(PAUSE, this.#due - performance.now()));
    this.onStatus();
  }

  /** Stores what has been typed, after any save that is under way, since each needs the version of the last. */
  save(options) {
    const saving = this.#queue.then(() => this.#store(options));
    this.#queue = saving.catch(() => {});
    return saving;
  }

  #saveIn(delay) {
    clearTimeout(this.#timer);
    // A failure is kept in `problem`, and tried again.
    this.#timer = setTimeout(() => this.save({ ask: false }).catch(() => {}), delay);
  }

  async #store(options) {
    this.#due = Infinity;
    try {
      if (this.isDirty) await this.#send(options);
      this.problem = null;
      if (!this.isDirty) unsaved.delete(this);
    } catch (error) {
      this.problem = error;
      this.#saveIn(RETRY);
      throw error;
    } finally {
      this.onStatus();
    }
  }

  async #send(options) {
    const { text, title } = this;
    const details = { title: title.trim() || firstLine(text) };
    if (!this.item || text !== this.#stored.text) {
      const note = this.item
        ? await api.post(`/notes/${this.item.id}`, { text, version: this.version }, options)
        : await api.post('/notes', { text, details }, options);
      Object.assign(this, { item: note.item, version: note.version });
      this.#stored.text = text;
    }
    if ((title !== this.#stored.title || !title.trim()) && details.title !== this.item.title) {
      [this.item] = await api.post('/items/edit', { items: [this.item.id], details }, options);
    }
    this.#stored.title = title;
  }
}
