import { button, h } from './dom.js';

/** @typedef {{label: string, icon?: string, run: () => any}} Choice */

/**
 * A button that opens a menu.
 * @param {string} label
 * @param {() => (Choice|false)[]} choices Asked for each time that it opens.
 * @param {object} [options] As for `button`.
 * @returns {HTMLButtonElement}
 */
export function menuButton(label, choices, options) {
  const opener = button(label, () => openMenu(opener, label, choices().filter(Boolean)), options);
  opener.setAttribute('aria-haspopup', 'menu');
  return opener;
}

function openMenu(opener, label, choices) {
  const close = () => {
    menu.remove();
    opener.focus();
  };
  const entries = choices.map((choice) => {
    const choose = () => {
      close();
      return choice.run();
    };
    return Object.assign(button(choice.label, choose, { icon: choice.icon, kind: 'quiet' }), { role: 'menuitem' });
  });
  const onkeydown = (event) => {
    const at = entries.indexOf(document.activeElement);
    const to = { ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: -1 }[event.key];
    if (to !== undefined) entries.at(to % entries.length).focus();
    else if (['Escape', 'Tab'].includes(event.key)) close();
    else return;
    event.preventDefault();
    event.stopPropagation();
  };
  const ontoggle = (event) => event.newState === 'closed' && menu.remove();
  const props = { class: 'popup-menu', role: 'menu', 'aria-label': label, popover: 'auto', onkeydown, ontoggle };
  const menu = h('div', props, entries);
  opener.after(menu);
  menu.showPopover();
  const { top, right, bottom } = opener.getBoundingClientRect();
  menu.style.left = `${Math.max(8, right - menu.offsetWidth)}px`;
  const fitsBelow = bottom + menu.offsetHeight + 12 < innerHeight;
  menu.style.top = `${fitsBelow ? bottom + 4 : Math.max(8, top - menu.offsetHeight - 10)}px`;
  entries[0]?.focus();
}
