// This device's audit log.
import { api } from '../../core/api.js';
import { button, h, icon } from '../../core/dom.js';
import { counted, formatTime } from '../../core/format.js';
import { toast } from '../../core/toast.js';
import { live } from '../parts/live.js';
import { pathDialog } from './path.js';
import { group, row, settingRow } from './rows.js';

const PAGE = 100;
const EVENTS = new Map(Object.entries({
  add: 'Added', ai: 'Assistant used',
  backup: 'Backed up', begin: 'Log began', confirm: 'Passphrase given again', copy: 'Copied',
  'device-key': 'Device key moved', duplicate: 'Duplicated', edit: 'Edited', export: 'Exported',
  'failed-try': 'Failed try', lock: 'Locked', lost: 'Log found cut or missing', mark: 'Marked', network: 'Network used',
  open: 'Opened', pair: 'Device paired', passphrase: 'Passphrase changed', phrase: 'Phrase shown', prune: 'Log pruned',
  purge: 'Purged', recover: 'Recovered', repair: 'Repaired', restore: 'Restored', rotate: 'Key changed',
  setting: 'Setting changed', share: 'Shared', sync: 'Synced', trash: 'Moved to the trash', unlock: 'Unlocked',
  unmark: 'Unmarked', witness: 'Another device’s log countersigned',
}));
const isHash = (value) => /^[0-9a-f]{16,}$/.test(value);

function entryRow({ number, time, event, items, details }) {
  const about = items.length > 3 ? [counted(items.length, 'item')] : items.map((id) => `item ${id.slice(0, 8)}`);
  const facts = Object.entries(details).filter(([, value]) => !isHash(value)).map((fact) => fact.join(': '));
  return h('tr', { class: ['failed-try', 'lost'].includes(event) ? 'settings-problem' : null },
    h('td', { class: 'muted' }, String(number)), h('td', formatTime(time)), h('td', EVENTS.get(event) ?? event),
    h('td', { class: 'muted' }, [...about, ...facts].join(', ')));
}

function verdict({ ok, entries, problem }) {
  const text = ok ? `The chain of ${counted(entries, 'entry')} is whole.` : `The log is broken: ${problem}`;
  return h('p', { class: ok ? 'banner' : 'banner error' }, icon(ok ? 'check' : 'warning'), text);
}

const exportLog = () => pathDialog({
  title: 'Export the audit log', label: 'Folder', suggestion: '~/Coffer audit', action: 'Export',
  note: h('p', { class: 'muted' }, 'It comes with a script with which anyone can check the signatures.'),
  run: (to) => api.post('/audit/export', { to }).then(() => toast('The log is exported.')),
});

/**
 * @param {AbortSignal} signal
 * @returns {HTMLElement[]}
 */
export function auditSection(signal) {
  const log = h('div');
  let limit = PAGE;
  const showMore = () => {
    limit += PAGE;
    return refresh();
  };
  const refresh = live(log, signal, () => api.get('/audit', { limit }), ({ entries, report }) =>
    h('div', { class: 'stack audit-log' }, verdict(report),
      entries.length > 0 && h('table', { class: 'wrapping', 'aria-label': 'Entries' },
        h('thead', h('tr', ['No.', 'Time', 'Event', 'Details'].map((name) => h('th', name)))),
        h('tbody', entries.map(entryRow))),
      entries.length >= limit && button('Show earlier entries', showMore)));
  return [
    group('Audit log',
      settingRow(signal, {
        name: 'device.audit', label: 'Keep a log', text: 'It holds ids and events, and no content.', isSwitch: true,
      }),
      row('Signed copy', 'For someone else to check.', button('Export the log', () => exportLog().then(refresh)))),
    group('On this device', log),
  ];
}
