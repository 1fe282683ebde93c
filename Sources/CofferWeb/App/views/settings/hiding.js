// Hidden spaces, filler and duress. This looks the same whatever exists, since nothing records what does.
import { api } from '../../core/api.js';
import { dialog } from '../../core/dialog.js';
import { button, field, h } from '../../core/dom.js';
import { counted } from '../../core/format.js';
import { refreshState } from '../../core/store.js';
import { toast } from '../../core/toast.js';
import { cautions, choice, filled, secretInput, textInput } from '../parts/controls.js';
import { currentPassphrase, newPassphrase } from '../parts/passphrase.js';
import { newPhraseDialog } from './new-phrase.js';
import { group, row } from './rows.js';

async function createSpace() {
  const passphrase = newPassphrase('Passphrase of the new space');
  const created = await newPhraseDialog({
    title: 'Create a hidden space',
    notes: cautions(
      'It can be denied only within the volume of the filler, and only if it syncs to places of its own.',
      'File times, or a second look at the disk, can show that something else was written.',
      'The first space is known to exist, so keep using it for everyday things.'),
    fields: passphrase.node,
    action: 'Create the space',
    run: (phrase) => api.post('/spaces', { phrase, passphrase: passphrase.read() }),
  });
  if (created) toast('Done. To open it, lock Coffer and give its passphrase.');
}

function addFiller() {
  const size = choice(['50MB', '200MB', '500MB', '2GB', '10GB'].map((each) => [each, each.replace(/\d+/, '$& ')]));
  async function run() {
    await api.post('/filler', { size: size.value });
    toast('The filler is added.');
  }
  return dialog({
    title: 'Add filler',
    body: [field('Amount', size, 'Several times what you mean to hide. Up to half as much again is added.'),
      cautions('Nothing records which files are filler, so it can never be removed.')],
    actions: [{ label: 'Add', kind: 'primary', run }],
  });
}

function duressDialog({ title, label, fields, run }) {
  const passphrase = currentPassphrase();
  const ordinary = h('small', { class: 'muted' }, 'The ordinary one. A duress passphrase given here erases.');
  passphrase.node.append(ordinary);
  return dialog({
    title,
    body: [passphrase.node, fields],
    actions: [{ label, kind: 'primary', run: async () => toast(await run(passphrase.read())) }],
  });
}

function setDuress() {
  const duress = newPassphrase('Duress passphrase', 'It takes the place of any that this space has.');
  return duressDialog({
    title: 'Set a duress passphrase',
    label: 'Set',
    fields: [duress.node, cautions(
      'Given at any prompt, it opens this space and erases every other one on this device, without asking.',
      'What has not been synced elsewhere is then lost for good.',
      'It cannot reach a copy of the disk that was made earlier, and such a copy can show what it is.')],
    async run(passphrase) {
      await api.post('/duress/set', { passphrase, duress: duress.read() });
      return 'It is set.';
    },
  });
}

function testDuress() {
  const candidate = secretInput();
  return duressDialog({
    title: 'Test a duress passphrase',
    label: 'Test',
    fields: field('Duress passphrase', candidate, 'Testing erases nothing, and spends one of the five tries.'),
    async run(passphrase) {
      filled(candidate, 'Type the one to test.');
      const { duress } = await api.post('/duress/test', { passphrase, duress: candidate.value });
      if (!duress) throw new Error('That is not this space’s duress passphrase.');
      return 'That is the one. Nothing was erased.';
    },
  });
}

function removeDuress() {
  return duressDialog({
    title: 'Remove the duress passphrase',
    label: 'Remove',
    run: (passphrase) => api.post('/duress/remove', { passphrase }).then(() => 'This space now has none.'),
  });
}

async function eraseSpace() {
  const { unsynced } = await api.post('/spaces/erase', { preview: true });
  const word = textInput();
  async function run() {
    if (word.value.trim().toLowerCase() !== 'erase') throw new Error('Type “erase” to go on.');
    await api.post('/spaces/erase', { preview: false });
    await refreshState();
  }
  await dialog({
    title: 'Erase this space?',
    body: [
      cautions('It is deleted from this device. Other devices and places keep what they have.', unsynced > 0
        ? `${counted(unsynced, 'item')} will be lost for good, having no copy anywhere else.`
        : 'Every item has a copy elsewhere.'),
      field('Type “erase”', word),
    ],
    actions: [{ label: 'Erase', kind: 'danger', run }],
  });
}

/** @returns {HTMLElement} */
export function hidingGroup() {
  return group('Under pressure',
    row('Hidden space', 'Another space, with its own passphrase and words. Nothing lists or counts them.',
      button('Create a hidden space', createSpace)),
    row('Filler', 'Random files among which a hidden space can lie.', button('Add filler', addFiller)),
    row('Duress passphrase', 'Opens this space and erases all others. Coffer never shows whether one is set.',
      button('Set', setDuress), button('Test', testDuress), button('Remove', removeDuress)),
    row('Erase this space', 'From this device only.', button('Erase', eraseSpace, { kind: 'danger' })));
}
