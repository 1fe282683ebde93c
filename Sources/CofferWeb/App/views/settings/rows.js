// The panels and rows that every section is made of.
import { api } from '../../core/api.js';
import { h, newId } from '../../core/dom.js';
import { on, refreshState, reloadSettings, settings } from '../../core/store.js';
import { report, toast } from '../../core/toast.js';
import { choice, textInput } from '../parts/controls.js';

/** @type {(text: string) => HTMLElement} */
export const chip = (text) => h('span', { class: 'chip' }, text);

/**
 * @param {string} title
 * @param {...any} children
 * @returns {HTMLElement}
 */
export function group(title, ...children) {
  const heading = h('h2', { id: newId() }, title);
  return h('section', { class: 'panel settings-group', 'aria-labelledby': heading.id }, heading, children);
}

/**
 * @param {string|Node|Node[]} title
 * @param {string|Node|Node[]} text
 * @param {...any} controls
 * @returns {HTMLElement}
 */
export function row(title, text, ...controls) {
  return h('div', { class: 'settings-row' },
    h('div', h('div', { class: 'settings-name' }, title), h('div', { class: 'muted' }, text)),
    h('div', { class: 'row' }, controls));
}

/**
 * A row that changes one setting as soon as it is edited, and goes back if that is refused.
 * @param {AbortSignal} signal
 * @param {object} setting
 * @param {string} setting.name
 * @param {string} setting.label
 * @param {string} setting.text
 * @param {[string, string][]} [setting.options] Values and their labels. Without them it takes any text.
 * @param {boolean} [setting.isSwitch] Whether it is `on` or `off`.
 * @returns {HTMLElement}
 */
export function settingRow(signal, { name, label, text, options, isSwitch }) {
  let control = options ? choice(options, settings[name]) : textInput();
  if (isSwitch) control = h('input', { type: 'checkbox', role: 'switch' });
  const hint = h('span', { id: newId() }, text);
  control.id = newId();
  control.setAttribute('aria-describedby', hint.id);

  function show() {
    if (isSwitch) control.checked = settings[name] === 'on';
    else control.value = settings[name] ?? '';
  }

  async function save() {
    const switched = control.checked ? 'on' : 'off';
    await api.post('/settings', { name, value: isSwitch ? switched : control.value.trim() });
    await Promise.all([reloadSettings(), refreshState()]);
    toast('Saved.');
  }

  control.addEventListener('change', () => save().catch(report).then(show));
  on('settings', () => document.activeElement === control || show(), signal);
  show();
  return row(h('label', { for: control.id }, label), hint, control);
}
