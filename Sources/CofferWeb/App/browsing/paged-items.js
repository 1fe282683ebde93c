import { api } from '../core/api.js';

const pageSize = 60;

/** The results of one search, of which only those near the screen are held. */
export class PagedItems {
  total = 0;
  withheld = 0;
  #filter;
  #pages = new Map();
  #wanted = [0, 0];
  #generation = 0;
  #filling = false;

  /** @param {object} filter What `/api/search` takes. */
  constructor(filter) {
    this.#filter = filter;
  }

  /** @type {(index: number) => object|undefined} The item, if it is held. */
  at(index) {
    return this.#pages.get(Math.floor(index / pageSize))?.[index % pageSize];
  }

  /** @type {(offset: number, limit: number) => Promise<object[]>} Items that need not be held. */
  async slice(offset, limit) {
    return (await this.#search(offset, limit)).items;
  }

  /** Fetches what is held again, and swaps it in at once so that nothing flickers. */
  async reload() {
    const generation = ++this.#generation;
    const pages = new Map();
    let reply;
    for (const page of this.#wantedPages()) {
      reply = await this.#search(page * pageSize, pageSize);
      if (generation !== this.#generation) return;
      pages.set(page, reply.items);
    }
    [this.#pages, this.total, this.withheld] = [pages, reply.total, reply.withheld];
  }

  /** Drops all that is held about protected items, without waiting for the server. */
  forgetProtected() {
    const bare = ({ id, kind, title }) => ({ id, kind, title, withheld: true });
    for (const [page, items] of this.#pages) this.#pages.set(page, items.map((it) => (it.protected ? bare(it) : it)));
  }

  /**
   * Says which items are near the screen. Pages are fetched one at a time, so a long scroll skips most of them.
   * @param {number} first
   * @param {number} last
   * @param {() => void} arrived Called after each page.
   */
  async want(first, last, arrived) {
    this.#wanted = [first, last].map((index) => Math.floor(index / pageSize));
    const [low, high] = this.#wanted;
    for (const page of this.#pages.keys()) if (page < low - 2 || page > high + 2) this.#pages.delete(page);
    if (this.#filling) return;
    this.#filling = true;
    try {
      for (let page; (page = this.#wantedPages().find((each) => !this.#pages.has(each))) !== undefined; ) {
        const generation = this.#generation;
        const items = await this.slice(page * pageSize, pageSize);
        if (generation === this.#generation) this.#pages.set(page, items);
        arrived();
      }
    } finally {
      this.#filling = false;
    }
  }

  #wantedPages() {
    const [low, high] = this.#wanted;
    return Array.from({ length: high - low + 1 }, (_, step) => low + step);
  }

  #search(offset, limit) {
    return api.post('/search', { ...this.#filter, offset, limit });
  }
}
