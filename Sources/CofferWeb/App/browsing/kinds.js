import { go } from '../core/router.js';

const icons = { document: 'document', photo: 'photo', video: 'video', note: 'note', code: 'code', card: 'card' };

/** @type {(item: object) => string} */
export const iconFor = (item) => (item.withheld ? 'lock' : item.kind === 'mail' ? 'mail' : icons[item.kind] ?? 'file');

/** @type {(item: object) => boolean} */
export const isPDF = (item) => item.media_type === 'application/pdf';

/** @type {(item: object) => boolean} An SVG is a program as much as a picture, and is never drawn. */
export const isPicture = (item) => /^image\/(?!svg)/.test(item.media_type ?? '');

/** @type {(item: object) => boolean} */
export const isVideo = (item) => /^video\//.test(item.media_type ?? '');

/** @type {(items: object[]) => string[]} */
export const idsOf = (items) => items.map(({ id }) => id);

/**
 * Goes to the view that shows an item.
 * @param {object} item
 * @param {string} [query] What to highlight in it.
 */
export function openItem({ id, kind, trashed, matching_pages: pages }, query) {
  const view = !trashed && { note: 'notes', card: 'cards', code: 'codes' }[kind];
  if (view) go(view, { id });
  else go('item', { id, query, pages });
}
