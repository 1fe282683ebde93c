import { askAgain } from '../core/ask-again.js';
import { button, h, icon } from '../core/dom.js';
import { counted } from '../core/format.js';
import { state } from '../core/store.js';

/**
 * Says that protected items were left out, and offers to take them in.
 * @param {number} count
 * @returns {HTMLElement|null}
 */
export function withheldNotice(count) {
  if (!count) return null;
  const text = `The contents of ${counted(count, 'protected item')} were left out.`;
  const offer = state.revealed
    ? h('span', { class: 'muted' }, 'Open one to give its folder’s password.')
    : button('Include', () => askAgain({ need: 'proof' }), { kind: 'quiet' });
  return h('div', { class: 'banner withheld', role: 'status' }, icon('lock'), h('span', text), offer);
}
