import { loadPicture } from '../core/api.js';
import { h, icon } from '../core/dom.js';
import { formatDate, formatDuration, formatSize } from '../core/format.js';
import { iconFor } from './kinds.js';

/**
 * An item's thumbnail, or its icon where it has none.
 * @param {object} item
 * @param {AbortSignal} signal
 * @returns {HTMLElement}
 */
export function thumbnail(item, signal) {
  const extension = !item.has_thumbnail && /\.(\w{1,5})$/.exec(item.name ?? '')?.[1];
  const element = h('div', { class: 'thumb', 'data-kind': item.kind, 'aria-hidden': true }, icon(iconFor(item)));
  if (extension) element.append(h('small', extension));
  if (item.has_thumbnail) {
    const image = h('img', { alt: '', draggable: false });
    const keepIcon = () => {};
    loadPicture(image, `/items/${item.id}/thumbnail`, { signal }).then(() => element.replaceChildren(image), keepIcon);
  }
  return element;
}

function badges(item) {
  const badge = (name, label) => h('span', { role: 'img', 'aria-label': label, title: label }, icon(name));
  return h(
    'div',
    { class: 'badges' },
    item.kind === 'video' && h('span', icon('video'), item.duration ? formatDuration(item.duration) : ''),
    item.favourite && badge('star', 'Favourite'),
    item.protected && !item.withheld && badge('unlock', 'Protected'),
    item.delivery?.verified === true && badge('verified', 'Verified sender'),
    item.delivery?.verified === false && badge('question', 'Unverified sender'),
    item.ai && badge('spark', 'Has used AI'),
    item.conflict && badge('warning', 'In conflict'),
  );
}

const tick = () => h('span', { class: 'tick', 'aria-hidden': true }, icon('check'));
const title = (item) => h('div', { class: 'tile-title clipped' }, item.title);
const day = (item) => formatDate(item.date ?? item.taken ?? item.added);
const chips = (item) => (item.tags ?? []).slice(0, 4).map((tag) => h('span', { class: 'chip' }, tag));

function summary(item, ...parts) {
  const text = item.withheld ? 'Protected' : parts.filter(Boolean).join(' · ');
  return h('div', { class: 'tile-line muted clipped' }, text);
}

function snippet({ snippet_parts: parts, matching_pages: pages, pages: count }) {
  if (!parts?.some(({ text }) => text)) return null;
  const page = count > 1 && pages?.length > 0 && `Page ${pages[0]}: `;
  const words = parts.map(({ text, match }) => (match ? h('mark', text) : text));
  return h('div', { class: 'tile-line snippet muted' }, page, words);
}

function card(item, signal) {
  const text = h('div', { class: 'tile-text' }, title(item), summary(item, day(item), item.type));
  const tags = h('div', { class: 'tile-tags' }, chips(item));
  return h('div', { class: 'tile tile-card' }, thumbnail(item, signal), text, tags, badges(item), tick());
}

function row(item, signal) {
  const place = summary(item, item.type ?? item.kind, item.folder, item.correspondent);
  const facts = !item.withheld && [h('div', day(item)), h('div', item.name ? formatSize(item.size) : '')];
  return h(
    'div',
    { class: 'tile tile-row' },
    tick(),
    thumbnail(item, signal),
    h('div', { class: 'tile-text' }, title(item), snippet(item) ?? place),
    badges(item),
    h('div', { class: 'tile-tags' }, chips(item)),
    h('div', { class: 'tile-facts muted' }, facts),
  );
}

function square(item, signal) {
  const props = { class: 'tile tile-square', 'aria-label': [item.title, day(item)].filter(Boolean).join(', ') };
  return h('div', props, thumbnail(item, signal), badges(item), tick());
}

const narrow = matchMedia('(max-width: 760px)');

/** The ways in which a grid can lay its items out. */
export const shapes = {
  grid: {
    tile: card,
    gap: 14,
    height: (width) => width * 0.95 + 58,
    get minWidth() {
      return narrow.matches ? 140 : 176;
    },
  },
  list: { tile: row, gap: 6, height: () => (narrow.matches ? 76 : 64), minWidth: Infinity },
  squares: {
    tile: square,
    gap: 4,
    height: (width) => width,
    get minWidth() {
      return narrow.matches ? 100 : 160;
    },
  },
};
