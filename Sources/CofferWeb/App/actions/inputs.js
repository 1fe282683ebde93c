import { dialog } from '../core/dialog.js';
import { field, h, newId } from '../core/dom.js';
import { facets } from '../core/store.js';

/**
 * A text field that suggests the names in use.
 * @param {'folders'|'tags'|'types'|'albums'} facet
 * @param {object} [props]
 * @returns {HTMLElement & {input: HTMLInputElement}}
 */
export function suggesting(facet, props) {
  const list = h('datalist', { id: newId() });
  const onfocus = () => list.replaceChildren(...facets[facet].slice(0, 500).map(({ name }) => new Option('', name)));
  const input = h('input', { type: 'text', list: list.id, onfocus, ...props });
  return Object.assign(h('div', { class: 'suggesting' }, input, list), { input });
}

/** @type {(text: string) => string[]} */
export const splitTags = (text) => text.split(',').map((tag) => tag.trim()).filter(Boolean);

/**
 * @param {HTMLInputElement} input
 * @param {string} complaint Thrown if it is empty.
 * @returns {string}
 */
export function required(input, complaint) {
  const value = input.type === 'password' ? input.value : input.value.trim();
  if (!value) throw new Error(complaint);
  return value;
}

/**
 * A dialog that asks for one name.
 * @param {{title: string, label: string, action: string, facet: string, value?: string, hint?: string}} options
 * @param {(name: string) => Promise<any>} run
 * @returns {Promise<string|undefined>} The name, once `run` has succeeded.
 */
export function askName({ title, label, action, facet, value, hint }, run) {
  const control = suggesting(facet, { value });
  const submit = async () => {
    const name = required(control.input, 'Type a name.');
    await run(name);
    return name;
  };
  const actions = [{ label: action, kind: 'primary', run: submit }];
  return dialog({ title, body: field(label, control, hint), actions });
}

/**
 * @param {[string, string][]} options Each one's value and label.
 * @param {object} [props]
 * @returns {HTMLSelectElement}
 */
export const choice = (options, props) =>
  h('select', { ...props }, options.map(([value, label]) => h('option', { value }, label)));
