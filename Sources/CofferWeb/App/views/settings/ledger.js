// Everything that the assistant has sent, word for word.
import { titlesOf, warningBanners } from '../../assistant/consent.js';
import { api } from '../../core/api.js';
import { dialog } from '../../core/dialog.js';
import { button, h } from '../../core/dom.js';
import { counted, formatSize, formatTime } from '../../core/format.js';
import { on } from '../../core/store.js';
import { live } from '../parts/live.js';
import { chip, group, row } from './rows.js';

const PAGE = 20;
const MOST = 200;
const ACTIONS = new Map(Object.entries({
  name: 'Name', ask: 'Question', extract: 'Fields', translate: 'Translation', read: 'Page read', research: 'Web search',
}));
const OUTCOMES = new Map(Object.entries({
  sent: 'No reply recorded', answered: 'Answered', failed: 'Failed', stopped: 'Stopped', dropped: 'Reply dropped',
}));
const actionOf = ({ action }) => ACTIONS.get(action) ?? action;
const outcomeOf = ({ outcome }) => OUTCOMES.get(outcome) ?? outcome;

const verbatim = (title, text) => [
  h('h3', title),
  text
    ? h('pre', { class: 'verbatim', tabindex: 0, role: 'region', 'aria-label': title }, text)
    : h('p', { class: 'muted' }, 'None.'),
];

async function showEntry(id, signal) {
  const entry = await api.get(`/ai/ledger/${id}`);
  if (signal.aborted) return;
  const facts = [
    ['To', entry.host], ['Model', entry.model], ['Items', titlesOf(entry.items)], ['Marks', entry.marks.join(', ')],
    ['Outcome', `${outcomeOf(entry)}, after ${counted(entry.tries, 'try')}`],
    ['Size', [formatSize(entry.size), entry.tokens && counted(entry.tokens, 'token')].filter(Boolean).join(', ')],
    ['Hash', h('code', entry.hash)],
  ];
  const body = [
    warningBanners(entry.warnings),
    h('dl', { class: 'facts' }, facts.map(([name, value]) => (value ? [h('dt', name), h('dd', value)] : null))),
    entry.cleared
      ? h('p', { class: 'banner' }, 'The text was cleared when an item in it was deleted for ever.')
      : [verbatim('Request', entry.request), verbatim('Reply', entry.reply)],
  ];
  const shown = dialog({ title: `${actionOf(entry)}, ${formatTime(entry.time)}`, body, wide: true, signal });
  on('reveal', (revealed) => revealed || shown.close(), signal);
}

function entryRow(entry, signal) {
  const title = [actionOf(entry), titlesOf(entry.items)].filter(Boolean).join(': ');
  const show = button('Show', () => showEntry(entry.id, signal));
  show.ariaLabel = `Show ${title}`;
  const chips = [
    entry.outcome !== 'answered' && outcomeOf(entry), entry.cleared && 'Cleared',
    entry.warnings.length > 0 && counted(entry.warnings.length, 'warning'),
  ];
  return row([title, chips.filter(Boolean).map(chip)],
    [formatTime(entry.time), entry.host, formatSize(entry.size)].join(' · '), show);
}

/** @type {(signal: AbortSignal) => HTMLElement} */
export function ledgerGroup(signal) {
  const list = h('div');
  let limit = PAGE;
  const load = async () => ({ entries: await api.get('/ai/ledger'), limit });
  const showMore = () => {
    limit = MOST;
    return refresh();
  };
  const refresh = live(list, signal, load, ({ entries }) => h('div',
    entries.slice(0, limit).map((entry) => entryRow(entry, signal)),
    entries.length === 0 && row('Nothing has been sent', 'Each request will be kept here, word for word, and sealed.'),
    entries.length > limit && row('Earlier requests', '', button('Show more', showMore)),
    entries.length >= MOST && limit === MOST && row('Earlier requests', '“coffer ai ledger” lists them.')));
  on('change', refresh, signal);
  on('reveal', refresh, signal);
  return group('Ledger', list);
}
