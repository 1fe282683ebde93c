// Small form controls that several views share.
import { field, h } from '../../core/dom.js';

/**
 * @param {object} [props]
 * @returns {HTMLInputElement}
 */
export const textInput = (props = {}) => h('input', { type: 'text', ...props });

/** @returns {HTMLInputElement} */
export const secretInput = () => h('input', { type: 'password' });

/**
 * @param {[string, string][]} options Values and their labels.
 * @param {string} [value] The one to choose. It is added if the options lack it.
 * @returns {HTMLSelectElement}
 */
export function choice(options, value = options[0][0]) {
  const all = options.some(([known]) => known === value) ? options : [...options, [value, value]];
  const select = h('select', ...all.map(([each, label]) => h('option', { value: each }, label)));
  select.value = value;
  return select;
}

/**
 * @param {string} label
 * @param {boolean} [checked]
 * @returns {{node: HTMLElement, input: HTMLInputElement}}
 */
export function tickBox(label, checked = false) {
  const input = h('input', { type: 'checkbox', checked });
  return { input, node: field(label, input) };
}

/**
 * The input's value. If it is blank, this focuses the input and throws `message`.
 * @param {HTMLInputElement|HTMLTextAreaElement} input
 * @param {string} message
 * @returns {string}
 */
export function filled(input, message) {
  if (input.value.trim()) return input.value;
  input.focus();
  throw new Error(message);
}

/**
 * The `add_tags` and `remove_tags` that turn `before` into what was typed, with commas between.
 * @param {string[]} before
 * @param {string} typed
 * @returns {{add_tags: string[], remove_tags: string[]}}
 */
export function tagChanges(before, typed) {
  // A stored tag may itself hold a comma.
  const after = typed === before.join(', ') ? before : typed.split(',').map((tag) => tag.trim()).filter(Boolean);
  return {
    add_tags: after.filter((tag) => !before.includes(tag)),
    remove_tags: before.filter((tag) => !after.includes(tag)),
  };
}

/**
 * @param {...(Node|string|null|false)} children
 * @returns {HTMLElement}
 */
export const stack = (...children) => h('div', { class: 'stack' }, ...children);

/**
 * @param {...string} points
 * @returns {HTMLElement}
 */
export const cautions = (...points) => h('ul', { class: 'cautions' }, ...points.map((point) => h('li', point)));
