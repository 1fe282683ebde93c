// Modes, marks, the passphrase and the device key.
import { api } from '../../core/api.js';
import { dialog } from '../../core/dialog.js';
import { button, field, h, newId } from '../../core/dom.js';
import { facets, on, refreshState, state } from '../../core/store.js';
import { report, toast } from '../../core/toast.js';
import { cautions, choice, filled, textInput } from '../parts/controls.js';
import { live } from '../parts/live.js';
import { currentPassphrase, newPassphrase } from '../parts/passphrase.js';
import { hidingGroup } from './hiding.js';
import { group, row, settingRow } from './rows.js';

const MODES = [
  ['home', 'Home', 'Only marks protect.'],
  ['away', 'Away', 'Every export, share and backup asks for the passphrase.'],
  ['travel', 'Travel', 'Exports, shares, backups, pairing and the recovery sheet are refused.'],
  ['maximum', 'Maximum', 'As Travel, and thumbnails, previews and snippets are hidden.'],
];
const MARKS = [
  ['protected', 'Protected'], ['password', 'Own password'], ['privileged', 'Privileged'],
  ['never-ai', 'Never send to AI'],
];
const KEY_PLACES = [['file', 'File beside the vault'], ['keyring', 'Desktop keyring'], ['tpm', 'TPM chip']];
const minutes = (...counts) => counts.map((count) => [`${count}m`, count === 1 ? '1 minute' : `${count} minutes`]);

const LOCKING = [
  {
    name: 'lock.idle', label: 'Lock when idle for', text: 'To lock at once, press Escape three times.',
    options: [...minutes(1, 5, 15, 30), ['1h', '1 hour'], ['4h', '4 hours']],
  },
  {
    name: 'protect.time', label: 'Protected items stay open for', text: 'Then they need the passphrase again.',
    options: minutes(1, 5, 15),
  },
  { name: 'protect.types', label: 'Protected types', text: 'With commas between, or none.' },
];

function modeGroup(signal) {
  const cards = MODES.map(([value, label, text]) => h('button', {
    type: 'button', class: 'settings-mode', 'data-mode': value,
    onclick: () => api.post('/settings', { name: 'device.mode', value }).then(() => refreshState(), report),
  }, h('strong', label), h('span', { class: 'muted' }, text)));
  const show = () => cards.forEach((card) => card.setAttribute('aria-pressed', card.dataset.mode === state.mode));
  on('change', show, signal);
  show();
  return group('Mode', h('div', { class: 'settings-modes' }, cards));
}

function markDialog() {
  const known = h('datalist', { id: newId() }, facets.folders.map(({ name }) => h('option', { value: name })));
  const [folder, mark] = [textInput({ list: known.id }), choice(MARKS)];
  const password = newPassphrase('The folder’s password', 'It takes the place of the passphrase for what is in it.');
  password.node.hidden = true;
  mark.addEventListener('change', () => { password.node.hidden = mark.value !== 'password'; });
  const run = () => api.post('/folders/mark', {
    folder: filled(folder, 'Name the folder.').trim(), mark: mark.value,
    password: mark.value === 'password' ? password.read() : undefined,
  });
  const meaning = 'Protected items ask for the passphrase. Privileged ones are never shared, and exports are stamped.';
  return dialog({
    title: 'Mark a folder',
    body: [field('Folder', folder), known, field('Mark', mark, meaning), password.node],
    actions: [{ label: 'Mark', kind: 'primary', run }],
  });
}

// Null while the list needs the passphrase, for which merely opening the section should not ask.
const markedFolders = () => api.get('/folders/marks', {}, { ask: false }).catch((error) => {
  if (!error.need) throw error;
  return null;
});

function markGroup(signal) {
  const list = h('div');
  const markRow = (folder, name) => row(folder, new Map(MARKS).get(name) ?? name,
    button('Unmark', () => api.post('/folders/unmark', { folder, mark: name }).then(refresh)));
  const mark = button('Mark a folder', () => markDialog().then(refresh), { icon: 'plus' });
  const refresh = live(list, signal, markedFolders, (folders) => h('div',
    folders?.map(({ folder, marks }) => marks.map((each) => markRow(folder, each))),
    folders
      ? row(folders.length > 0 ? 'Another folder' : 'No folder is marked', 'A mark covers all that is in it.', mark)
      : row('The list needs your passphrase', 'A mark covers all that is in a folder.',
        button('Show the list', () => api.get('/folders/marks').then(refresh), { icon: 'eye' }), mark)));
  on('reveal', refresh, signal);
  return group('Marked folders', list);
}

function passphraseDialog() {
  const [current, next] = [currentPassphrase(), newPassphrase()];
  async function run() {
    await api.post('/passphrase', { passphrase: current.read(), new: next.read() });
    toast('The passphrase is changed.');
  }
  return dialog({
    title: 'Change the passphrase',
    body: [current.node, next.node],
    actions: [{ label: 'Change', kind: 'primary', run }],
  });
}

function deviceKeyDialog(current) {
  const place = choice(KEY_PLACES, current);
  return dialog({
    title: 'Move the device key',
    body: [field('Keep it in', place), cautions(
      'In a file, a copy of the disk can be used to test passphrases. In the TPM, a copy made afterwards cannot.',
      'It moves for all spaces. If the TPM is cleared or the keyring lost, each needs its twelve words.')],
    actions: [{ label: 'Move', kind: 'primary', run: () => api.post('/device-key', { place: place.value }) }],
  });
}

function keyGroup(signal) {
  const deviceKey = h('div');
  const refresh = live(deviceKey, signal, async () => (await api.get('/status')).device_key, (place) =>
    row(['Device key', h('span', { class: 'chip' }, new Map(KEY_PLACES).get(place) ?? place)],
      'Every passphrase needs this secret too.', button('Move the key', () => deviceKeyDialog(place).then(refresh))));
  return group('Keys',
    row('Passphrase', 'It opens this space on this device.', button('Change the passphrase', passphraseDialog)),
    deviceKey);
}

/**
 * @param {AbortSignal} signal
 * @returns {HTMLElement[]}
 */
export function protectionSection(signal) {
  return [
    modeGroup(signal), group('Locking', LOCKING.map((setting) => settingRow(signal, setting))), markGroup(signal),
    keyGroup(signal), hidingGroup(),
  ];
}
