import { idsOf } from '../browsing/kinds.js';
import { api } from '../core/api.js';
import { dialog } from '../core/dialog.js';
import { field, h } from '../core/dom.js';
import { counted } from '../core/format.js';
import { settings } from '../core/store.js';
import { toast } from '../core/toast.js';
import { changed } from './changes.js';
import { choice, required } from './inputs.js';

const pathHint = 'On this computer. It begins with / or ~/.';

/** @type {(text: string) => HTMLElement} */
export const note = (text) => h('p', { class: 'muted' }, text);

/** @returns {{node: HTMLElement, read: () => string}} Asks what metadata to strip. */
export function stripField() {
  const levels = [['none', 'Nothing'], ['location', 'The location'], ['all', 'All metadata']];
  const select = choice(levels, { value: settings['export.strip'] });
  return { node: field('Take out of pictures and videos', select), read: () => select.value };
}

/** @type {(what: string, entries?: any) => void} Shows the first few of a report's entries, until dismissed. */
export function warnOf(what, entries) {
  const all = [entries ?? []].flat().filter(Boolean);
  if (!all.length) return;
  const reasons = all.slice(0, 3).map((entry) => (entry.reason ? `${entry.source}: ${entry.reason}` : entry));
  toast(`${what} ${reasons.join('; ')}${all.length > 3 ? `; and ${all.length - 3} more` : ''}`, { stay: true });
}

/**
 * Saves a file through the browser, as `export` would write it.
 * @param {object} item
 * @param {number} [attachment] Its position.
 * @returns {Promise<true>}
 */
export async function download(item, attachment) {
  const { url, name, not_cleaned: notCleaned } = await api.post(`/items/${item.id}/export`, { attachment });
  h('a', { href: url, download: name }).click();
  warnOf('Metadata may remain.', notCleaned);
  return true;
}

/** @type {(items: object[]) => Promise<any>} */
export function exportDialog(items) {
  const to = h('input', { type: 'text', value: '~/Coffer export' });
  const strip = stripField();
  const run = async () => {
    const body = { items: idsOf(items), to: required(to, 'Type a folder.'), strip: strip.read() };
    const result = await api.post('/export', body);
    const left = result.left_out ? ` Left out: ${counted(result.left_out, 'code or card', 'codes and cards')}.` : '';
    toast(`Exported ${counted(result.exported, 'item')}.${left}`);
    warnOf('Not exported.', result.skipped);
    warnOf('Metadata may remain.', result.not_cleaned);
    return true;
  };
  return dialog({
    title: `Export ${counted(items.length, 'item')}`,
    body: [
      note('The copies are not encrypted.'),
      field('Folder', to, pathHint),
      strip.node,
    ],
    actions: [{ label: 'Export', kind: 'primary', run }],
  });
}

/** @type {(items: object[]) => Promise<any>} */
export function shareDialog(items) {
  const to = h('input', { type: 'text', value: '~/shared.age' });
  const [password, again] = [h('input', { type: 'password' }), h('input', { type: 'password' })];
  const run = async () => {
    if (password.value !== again.value) throw new Error('The two passwords differ.');
    const body = { items: idsOf(items), to: required(to, 'Type a file.'), password: password.value };
    const result = await api.post('/share', body);
    toast(`Put ${counted(result.shared, 'item')} in ${body.to}.`);
    warnOf('Metadata may remain.', result.not_cleaned);
    return true;
  };
  return dialog({
    title: `Share ${counted(items.length, 'item')}`,
    body: [
      note('This makes one encrypted file, which Coffer or age opens. Send its password another way.'),
      field('File', to, pathHint),
      field('Password', password, '10 characters or more.'),
      field('Password again', again),
    ],
    actions: [{ label: 'Share', kind: 'primary', run }],
  });
}

/** @type {(items: object[]) => Promise<any>} */
export function spaceDialog(items) {
  const input = h('input', { type: 'password' });
  const run = async () => {
    const body = { items: idsOf(items), passphrase: required(input, 'Type the other space’s passphrase.') };
    const { moved, unfinished } = await api.post('/items/move', body);
    if (unfinished) toast(`Sealed traces are still on the disk: ${unfinished}`, { stay: true });
    return changed(`Moved ${counted(moved, 'item')}.`);
  };
  return dialog({
    title: `Move ${counted(items.length, 'item')} to another space`,
    body: [note('They leave this space. A wrong passphrase spends a try.'), field('That space’s passphrase', input)],
    actions: [{ label: 'Move', kind: 'primary', run }],
  });
}
