// The places that hold copies of the space, and the devices that share it.
import { api } from '../../core/api.js';
import { confirmDialog, dialog } from '../../core/dialog.js';
import { button, field, h, icon } from '../../core/dom.js';
import { counted, formatTime } from '../../core/format.js';
import { go } from '../../core/router.js';
import { on, refreshState, reloadStatus } from '../../core/store.js';
import { toast } from '../../core/toast.js';
import { cautions, filled, textInput } from '../parts/controls.js';
import { live } from '../parts/live.js';
import { backupBox, placeFields } from '../parts/place.js';
import { pairDialog, rotateDialog } from './devices.js';
import { chip, group, row, settingRow } from './rows.js';

const THIS_DEVICE = [
  { name: 'device.name', label: 'Name', text: 'What your other devices call this one.' },
  { name: 'device.auto-sync', label: 'Sync by itself', text: 'After each change, while unlocked.', isSwitch: true },
  { name: 'device.size-cap', label: 'Keep at most', text: 'Such as 20GB, or none. The rest is fetched when opened.' },
];

const warning = (text, action) => h('div', { class: 'banner warning' }, icon('warning'), h('span', text), action);

async function syncNow() {
  const { sent, received, mail, failed, warnings } = await api.post('/sync');
  await refreshState();
  const troubles = [...failed.map(({ source, reason }) => `${source}: ${reason}`), ...warnings];
  if (troubles.length > 0) await dialog({ title: 'The sync had trouble', body: cautions(...troubles) });
  else if (mail > 0) toast(`Synced, and filed ${counted(mail, 'message')}.`);
  else toast(sent + received > 0 ? 'Synced.' : 'Everything is up to date.');
}

async function addPlace() {
  const hint = 'A folder such as ~/Dropbox/Coffer, or an S3, WebDAV or relay address.';
  const [name, place] = [textInput(), placeFields('Location', hint, { isNew: true })];
  const backup = backupBox();
  async function run() {
    filled(name, 'Give the place a name, such as “usb”.');
    filled(place.input, 'Say where it is.');
    return api.post('/remotes', { name: name.value.trim(), backup: backup.input.checked, ...place.read() });
  }
  const added = await dialog({
    title: 'Add a place',
    body: [h('p', { class: 'muted' }, 'It gets only sealed data.'), field('Name', name), place.node, backup.node],
    actions: [{ label: 'Add', kind: 'primary', run }],
  });
  if (added) await syncNow();
}

async function removePlace({ name }) {
  const text = 'This device stops syncing with it. What is stored there stays.';
  if (await confirmDialog({ title: `Remove “${name}”?`, text, action: 'Remove', danger: true })) {
    await api.post('/remotes/remove', { name });
  }
}

function banners(status) {
  return [
    status.must_join_again && warning('Another device has changed the key. Run “coffer device join” on this one.'),
    status.conflicts > 0 && warning(`${counted(status.conflicts, 'item')} changed in two places at once.`,
      button('Compare', () => go('conflicts'))),
    status.backup_stale && warning('The last backup is over a week old.'),
    status.one_copy > 0 && warning(`There is only one copy of ${counted(status.one_copy, 'item')}.`),
  ];
}

function placeRow(remote, act) {
  const synced = remote.last_sync ? `Synced ${formatTime(remote.last_sync)}` : 'Not synced yet';
  return row([remote.name, remote.relay && chip('Relay'), remote.backup && chip('Backup')], [
    h('div', remote.location), h('div', synced, remote.waiting > 0 && `, with ${remote.waiting} still to send`),
    remote.problem && h('div', { class: 'settings-problem' }, remote.problem),
  ], act(`Remove ${remote.name}`, () => removePlace(remote), { icon: 'trash', iconOnly: true, kind: 'quiet' }));
}

function deviceRow(device, act) {
  return row([device.name, device.this && chip('This device'), device.must_join_again && chip('Must join again')],
    device.last_write ? `Last wrote ${formatTime(device.last_write)}` : 'Has written nothing yet',
    !device.this && !device.must_join_again && act('Shut out', () => rotateDialog(device), { kind: 'danger' }));
}

/**
 * @param {AbortSignal} signal
 * @returns {HTMLElement[]}
 */
export function syncSection(signal) {
  const overview = h('div');
  const act = (label, run, options) => button(label, () => run().finally(refresh), options);
  const refresh = live(overview, signal, reloadStatus, (status) => h('div', { class: 'stack' },
    banners(status),
    group('Places',
      status.remotes.map((remote) => placeRow(remote, act)),
      row(status.remotes.length > 0 ? 'Another place' : 'No copy anywhere else',
        'A disk, a synced folder, an S3 bucket, a WebDAV server or a relay.',
        status.remotes.length > 0 && act('Sync now', syncNow, { icon: 'sync' }),
        act('Add a place', addPlace, { icon: 'plus' }))),
    group('Devices',
      status.devices.map((device) => deviceRow(device, act)),
      row('Another device', 'It gets this space, under a passphrase of its own.',
        act('Pair a device', pairDialog, { icon: 'plus' })),
      row('Change the key', 'If someone may have seen your twelve words.', act('Change the key', rotateDialog)))));
  on('change', refresh, signal);
  return [overview, group('This device', THIS_DEVICE.map((setting) => settingRow(signal, setting)))];
}
