import { isPDF, isPicture } from '../browsing/kinds.js';
import { assistantActions } from './assistant.js';
import { edit, purge, restore, setMark, trash } from './changes.js';
import { albumDialog, folderDialog, tagDialog } from './filing.js';
import { linkDialog } from './links.js';
import { download, exportDialog, shareDialog, spaceDialog } from './ways-out.js';

const action = (label, icon, run, prominent) => ({ label, icon, run, prominent });
const isMedia = (item) => ['photo', 'video'].includes(item.kind) || isPicture(item);

// The tools are loaded when they are first used.
const merge = async (items) => (await import('../tools/pdf.js')).mergeDialog(items);
const scan = async (items) => (await import('../tools/scan.js')).scanDialog(items);

/** @type {(items: object[]) => import('../browsing/selection-bar.js').ItemAction} */
export function favouriteAction(items) {
  const favourite = !items.every((item) => item.favourite);
  const run = () => edit(items, { favourite }, favourite ? 'Added to favourites.' : 'Taken out of favourites.');
  return action(favourite ? 'Add to favourites' : 'Take out of favourites', 'star', run);
}

/**
 * What can be done with one item or several, other than filing them.
 * @param {object[]} items
 * @returns {(import('../browsing/selection-bar.js').ItemAction|false)[]}
 */
export function sharedActions(items) {
  const all = (test) => items.every((item) => item.withheld || test(item));
  const marked = (mark) => items.every((item) => item.marks?.includes(mark));
  const mark = (name, on, off, icon) =>
    action(marked(name) ? off : on, icon, () => setMark(items, name, !marked(name)));
  return [
    items.every(isMedia) && action('Add to an album', 'photo', () => albumDialog(items)),
    items.length > 1 && all(isPDF) && action('Merge into one PDF', 'document', () => merge(items)),
    items.every(isPicture) && action('Make a scan', 'camera', () => scan(items)),
    mark('protected', 'Protect', 'Stop protecting', 'shield'),
    mark('privileged', 'Mark as privileged', 'Unmark as privileged', 'key'),
    mark('never-ai', 'Never send to AI', 'Allow sending to AI', 'barred'),
    action('Export to a folder', 'download', () => exportDialog(items)),
    action('Share', 'mail', () => shareDialog(items)),
    action('Share a link', 'link', () => linkDialog(items)),
    action('Move to another space', 'next', () => spaceDialog(items)),
  ];
}

/** @type {typeof sharedActions} */
export function selectionActions(items) {
  return [
    action('Tag', 'tag', () => tagDialog(items), true),
    action('Move', 'folder', () => folderDialog(items), true),
    action('Trash', 'trash', () => trash(items), true),
    items.length === 1 && action('Download', 'download', () => download(items[0])),
    favouriteAction(items),
    ...assistantActions(items),
    ...sharedActions(items),
  ];
}

/** @type {typeof sharedActions} */
export function trashActions(items) {
  return [
    action('Restore', 'restore', () => restore(items), true),
    action('Delete for ever', 'trash', () => purge(items), true),
  ];
}
