import { h, newId } from '../core/dom.js';
import { report } from '../core/toast.js';
import { Layout } from './layout.js';

// Browsers cannot make an element much taller, so beyond this one pixel of scrolling moves further.
const tallest = 8e6;
const margin = 400;

/** A scrolling list box that has elements only for the items near the screen. */
export class VirtualGrid {
  #canvas;
  #shown = new Map();
  #headings = new Map();
  #content;
  #layout;
  #active = 0;
  #isSelected;

  /** @param {{label: string, isSelected: (item: object) => boolean, signal: AbortSignal}} options */
  constructor({ label, isSelected, signal }) {
    this.#isSelected = isSelected;
    const props = { role: 'listbox', 'aria-label': label, 'aria-multiselectable': true, tabindex: 0 };
    this.#canvas = h('div', { class: 'grid-canvas', role: 'presentation' });
    this.element = h('div', { class: 'grid', ...props, onscroll: () => this.draw() }, this.#canvas);
    const observer = new ResizeObserver(() => this.#measure());
    observer.observe(this.element);
    signal.addEventListener('abort', () => {
      observer.disconnect();
      this.#content = undefined;
      this.#dropTiles(() => true);
    });
  }

  /**
   * @param {object} content
   * @param {import('./paged-items.js').PagedItems} content.items
   * @param {import('./layout.js').Section[]} content.sections
   * @param {import('./layout.js').Shape & {tile: (item: object, signal: AbortSignal) => HTMLElement}} content.shape
   */
  show(content) {
    if (content.shape !== this.#content?.shape) this.#dropTiles(() => true);
    this.#content = content;
    this.#measure();
  }

  /** The position of the item that the keyboard is on. */
  get active() {
    return this.#active;
  }

  /** Puts the keyboard on an item, and scrolls to it if need be. */
  moveTo(index, { toTop = false } = {}) {
    if (!this.#layout?.count) return;
    this.#active = Math.max(0, Math.min(this.#layout.count - 1, index));
    const { top } = this.#layout.place(this.#active);
    const [above, below] = [top - 50, top + this.#layout.pitch - this.element.clientHeight];
    const now = this.element.scrollTop * this.#speed();
    this.element.scrollTop = (toTop ? above : Math.min(above, Math.max(below, now))) / this.#speed();
    this.draw();
  }

  /** @type {(key: string) => number|undefined} Where a key would take the keyboard. */
  destination(key) {
    if (!this.#layout?.count) return undefined;
    const screen = Math.max(1, Math.floor(this.element.clientHeight / this.#layout.pitch));
    const rows = { ArrowUp: -1, ArrowDown: 1, PageUp: -screen, PageDown: screen }[key];
    if (rows) return this.#layout.below(this.#active, rows);
    return { ArrowLeft: this.#active - 1, ArrowRight: this.#active + 1, Home: 0, End: Infinity }[key];
  }

  /** @type {(target: Element) => number|undefined} The position of the tile that holds an element. */
  indexOf(target) {
    const tile = target.closest('[data-item]');
    return tile ? Number(tile.ariaPosInSet) - 1 : undefined;
  }

  /** Brings the elements into line with the scroll position, the items and the selection. */
  draw() {
    const layout = this.#layout;
    if (!this.#content || !layout) return;
    const { scrollTop, clientHeight } = this.element;
    const top = scrollTop * this.#speed();
    const [from, to] = [top - margin, top + clientHeight + margin];
    const [first, last] = layout.count ? [layout.indexAt(from), layout.indexAt(to, layout.columns - 1)] : [0, -1];
    const kept = new Set();
    this.element.removeAttribute('aria-activedescendant');
    for (let index = first; index <= last; index++) kept.add(this.#drawTile(index, scrollTop - top));
    this.#dropTiles((key) => !kept.has(key));
    this.#drawHeadings(from, to, scrollTop - top);
    if (layout.count) this.#content.items.want(first, last, () => this.draw()).catch(report);
  }

  #drawTile(index, shift) {
    const { items, shape } = this.#content;
    const item = items.at(index);
    const key = item ? JSON.stringify(item) : index;
    if (!this.#shown.has(key)) {
      const stop = new AbortController();
      const element = item ? shape.tile(item, stop.signal) : h('div', { class: 'tile-awaited' });
      if (item) Object.assign(element, { id: newId(), role: 'option' }).dataset.item = item.id;
      this.#shown.set(key, { element, stop });
      this.#canvas.append(element);
    }
    const { element } = this.#shown.get(key);
    const { left, top } = this.#layout.place(index);
    const box = { left, top: top + shift, width: this.#layout.tileWidth, height: this.#layout.tileHeight };
    for (const [side, pixels] of Object.entries(box)) element.style[side] = `${pixels}px`;
    if (!item) return key;
    element.ariaPosInSet = index + 1;
    element.ariaSetSize = this.#layout.count;
    element.ariaSelected = String(this.#isSelected(item));
    element.classList.toggle('active', index === this.#active);
    if (index === this.#active) this.element.setAttribute('aria-activedescendant', element.id);
    return key;
  }

  #drawHeadings(from, to, shift) {
    for (const heading of this.#headings.values()) heading.remove();
    this.#headings.clear();
    for (const section of this.#layout.sections) {
      if (!section.title || section.top < from || section.top > to) continue;
      const heading = this.#canvas.appendChild(h('h2', { class: 'grid-heading' }, section.title));
      heading.style.top = `${section.top + shift}px`;
      this.#headings.set(section, heading);
    }
  }

  #dropTiles(unwanted) {
    for (const [key, { element, stop }] of this.#shown) {
      if (!unwanted(key)) continue;
      stop.abort();
      element.remove();
      this.#shown.delete(key);
    }
  }

  #measure() {
    const width = this.#canvas.clientWidth;
    if (!this.#content || !width) {
      this.#layout = undefined;
      return this.#dropTiles(() => true);
    }
    this.#layout = new Layout(this.#content.sections, this.#content.shape, width);
    this.#active = Math.max(0, Math.min(this.#active, this.#layout.count - 1));
    this.#canvas.style.height = `${Math.min(tallest, this.#layout.height)}px`;
    this.draw();
  }

  #speed() {
    const { clientHeight } = this.element;
    return Math.max(1, (this.#layout.height - clientHeight) / (tallest - clientHeight));
  }
}
