import { idsOf } from '../browsing/kinds.js';
import { api } from '../core/api.js';
import { confirmDialog } from '../core/dialog.js';
import { counted } from '../core/format.js';
import { refreshState } from '../core/store.js';
import { toast } from '../core/toast.js';

/** Fires `changed` after each change or undo that is made here. */
export const changes = new EventTarget();

function announce() {
  changes.dispatchEvent(new Event('changed'));
  return refreshState();
}

/**
 * Says that something was changed, and has the views catch up.
 * @param {string} text
 * @param {() => Promise<any>} [undo]
 * @returns {true}
 */
export function changed(text, undo) {
  toast(text, { undo: undo && (() => undo().then(announce)) });
  announce();
  return true;
}

function inverse(item, details) {
  const { add_tags: added = [], remove_tags: removed = [], fields, reviewed, ...plain } = details;
  const before = Object.entries(plain).map(([key, value]) => [key, item[key] ?? (value === true ? false : '')]);
  return {
    ...Object.fromEntries(before),
    reviewed: reviewed === undefined ? undefined : !reviewed,
    remove_tags: added.filter((tag) => !item.tags.includes(tag)),
    add_tags: removed.filter((tag) => item.tags.includes(tag)),
    fields: fields && Object.fromEntries(Object.keys(fields).map((name) => [name, String(item.fields[name] ?? '')])),
  };
}

/**
 * Edits items. It can be undone unless one is withheld, since what that had before is not known.
 * @param {object[]} items
 * @param {object} details
 * @param {string} text What to say afterwards.
 * @returns {Promise<true>}
 */
export async function edit(items, details, text) {
  await api.post('/items/edit', { items: idsOf(items), details });
  if (items.some((item) => item.withheld)) return changed(text);
  const alike = Map.groupBy(items, (item) => JSON.stringify(inverse(item, details)));
  return changed(text, async () => {
    for (const [old, group] of alike) await api.post('/items/edit', { items: idsOf(group), details: JSON.parse(old) });
  });
}

/** @type {(items: object[]) => Promise<true>} */
export async function trash(items) {
  const body = { items: idsOf(items) };
  await api.post('/items/trash', body);
  return changed(`Moved ${counted(items.length, 'item')} to the trash.`, () => api.post('/items/restore', body));
}

/** @type {(items: object[]) => Promise<true>} */
export async function restore(items) {
  const body = { items: idsOf(items) };
  await api.post('/items/restore', body);
  return changed(`Restored ${counted(items.length, 'item')}.`, () => api.post('/items/trash', body));
}

/** @type {(count: number) => Promise<boolean>} */
export function confirmPurge(count) {
  const title = `Delete ${counted(count, 'item')} for ever?`;
  return confirmDialog({ title, text: 'This cannot be undone.', action: 'Delete for ever', danger: true });
}

/** @type {(items: object[]) => Promise<boolean>} */
export async function purge(items) {
  if (!(await confirmPurge(items.length))) return false;
  await api.post('/items/purge', { items: idsOf(items) });
  return changed(`Deleted ${counted(items.length, 'item')}.`);
}

/** @type {(items: object[], mark: 'protected'|'privileged'|'never-ai', on: boolean) => Promise<true>} */
export async function setMark(items, mark, on) {
  await api.post(on ? '/items/mark' : '/items/unmark', { items: idsOf(items), mark });
  const name = mark === 'never-ai' ? '“never send to AI”' : mark;
  return changed(`${on ? 'Marked' : 'Unmarked'} ${counted(items.length, 'item')} as ${name}.`);
}

/** @type {(items: object[], name: string, into: boolean) => Promise<true>} */
export async function setAlbum(items, name, into) {
  const [route, opposite] = into ? ['/albums/add', '/albums/remove'] : ['/albums/remove', '/albums/add'];
  const moved = items.filter((item) => (item.albums ?? []).includes(name) !== into);
  await api.post(route, { name, items: idsOf(items) });
  const undo = moved.length ? () => api.post(opposite, { name, items: idsOf(moved) }) : undefined;
  return changed(into ? 'Added to the album.' : 'Taken out of the album.', undo);
}
