// A note's earlier versions.
import { api } from '../../core/api.js';
import { dialog } from '../../core/dialog.js';
import { h } from '../../core/dom.js';
import { formatSize, formatTime } from '../../core/format.js';
import { live } from '../parts/live.js';
import { renderMarkdown } from './markdown.js';

/**
 * @param {{id: string}} item
 * @param {AbortSignal} signal Closes the dialog.
 * @returns {Promise<string|undefined>} The text to restore, if one was chosen.
 */
export async function historyDialog(item, signal) {
  const versions = (await api.get(`/notes/${item.id}/history`)).toReversed();
  const label = ({ time, name, current, size }) =>
    [formatTime(time), name, current ? 'current' : formatSize(size)].filter(Boolean).join(' · ');
  const list = h('select', { size: '12', 'aria-label': 'Versions' },
    ...versions.map((version) => h('option', { value: version.id }, label(version))));
  list.selectedIndex = 0;
  const shown = h('div', { class: 'note-preview', role: 'region', 'aria-label': 'This version', tabindex: '0' });
  const load = async () => (await api.get(`/notes/${item.id}`, { version: list.value })).text;
  list.addEventListener('change', live(shown, signal, load, renderMarkdown));
  return dialog({
    title: 'History',
    wide: true,
    signal,
    body: h('div', { class: 'note-history' }, list, shown),
    actions: [{ label: 'Restore this version', kind: 'primary', run: load }],
  });
}
