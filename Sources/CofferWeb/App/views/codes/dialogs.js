// Adding, editing and choosing codes.
import { api, toBase64 } from '../../core/api.js';
import { dialog } from '../../core/dialog.js';
import { button, field, h } from '../../core/dom.js';
import { filled, tagChanges, textInput, tickBox } from '../parts/controls.js';
import { trashItem } from '../parts/trash.js';
import { nameOf } from './tile.js';

async function importFile(file) {
  return api.post('/codes/import', { files: [{ name: file.name, data: await toBase64(file) }] });
}

/**
 * @param {AbortSignal} signal
 * @returns {Promise<void>}
 */
export function addCodeDialog(signal) {
  const [secret, issuer, account] = [textInput(), textInput(), textInput()];
  const picture = h('input', { type: 'file', accept: 'image/*' });

  async function send() {
    if (picture.files.length > 0) return importFile(picture.files[0]);
    const typed = filled(secret, 'Type the secret, or choose a picture of the QR code.').trim();
    if (/^otpauth(-migration)?:/i.test(typed)) return importFile(new File([typed], 'the address'));
    if (!account.value.trim()) filled(issuer, 'Say which service the code is for.');
    return api.post('/codes', { secret: typed, issuer: issuer.value.trim(), account: account.value.trim() });
  }

  async function run() {
    const { added, duplicates, skipped } = await send();
    if (added.length > 0) return;
    throw new Error(duplicates.length > 0 ? 'You have that code already.' : skipped[0]?.reason ?? 'No code was found.');
  }

  return dialog({
    title: 'Add a code',
    signal,
    body: [
      field('Secret', secret, 'The set-up key that the service shows, or an otpauth:// address.'),
      field('Service', issuer), field('Account', account), field('Or a picture of the QR code', picture),
    ],
    actions: [{ label: 'Add', kind: 'primary', run }],
  });
}

/**
 * @param {object} code
 * @param {AbortSignal} signal
 * @returns {Promise<void>}
 */
export function editCodeDialog(code, signal) {
  const [issuer, account, groups, note] = [code.issuer, code.account, code.groups.join(', '), code.note]
    .map((value) => textInput({ value: value ?? '' }));
  const pinned = tickBox('Pin to the top', code.pinned);
  const run = () => api.post(`/codes/${code.id}`, {
    issuer: issuer.value, account: account.value,
    // A note that is kept as a secret is not given out, so one that was not touched must not be cleared.
    note: note.value === (code.note ?? '') ? undefined : note.value,
    details: { ...tagChanges(code.groups, groups.value), favourite: pinned.input.checked },
  });
  return dialog({
    title: 'Edit the code',
    signal,
    body: [
      field('Service', issuer), field('Account', account), field('Groups', groups, 'With commas between.'),
      field('Note', note, 'It is searched, so keep secrets out of it.'), pinned.node,
    ],
    actions: [
      { label: 'Move to the trash', kind: 'danger', run: () => trashItem(code.id, 'code') },
      { label: 'Save', kind: 'primary', run },
    ],
  });
}

/**
 * @param {object[]} codes
 * @param {AbortSignal} signal
 * @returns {Promise<string[]|undefined>} The ids of those to show on a phone.
 */
export function chooseCodesDialog(codes, signal) {
  const boxes = codes.map((code) => tickBox(nameOf(code) + (code.issuer && code.account ? ` (${code.account})` : '')));
  function run() {
    const ids = codes.filter((code, position) => boxes[position].input.checked).map(({ id }) => id);
    if (ids.length === 0) throw new Error('Choose at least one code.');
    return ids;
  }
  const chooseAll = () => boxes.forEach(({ input }) => { input.checked = true; });
  return dialog({
    title: 'Show codes on a phone',
    signal,
    body: [
      h('p', { class: 'muted' }, 'The phone sees the current numbers of those that you choose, and never a secret.'),
      boxes.map(({ node }) => node), codes.length > 3 && h('div', button('Choose all', chooseAll)),
    ],
    actions: [{ label: 'Continue', kind: 'primary', run }],
  });
}
