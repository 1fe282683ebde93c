// The frame of the screens that come before a space is open.
import { button, h, icon } from '../../core/dom.js';

/**
 * Shows one screen in place of the last.
 * @param {HTMLElement} root
 * @param {object} screen
 * @param {string} screen.title
 * @param {string} [screen.text]
 * @param {string} [screen.symbol] An icon's name.
 * @param {string} [screen.step] Such as "Step 1 of 4".
 * @param {Node[]} [screen.body]
 * @param {{label: string, busy?: string, run: () => unknown}} [screen.submit] What `run` throws is shown.
 * @param {() => void} [screen.back]
 * @param {Node[]} [screen.others] Lesser actions.
 */
export function showScreen(root, { title, text, symbol = 'lock', step, body = [], submit, back, others = [] }) {
  const problem = h('p', { class: 'entry-problem', role: 'alert' });
  const primary = submit && h('button', { type: 'submit', class: 'primary' }, submit.label);
  const lesser = h('fieldset', { class: 'entry-others' },
    back && button('Back', back, { kind: 'quiet', icon: 'back' }), ...others);

  function setBusy(isBusy) {
    primary.disabled = lesser.disabled = isBusy;
    primary.textContent = (isBusy && submit.busy) || submit.label;
  }

  async function onsubmit(event) {
    event.preventDefault();
    problem.textContent = '';
    setBusy(true);
    try {
      await submit.run();
    } catch (error) {
      problem.textContent = error.message.replace(/^[a-z](?=[a-z]*[ ,])/, (first) => first.toUpperCase());
    }
    setBusy(false);
  }

  const heading = h('h1', { tabindex: '-1' }, title);
  const form = h('form', { class: 'entry-card', autocomplete: 'off', onsubmit },
    h('header', h('span', { class: 'entry-symbol' }, icon(symbol)), step && h('p', { class: 'entry-step' }, step),
      heading, text && h('p', { class: 'muted' }, text)),
    ...body, problem, primary, lesser);
  root.replaceChildren(h('div', { class: 'entry' }, form));
  (form.querySelector('input, textarea') ?? heading).focus();
}
