import { button, fill, h } from '../core/dom.js';
import { menuButton } from '../core/menu.js';

/**
 * @typedef {object} ItemAction
 * @property {string} label
 * @property {string} icon
 * @property {() => Promise<any>} run Gives something true if it was carried out.
 * @property {boolean} [prominent] Whether it has a button of its own.
 */

/**
 * The bar that shows while items are selected.
 * @param {{actions: (items: object[]) => (ItemAction|false)[], clear: () => void, selectAll: () => any}} options
 * @returns {{element: HTMLElement, update: (items: object[]) => void, pressDelete: () => void}}
 */
export function selectionBar({ actions, clear, selectAll }) {
  const count = h('strong', { role: 'status' });
  const buttons = h('div', { class: 'selection-actions' });
  const element = h(
    'div',
    { class: 'selection-bar', role: 'toolbar', 'aria-label': 'Selection', hidden: true },
    button('Clear the selection', clear, { icon: 'close', kind: 'quiet', iconOnly: true }),
    count,
    buttons,
  );
  let deleteButton;
  const update = (items) => {
    element.hidden = !items.length;
    count.textContent = `${items.length.toLocaleString('en-GB')} selected`;
    const all = (items.length ? actions(items) : []).filter(Boolean).map((action) => ({
      ...action,
      run: async () => (await action.run()) && clear(),
    }));
    const prominent = all.filter((action) => action.prominent);
    const own = prominent.map(({ label, run, icon }) => button(label, run, { icon, kind: 'quiet' }));
    deleteButton = own[prominent.findIndex(({ icon }) => icon === 'trash')];
    const rest = [{ label: 'Select all', icon: 'check', run: selectAll }, ...all.filter((each) => !each.prominent)];
    fill(buttons, own, menuButton('More actions', () => rest, { icon: 'more', kind: 'quiet', iconOnly: true }));
  };
  return { element, update, pressDelete: () => deleteButton?.click() };
}
