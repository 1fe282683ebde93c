// The recovery sheet, shares of the phrase, a backup file, and an export of everything.
import { api } from '../../core/api.js';
import { dialog } from '../../core/dialog.js';
import { button, field, h } from '../../core/dom.js';
import { counted, formatSize } from '../../core/format.js';
import { toast } from '../../core/toast.js';
import { cautions } from '../parts/controls.js';
import { currentPassphrase } from '../parts/passphrase.js';
import { wordList } from '../parts/phrase.js';
import { printRecoverySheet, printShares } from '../parts/sheets.js';
import { pathDialog } from './path.js';
import { group, row } from './rows.js';

const today = () => new Date().toISOString().slice(0, 10);

async function showSheet() {
  const passphrase = currentPassphrase();
  const run = () => api.post('/recovery/sheet', { passphrase: passphrase.read() });
  const title = 'Recovery sheet';
  const sheet = await dialog({ title, body: passphrase.node, actions: [{ label: 'Show', kind: 'primary', run }] });
  if (!sheet) return;
  await dialog({
    title,
    body: [
      wordList(sheet.phrase),
      sheet.remotes.map(({ name, location }) => h('p', h('strong', name), ` ${location}`)),
      cautions(sheet.remotes.length > 0
        ? 'Whoever has these words and one of these copies can read everything.'
        : 'The words need a copy to open, and there is none yet. Add a place under “Sync and devices”.'),
      h('div', button('Print', () => printRecoverySheet(sheet.phrase, sheet.remotes), { icon: 'print' })),
    ],
  });
}

async function showShares() {
  const passphrase = currentPassphrase();
  const [count, needed] = [3, 2].map((value) => h('input', { type: 'number', min: 2, max: 16, value }));
  const run = () => api.post('/recovery/shares', {
    passphrase: passphrase.read(), threshold: Number(needed.value), count: Number(count.value),
  });
  const title = 'Shares of the phrase';
  const made = await dialog({
    title,
    body: [
      h('div', { class: 'field-pair' }, field('Shares', count), field('Needed to recover', needed)), passphrase.node,
    ],
    actions: [{ label: 'Make shares', kind: 'primary', run }],
  });
  if (!made) return;
  const print = button('Print, a page each', () => printShares(made.shares, Number(needed.value)), { icon: 'print' });
  print.autofocus = true;
  await dialog({
    title,
    wide: true,
    body: [
      h('div', { class: 'banner' },
        h('span', `Any ${needed.value} give back the phrase. They show only now, and mix with no other set.`),
        print),
      made.shares.map(({ words }, position) =>
        [h('h3', `Share ${position + 1}`), wordList(words, `Share ${position + 1}`)]),
    ],
  });
}

const writeBackup = () => pathDialog({
  title: 'Write a backup file', label: 'File', suggestion: `~/coffer-${today()}.backup`, action: 'Write',
  note: h('p', { class: 'muted' }, 'It is sealed, and opens with the twelve words.'),
  run: async (to) => toast(`The backup is written: ${formatSize((await api.post('/backup', { to })).size)}.`),
});

async function exportAll() {
  const result = await pathDialog({
    title: 'Export everything', label: 'Folder', suggestion: `~/Coffer export ${today()}`, action: 'Export',
    note: cautions('The files are not encrypted. Anyone who can read that folder can read them.'),
    run: (to) => api.post('/export', { to }),
  });
  if (!result) return;
  const notes = [
    ...result.skipped.map(({ source, reason }) => `Skipped ${source}: ${reason}`),
    ...result.not_cleaned.map(({ source, reason }) => `Not cleaned, ${source}: ${reason}`),
  ];
  await dialog({
    title: `Exported ${counted(result.exported, 'item')}`,
    body: [
      h('p', 'They are ordinary files, which need no Coffer.'),
      result.left_out > 0 && h('p', `Left out: ${counted(result.left_out, 'code or card', 'codes and cards')}. `
        + '“coffer export --with-secrets” includes them.'),
      notes.length > 0 && cautions(...notes),
    ],
  });
}

/** @returns {HTMLElement[]} */
export function recoverySection() {
  return [
    group('If the passphrase is lost',
      row('Recovery sheet', 'The twelve words, and where the copies are.', button('Show the sheet', showSheet)),
      row('Shares', 'Splits the words among people you trust, so that it takes several to recover.',
        button('Make shares', showShares))),
    group('Copies',
      row('Backup file', 'The whole space as one sealed file.', button('Write a backup', writeBackup)),
      row('Export', 'Documents, photos and notes as ordinary files.', button('Export everything', exportAll))),
  ];
}
