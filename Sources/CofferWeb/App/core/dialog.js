import { button, h, newId } from './dom.js';

/**
 * @typedef {object} Action
 * @property {string} label
 * @property {'primary'|'danger'|'quiet'} [kind]
 * @property {() => any} [run] Its result closes the dialog. What it throws is shown, and the dialog stays.
 */

/**
 * A modal dialog. It gains a Cancel button unless an action already says Cancel, Close or Done.
 * @param {{title: string, body?: any, actions?: Action[], wide?: boolean, signal?: AbortSignal}} options
 * @returns {Promise<any> & {close: (value?: any) => void}} What the action gave, or undefined if dismissed.
 */
export function dialog({ title, body, actions = [], wide, signal }) {
  const { promise, resolve } = Promise.withResolvers();
  const problem = h('p', { class: 'banner error', role: 'alert', hidden: true });
  const heading = h('h2', { id: newId() }, title);
  const close = (value) => {
    element.close();
    element.remove();
    resolve(value);
  };
  const perform = async (action) => {
    if (element.ariaBusy === 'true') return;
    problem.hidden = true;
    element.ariaBusy = 'true';
    try {
      close(await action.run?.());
    } catch (error) {
      problem.textContent = error.message;
      problem.hidden = Boolean(error.cancelled);
      element.querySelector('input[type=password]')?.select();
    } finally {
      element.ariaBusy = 'false';
    }
  };
  const buttons = actions.map((action) => button(action.label, () => perform(action), { kind: action.kind }));
  const primary = buttons.find((each) => each.matches('.primary'));
  if (!actions.some((action) => /^(Cancel|Close|Done)$/.test(action.label))) {
    buttons.unshift(button(actions.length ? 'Cancel' : 'Close', () => close()));
  }
  const element = h(
    'dialog',
    { class: wide ? 'dialog wide' : 'dialog', 'aria-labelledby': heading.id, onclose: () => close() },
    heading,
    h('div', { class: 'dialog-body stack' }, typeof body === 'string' ? h('p', body) : body),
    problem,
    h('div', { class: 'dialog-actions' }, buttons),
  );
  element.addEventListener('keydown', (event) => {
    if (event.key !== 'Enter' || event.defaultPrevented || event.target.matches('textarea, button, a, summary')) return;
    event.preventDefault();
    primary?.click();
  });
  signal?.addEventListener('abort', () => close());
  document.body.append(element);
  element.showModal();
  if (document.activeElement === buttons[0]) primary?.focus();
  return Object.assign(promise, { close });
}

/**
 * @param {{title: string, text: string, action: string, danger?: boolean}} options
 * @returns {Promise<boolean>}
 */
export async function confirmDialog({ title, text, action, danger }) {
  const actions = [{ label: action, kind: danger ? 'danger' : 'primary', run: () => true }];
  return (await dialog({ title, body: text, actions })) === true;
}

/** Dismisses every dialog that is open. */
export function closeDialogs() {
  for (const element of document.querySelectorAll('dialog')) element.close();
}
