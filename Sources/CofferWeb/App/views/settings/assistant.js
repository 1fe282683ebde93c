// The assistant: where it sends, what it hides, what it may spend and what it has sent.
import { api } from '../../core/api.js';
import { dialog } from '../../core/dialog.js';
import { button, field, h } from '../../core/dom.js';
import { counted } from '../../core/format.js';
import { on, reloadAssistant, reloadSettings, settings } from '../../core/store.js';
import { report, toast } from '../../core/toast.js';
import { filled, stack, textInput } from '../parts/controls.js';
import { live } from '../parts/live.js';
import { endpointDialog, exposure } from './endpoint.js';
import { ledgerGroup } from './ledger.js';
import { chip, group, row } from './rows.js';

const BUDGETS = [
  ['action', 'day', 'Actions today'], ['action', 'month', 'Actions this month'],
  ['token', 'day', 'Tokens today'], ['token', 'month', 'Tokens this month'],
];

function offGroup(now, act) {
  return group('Assistant', row(['Questions, names and translations by AI', chip('Off')],
    'Nothing is sent while it is off. It can use a model on this computer, by llama.cpp or Ollama.',
    act('Set up', () => endpointDialog(now), { kind: 'primary' })));
}

function autoNameRow(now, refresh) {
  const control = h('input', { type: 'checkbox', role: 'switch', id: 'auto-name', checked: now.auto_name });
  control.addEventListener('change', async () => {
    try {
      await api.post('/ai', { auto_name: control.checked });
      toast('Saved.');
      await refresh();
      document.getElementById(control.id)?.focus();
    } catch (error) {
      control.checked = now.auto_name;
      report(error);
    }
  });
  return row(h('label', { for: control.id }, 'Name new items automatically'),
    'Sends the start of each item that you add on this device from now on, without asking.', control);
}

function onGroup(now, act, refresh) {
  const place = now.local ? 'On this computer' : 'Not on this computer';
  const optional = (title, value, without) => row([title, !value && chip('Not set')], value || without);
  return group('Assistant',
    exposure(now.endpoint, now.local),
    row([now.model, chip(place), now.has_key && chip('Key stored')], now.endpoint,
      act('Change', () => endpointDialog(now)), act('Turn off', () => api.post('/ai/off'))),
    optional('Vision model', now.vision_model, 'Pictures of pages go to the model above.'),
    optional('Paraphrase check', now.embedding_endpoint, 'Without it, the leak check compares only words.'),
    optional('Web search', now.search, 'It needs a SearXNG.'),
    exposure(now.search),
    autoNameRow(now, refresh));
}

function addName() {
  const name = textInput();
  const run = () => api.post('/ai/names', { add: [filled(name, 'Type a name.').trim()] });
  const body = field('Name', name, 'A person, a company or an address. Add each spelling that is in use.');
  return dialog({ title: 'Protect a name', body, actions: [{ label: 'Add', kind: 'primary', run }] });
}

function namesGroup({ names }, act) {
  const nameChip = (name) => h('span', { class: 'chip' }, h('span', { class: 'clipped' }, name),
    act(`Remove ${name}`, () => api.post('/ai/names', { remove: [name] }),
      { icon: 'close', kind: 'quiet', iconOnly: true }));
  return group('Protected names', row(names.length > 0 ? counted(names.length, 'name') : 'No names yet', [
    'Each is replaced with a placeholder on the way out, and put back in the answer.',
    names.length > 0 && h('div', { class: 'row senders' }, names.map(nameChip)),
  ], act('Add a name', addName, { icon: 'plus' })));
}

function limitDialog(unit, period) {
  const name = `ai.${unit}s-per-${period}`;
  const limit = textInput({ value: settings[name], inputmode: 'numeric' });
  const run = () => api.post('/settings', { name, value: limit.value.trim() }).then(reloadSettings);
  const body = field('Limit', limit, 'A call is refused if, with its retries, it could go over.');
  const actions = [{ label: 'Save', kind: 'primary', run }];
  return dialog({ title: `Limit the ${unit}s in a ${period}`, body, actions });
}

function budgetGroup({ budget }, act) {
  return group('Budgets', BUDGETS.map(([unit, period, label]) => {
    const [used, limit] = [budget[period][`${unit}s`], budget[period][`${unit}s_limit`]];
    const change = act('Change', () => limitDialog(unit, period));
    change.ariaLabel = `Change the limit on ${label.toLowerCase()}`;
    return row(label, `${used.toLocaleString('en-GB')} of ${counted(limit, unit)} used`,
      h('progress', { max: limit, value: used, 'aria-label': label }), change);
  }));
}

/**
 * @param {AbortSignal} signal
 * @returns {HTMLElement[]}
 */
export function assistantSection(signal) {
  const place = h('div', { class: 'assistant-settings' });
  const act = (label, run, options) => button(label, () => run().finally(refresh), options);
  const refresh = live(place, signal, reloadAssistant, (now) => stack(
    now.on ? onGroup(now, act, refresh) : offGroup(now, act), namesGroup(now, act), now.on && budgetGroup(now, act)));
  on('change', refresh, signal);
  return [place, ledgerGroup(signal)];
}
