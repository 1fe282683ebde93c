import { api, loadPicture } from '../core/api.js';
import { button, errorState, fill, h, icon } from '../core/dom.js';
import { counted } from '../core/format.js';
import { report } from '../core/toast.js';
import { patternFor } from './stored-text.js';
import { textLayer } from './text-layer.js';

const zooms = [0.5, 0.75, 1, 1.5, 2, 3];
const tool = (label, name, run) => button(label, run, { icon: name, kind: 'quiet', iconOnly: true });

/** The pages of a PDF or a picture. Only those near the screen are drawn. */
export class PageViewer {
  #item;
  #query;
  #signal;
  #sheets;
  #scroller;
  #near = new Map();
  #hitPages;
  #zoom = 1;
  #seeking;
  // A scan's words take seconds, and must not use up the browser's few connections.
  #wordQueue = Promise.resolve();
  #position = h('span', { class: 'muted position' });
  #found = h('span', { class: 'muted found', role: 'status' });

  /**
   * @param {object} item With its `text`.
   * @param {{query?: string, pages?: number[], signal: AbortSignal}} options `pages` are those known to match.
   */
  constructor(item, { query, pages, signal }) {
    [this.#item, this.#signal] = [item, signal];
    this.#sheets = Array.from({ length: item.pages ?? 1 }, (_, index) =>
      h('div', { class: 'sheet', role: 'group', 'aria-label': `Page ${index + 1}` }),
    );
    const props = { class: 'sheets', tabindex: 0, role: 'region', 'aria-label': 'Pages' };
    this.#scroller = h('div', { ...props, onscroll: () => this.#showPosition() }, this.#sheets);
    this.element = h('div', { class: 'page-viewer' }, this.#toolbar(query), this.#scroller);
    const watch = (entries) => entries.forEach((entry) => this.#setNear(entry.target, entry.isIntersecting));
    const observer = new IntersectionObserver(watch, { root: this.#scroller, rootMargin: '600px' });
    for (const sheet of this.#sheets) observer.observe(sheet);
    signal.addEventListener('abort', () => observer.disconnect());
    this.#query = query;
    requestAnimationFrame(() => {
      this.#find(query, pages);
      this.#showPosition();
    });
  }

  #toolbar(query = '') {
    const onkeydown = ({ key, shiftKey }) => {
      if (key !== 'Enter') return;
      if (input.value === (this.#query ?? '')) this.#step(shiftKey ? -1 : 1);
      else this.#find(input.value);
    };
    const oninput = () => input.value || this.#find('');
    const label = 'Find in these pages';
    const props = { type: 'search', 'aria-label': label, placeholder: 'Find', value: query, onkeydown, oninput };
    const input = h('input', props);
    return h(
      'div',
      { class: 'viewer-bar' },
      h('div', { class: 'search-box' }, icon('search'), input),
      tool('Previous hit', 'back', () => this.#step(-1)),
      tool('Next hit', 'next', () => this.#step(1)),
      this.#found,
      this.#position,
      tool('Zoom out', 'minus', () => this.#zoomBy(-1)),
      tool('Zoom in', 'plus', () => this.#zoomBy(1)),
    );
  }

  #find(query, known) {
    const pattern = patternFor(query);
    const matching = () => this.#item.text.flatMap((text, index) => (pattern?.test(text) ? index + 1 : []));
    this.#hitPages = (known?.length ? known : matching()).filter((page) => this.#sheets[page - 1]);
    const count = this.#hitPages.length;
    this.#found.textContent = !pattern ? '' : count ? `On ${counted(count, 'page')}` : 'Not in the text';
    if (query !== this.#query) {
      this.#query = query;
      for (const [sheet, { signal }] of this.#near) this.#loadWords(sheet, signal);
    }
    if (count) this.#seek(this.#hitPages[0]);
  }

  #seek(page) {
    this.#seeking = this.#sheets[page - 1];
    this.#scroller.scrollTop = this.#seeking.offsetTop - 12;
    this.#point(this.#seeking.querySelector('mark'));
  }

  #point(mark) {
    if (!mark) return;
    this.#scroller.querySelector('mark.current')?.classList.remove('current');
    mark.classList.add('current');
    mark.scrollIntoView({ block: 'center', inline: 'nearest' });
  }

  #step(by) {
    if (!this.#hitPages.length) return;
    const marks = [...(this.#seeking?.querySelectorAll('mark') ?? [])];
    const next = marks[marks.findIndex((mark) => mark.matches('.current')) + by];
    const at = this.#hitPages.indexOf(this.#sheets.indexOf(this.#seeking) + 1);
    if (next) this.#point(next);
    else this.#seek(this.#hitPages.at((at + by) % this.#hitPages.length));
  }

  #zoomBy(by) {
    const fraction = this.#scroller.scrollTop / this.#scroller.scrollHeight;
    this.#zoom = zooms[zooms.indexOf(this.#zoom) + by] ?? this.#zoom;
    this.#scroller.style.setProperty('--zoom', this.#zoom);
    this.#scroller.scrollTop = fraction * this.#scroller.scrollHeight;
    for (const [sheet, { signal }] of this.#near) this.#loadPicture(sheet, signal);
  }

  #showPosition() {
    const middle = this.#scroller.scrollTop + this.#scroller.clientHeight / 2;
    const page = Math.max(0, this.#sheets.findLastIndex((sheet) => sheet.offsetTop <= middle)) + 1;
    this.element.dataset.page = page;
    this.#position.textContent = `${page} of ${this.#sheets.length}`;
  }

  async #setNear(sheet, isNear) {
    this.#near.get(sheet)?.abort();
    this.#near.delete(sheet);
    fill(sheet);
    if (!isNear) return;
    const stop = new AbortController();
    this.#near.set(sheet, stop);
    if (await this.#loadPicture(sheet, stop.signal)) this.#loadWords(sheet, stop.signal);
  }

  #path(sheet) {
    return `/items/${this.#item.id}/pages/${this.#sheets.indexOf(sheet) + 1}`;
  }

  async #loadPicture(sheet, near) {
    const signal = AbortSignal.any([near, this.#signal]);
    const image = h('img', { alt: '', draggable: false });
    const pixels = Math.max(sheet.offsetWidth, sheet.offsetHeight) * Math.max(1.5, devicePixelRatio);
    try {
      await loadPicture(image, this.#path(sheet), { side: Math.min(3000, Math.ceil(pixels / 200) * 200), signal });
      if (signal.aborted) return false;
      sheet.style.aspectRatio = `${image.naturalWidth} / ${image.naturalHeight}`;
      sheet.querySelector('img')?.remove();
      sheet.prepend(image);
      return true;
    } catch (error) {
      const text = this.#item.text[this.#sheets.indexOf(sheet)];
      const instead = text && h('pre', { class: 'text-sheet' }, text);
      if (!signal.aborted) fill(sheet, errorState(error, () => this.#setNear(sheet, true)), instead);
      return false;
    }
  }

  #loadWords(sheet, near) {
    const query = this.#query;
    const isStale = () => near.aborted || this.#signal.aborted || query !== this.#query;
    const load = async () => {
      if (isStale()) return;
      const page = await api.post(`${this.#path(sheet)}/words`, { query: query || undefined }, { ask: false });
      if (isStale()) return;
      sheet.querySelector('.text-layer')?.remove();
      sheet.append(textLayer(page));
      if (sheet === this.#seeking && this.#scroller.contains(sheet)) this.#point(sheet.querySelector('mark'));
    };
    this.#wordQueue = this.#wordQueue.then(load).catch((error) => isStale() || report(error));
  }
}
