import { dialog } from '../core/dialog.js';
import { field, h } from '../core/dom.js';
import { counted } from '../core/format.js';
import { edit, setAlbum } from './changes.js';
import { askName, splitTags, suggesting } from './inputs.js';

/** @type {(items: object[]) => Promise<any>} */
export function tagDialog(items) {
  const added = suggesting('tags');
  const present = [...new Set(items.flatMap((item) => item.tags ?? []))].sort();
  const boxes = present.map((tag) => [tag, h('input', { type: 'checkbox', checked: true })]);
  const run = () => {
    const removed = boxes.filter(([, box]) => !box.checked).map(([tag]) => tag);
    return edit(items, { add_tags: splitTags(added.input.value), remove_tags: removed }, 'Tags changed.');
  };
  return dialog({
    title: `Tag ${counted(items.length, 'item')}`,
    body: [
      field('Add tags', added, 'Put commas between several.'),
      boxes.length > 0 && h('p', { class: 'muted' }, 'Untick a tag to take it away.'),
      boxes.map(([tag, box]) => field(tag, box)),
    ],
    actions: [{ label: 'Save', kind: 'primary', run }],
  });
}

/** @type {(items: object[]) => Promise<any>} */
export function folderDialog(items) {
  const folder = suggesting('folders');
  const run = () => edit(items, { folder: folder.input.value.trim() }, `Moved ${counted(items.length, 'item')}.`);
  return dialog({
    title: `Move ${counted(items.length, 'item')}`,
    body: field('Folder', folder, 'Such as Home/Boiler. Leave it empty for no folder.'),
    actions: [{ label: 'Move', kind: 'primary', run }],
  });
}

/** @type {(items: object[]) => Promise<any>} */
export function albumDialog(items) {
  const hint = 'Choose one, or type a new name.';
  const question = { title: 'Add to an album', label: 'Album', action: 'Add', facet: 'albums', hint };
  return askName(question, (name) => setAlbum(items, name, true));
}
