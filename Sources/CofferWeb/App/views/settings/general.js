// Appearance, reading and filing, and what the vault holds.
import { api } from '../../core/api.js';
import { dialog } from '../../core/dialog.js';
import { button, h } from '../../core/dom.js';
import { counted, formatSize } from '../../core/format.js';
import { cautions } from '../parts/controls.js';
import { live } from '../parts/live.js';
import { group, row, settingRow } from './rows.js';

const APPEARANCE = [
  {
    name: 'app.theme', label: 'Theme', text: 'Light, dark, or as your system is.',
    options: [['system', 'System'], ['light', 'Light'], ['dark', 'Dark']],
  },
  { name: 'app.cover', label: 'Cover the page', text: 'Hides it while another window has the focus.', isSwitch: true },
];

const LIBRARY = [
  {
    name: 'filing.auto', label: 'File new documents', text: 'Gives them a type, dates, tags and a folder to review.',
    isSwitch: true,
  },
  { name: 'ocr.languages', label: 'Languages of scans', text: 'Such as eng+deu. Each needs its Tesseract package.' },
  {
    name: 'trash.days', label: 'Keep the trash for', text: 'After that an item is gone for good.',
    options: [['7', '7 days'], ['30', '30 days'], ['90', '90 days'], ['365', 'A year']],
  },
  {
    name: 'export.strip', label: 'Take out of exported photos', text: 'The originals in the vault keep everything.',
    options: [['none', 'Nothing'], ['location', 'The location'], ['all', 'All metadata']],
  },
];

async function verify() {
  const { ok, items, bytes, elsewhere, problems } = await api.post('/verify');
  const found = ok
    ? [h('p', `${counted(items, 'item')} and ${formatSize(bytes)} were read back, and nothing is damaged.`)]
    : [cautions(...problems.map(({ problem }) => problem)),
      h('p', 'Run “coffer verify --repair” to mend what can be mended.')];
  const unchecked = `Not checked, being on a remote: ${counted(elsewhere, 'item')}. See “coffer verify --remote”.`;
  await dialog({
    title: !ok ? 'The check found damage' : elsewhere ? 'All that is here is well' : 'All is well',
    body: elsewhere ? [...found, cautions(unchecked)] : found,
  });
}

function contents({ items, size, kinds, vault, damage }) {
  const byKind = Object.entries(kinds).map(([kind, count]) => counted(count, kind)).join(', ');
  return h('div',
    damage && h('p', { class: 'banner error' }, damage),
    row(`${counted(items, 'item')}, ${formatSize(size)}`, byKind || 'Nothing has been added yet.'),
    row('Folder', vault),
    row('Check for damage', 'Reads back every stored byte. A large vault takes a while.', button('Check now', verify)));
}

/**
 * @param {AbortSignal} signal
 * @returns {HTMLElement[]}
 */
export function generalSection(signal) {
  const summary = h('div');
  live(summary, signal, () => api.get('/status'), contents);
  return [
    group('Appearance', APPEARANCE.map((setting) => settingRow(signal, setting))),
    group('Library', LIBRARY.map((setting) => settingRow(signal, setting))),
    group('This vault', summary),
  ];
}
