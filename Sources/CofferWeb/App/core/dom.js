import { icon } from './icons.js';
import { report } from './toast.js';

export { icon };

// Browsers keep what was typed in their profile, or send it to a spelling service, unless told not to.
const unremembered = { autocomplete: 'off', spellcheck: 'false', autocapitalize: 'off', autocorrect: 'off' };
const properties = new Set(['value', 'checked', 'disabled', 'selected', 'muted']);
const spelledOut = /^(aria-|draggable$|spellcheck$)/;
let lastId = 0;

/** @returns {string} An element id that says nothing of the content. */
export const newId = () => `e${++lastId}`;

const present = (children) => children.flat(Infinity).filter((child) => child != null && child !== false);

/**
 * Builds an element. Strings among the children become text, never markup.
 * @param {string} tag
 * @param {...any} children Perhaps first an object of attributes and `on<event>` functions.
 * @returns {HTMLElement}
 */
export function h(tag, ...children) {
  const element = document.createElement(tag);
  const given = children[0]?.constructor === Object ? children.shift() : {};
  const props = ['input', 'textarea', 'select'].includes(tag) ? { ...given, ...unremembered } : given;
  element.append(...present(children));
  for (const [name, value] of Object.entries(props)) {
    if (value == null || properties.has(name)) continue;
    if (name.startsWith('on')) element.addEventListener(name.slice(2).toLowerCase(), value);
    else if (typeof value !== 'boolean' || spelledOut.test(name)) element.setAttribute(name, value);
    else element.toggleAttribute(name, value);
  }
  for (const name of properties) if (props[name] != null) element[name] = props[name];
  return element;
}

/**
 * Replaces an element's children, which are given as to `h`.
 * @param {Element} element
 * @param {...any} children
 */
export function fill(element, ...children) {
  element.replaceChildren(...present(children));
}

/**
 * A button that is disabled while an asynchronous `onClick` runs, and shows its failure.
 * @param {string} label
 * @param {(event: MouseEvent) => any} onClick
 * @param {{icon?: string, kind?: 'primary'|'danger'|'quiet', iconOnly?: boolean}} [options]
 * @returns {HTMLButtonElement}
 */
export function button(label, onClick, { icon: iconName, kind, iconOnly } = {}) {
  const name = iconOnly ? label : null;
  const element = h(
    'button',
    { type: 'button', class: [kind, iconOnly && 'icon-only'].filter(Boolean).join(' '), 'aria-label': name },
    iconName && icon(iconName),
    !iconOnly && h('span', label),
  );
  if (iconOnly) element.title = label;
  element.addEventListener('click', async (event) => {
    try {
      const result = onClick(event);
      if (result instanceof Promise) await whileDisabled(element, result);
    } catch (error) {
      report(error);
    }
  });
  return element;
}

async function whileDisabled(element, work) {
  element.disabled = true;
  try {
    await work;
  } finally {
    element.disabled = false;
    if (document.activeElement === document.body) element.focus({ preventScroll: true });
  }
}

/**
 * A labelled control.
 * @param {string} label
 * @param {HTMLElement} input A control, or an element that holds one.
 * @param {string} [hint]
 * @returns {HTMLElement}
 */
export function field(label, input, hint) {
  const control = input.querySelector('input, select, textarea') ?? input;
  control.id ||= newId();
  const note = hint ? h('small', { id: newId(), class: 'muted' }, hint) : null;
  if (note) control.setAttribute('aria-describedby', note.id);
  const caption = h('label', { for: control.id }, label);
  return ['checkbox', 'radio'].includes(control.type)
    ? h('div', { class: 'field field-tick' }, input, caption, note)
    : h('div', { class: 'field' }, caption, input, note);
}

/**
 * @param {string} iconName
 * @param {string} title
 * @param {string} text What to do next.
 * @param {Node} [action]
 * @returns {HTMLElement}
 */
export function emptyState(iconName, title, text, action) {
  const badge = h('div', { class: 'empty-icon' }, icon(iconName));
  return h('div', { class: 'empty' }, badge, h('h2', title), h('p', { class: 'muted' }, text), action);
}

/** @returns {HTMLElement} */
export function loading() {
  return h('div', { class: 'loading', role: 'status' }, h('span', { class: 'sr-only' }, 'Loading'));
}

/**
 * @param {Error & {cancelled?: boolean}} error
 * @param {() => any} [retry]
 * @returns {HTMLElement}
 */
export function errorState(error, retry) {
  const again = (label) => retry && button(label, retry, { kind: 'primary' });
  if (error.cancelled) return emptyState('lock', 'Protected', 'Give the passphrase to see this.', again('Open'));
  const element = emptyState('warning', 'That did not work', error.message, again('Try again'));
  element.setAttribute('role', 'alert');
  return element;
}

/**
 * @param {Event} event
 * @returns {boolean} Whether the event belongs to a field that takes text.
 */
export const isTyping = (event) => Boolean(event.target.matches?.('textarea, select, input:not([type=checkbox])'));
