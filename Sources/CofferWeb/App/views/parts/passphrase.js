// Choosing a passphrase.
import { field } from '../../core/dom.js';
import { filled, secretInput, stack } from './controls.js';

/**
 * Two inputs for a new secret. `read` gives it, or throws if it is blank or they differ.
 * @param {string} [label]
 * @param {string} [hint]
 * @returns {{node: HTMLElement, read: () => string}}
 */
export function newPassphrase(label = 'New passphrase', hint = 'Four or five random words make a good one.') {
  const [first, second] = [secretInput(), secretInput()];
  function read() {
    filled(first, `Fill in “${label}”.`);
    if (first.value === second.value) return first.value;
    second.select();
    throw new Error('The two are not the same. Type them again.');
  }
  return { node: stack(field(label, first, hint), field('The same again', second)), read };
}

/**
 * An input for the passphrase of the open space.
 * @returns {{node: HTMLElement, read: () => string}}
 */
export function currentPassphrase() {
  const input = secretInput();
  return { node: field('Your passphrase', input), read: () => filled(input, 'Type your passphrase.') };
}
