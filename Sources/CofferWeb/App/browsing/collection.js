import { closeDialogs } from '../core/dialog.js';
import { errorState, fill, h, loading } from '../core/dom.js';
import { counted } from '../core/format.js';
import { on } from '../core/store.js';
import { report, toast } from '../core/toast.js';
import { PagedItems } from './paged-items.js';
import { selectionBar } from './selection-bar.js';
import { VirtualGrid } from './virtual-grid.js';

// Each selected item is held in the page.
const mostSelected = 10000;

/**
 * @typedef {object} Source
 * @property {object} filter What `/api/search` takes.
 * @property {object} shape One of `shapes`.
 * @property {() => HTMLElement} empty What to show if there are no items.
 * @property {(total: number) => Promise<import('./layout.js').Section[]>} [sections]
 */

/** A grid of items that follows the vault's changes, with a selection and what can be done to it. */
export class Collection {
  /** @type {PagedItems} */
  items;
  #selected = new Map();
  #anchor = 0;
  #source;
  #turn = 0;
  #options;
  #bar;
  #notice = h('div', { class: 'collection-notice' }, loading());

  /**
   * @param {object} options
   * @param {string} options.label
   * @param {(item: object, index: number) => void} options.open
   * @param {(items: object[]) => object[]} options.actions What can be done with a selection.
   * @param {(items: PagedItems) => void} [options.loaded]
   * @param {{scroll?: number, active?: number}} options.place Kept up to date, and returned to at first.
   * @param {AbortSignal} options.signal
   */
  constructor(options) {
    const { label, signal, actions } = (this.#options = options);
    this.grid = new VirtualGrid({ label, signal, isSelected: ({ id }) => this.#selected.has(id) });
    this.#bar = selectionBar({ actions, clear: () => this.clear(), selectAll: () => this.#selectAll() });
    this.element = h('div', { class: 'collection' }, this.#notice, this.grid.element, this.#bar.element);
    this.grid.element.addEventListener('click', (event) => this.#click(event));
    this.grid.element.addEventListener('keydown', (event) => this.#key(event));
    this.element.addEventListener('keydown', (event) => event.key === 'Escape' && this.clear());
    on('change', () => this.reload(), signal);
    on('reveal', (revealed) => this.#follow(revealed), signal);
  }

  /**
   * @param {Source} source
   * @returns {Promise<void>}
   */
  async show(source) {
    const { place } = this.#options;
    const { scroll = 0, active = 0 } = this.#source ? {} : place;
    this.#source = { ...source, items: new PagedItems(source.filter) };
    this.clear();
    await this.reload();
    this.grid.moveTo(active);
    this.grid.element.scrollTop = scroll;
  }

  /** @returns {Promise<void>} */
  async reload() {
    if (!this.#source) return;
    const turn = ++this.#turn;
    const { items, shape, empty, sections = (count) => [{ count }] } = this.#source;
    const isStale = () => turn !== this.#turn || this.#options.signal.aborted;
    try {
      await items.reload();
      const laidOut = await sections(items.total);
      if (isStale()) return;
      this.items = items;
      fill(this.#notice, !items.total && empty());
      this.grid.element.hidden = !items.total;
      this.grid.show({ items, shape, sections: laidOut });
      this.#options.loaded?.(items);
    } catch (error) {
      if (isStale()) return;
      this.grid.element.hidden = true;
      fill(this.#notice, errorState(error, () => this.reload()));
    }
  }

  /** Selects nothing. */
  clear() {
    const hadFocus = this.#bar.element.contains(document.activeElement);
    this.#selected.clear();
    this.#showSelection();
    if (hadFocus) this.grid.element.focus();
  }

  #follow(revealed) {
    if (!revealed) {
      this.items?.forgetProtected();
      if ([...this.#selected.values()].some((item) => item.protected && !item.withheld)) {
        this.#selected.clear();
        closeDialogs();
      }
      this.#showSelection();
    }
    this.reload();
  }

  #showSelection() {
    this.element.classList.toggle('selecting', this.#selected.size > 0);
    this.#bar.update([...this.#selected.values()]);
    this.grid.draw();
  }

  #toggle(index) {
    const item = this.items.at(index);
    if (item && !this.#selected.delete(item.id)) this.#selected.set(item.id, item);
    this.#anchor = index;
    this.#showSelection();
  }

  async #selectRange(from, to) {
    const [first, count] = [Math.min(from, to), Math.abs(to - from) + 1];
    const { items } = this;
    if (count > mostSelected) toast(`Only ${counted(mostSelected, 'item')} can be selected at once.`);
    const end = first + Math.min(count, mostSelected);
    for (let offset = first; offset < end; offset += 500) {
      const found = await items.slice(offset, Math.min(500, end - offset));
      if (items !== this.items) return;
      for (const item of found) this.#selected.set(item.id, item);
    }
    this.#showSelection();
  }

  #selectAll() {
    return this.#selectRange(0, this.items.total - 1);
  }

  #open(index) {
    const item = this.items.at(index);
    Object.assign(this.#options.place, { scroll: this.grid.element.scrollTop, active: index });
    if (item) this.#options.open(item, index);
  }

  #click(event) {
    const index = this.grid.indexOf(event.target);
    if (index === undefined) return;
    const selects = this.#selected.size || event.ctrlKey || event.shiftKey || event.target.closest('.tick');
    if (event.shiftKey && this.#selected.size) this.#selectRange(this.#anchor, index).catch(report);
    else if (selects) this.#toggle(index);
    else return this.#open(index);
    this.grid.moveTo(index);
  }

  #key(event) {
    const from = this.grid.active;
    const to = event.altKey ? undefined : this.grid.destination(event.key);
    if (to !== undefined) {
      this.grid.moveTo(to);
      if (event.shiftKey) this.#selectRange(from, this.grid.active).catch(report);
    } else if (event.key === 'Enter') this.#open(from);
    else if (event.key === ' ') this.#toggle(from);
    else if (event.key === 'Delete') this.#bar.pressDelete();
    else if (event.key === 'a' && (event.ctrlKey || event.metaKey)) this.#selectAll().catch(report);
    else return;
    event.preventDefault();
  }
}
