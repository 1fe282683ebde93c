// Building the page.

/**
 * Strings among the children become text, never markup. `false` is left out.
 * @param {string} tag
 * @param {object} properties
 * @param {...(Node|string|false)} children
 * @returns {HTMLElement}
 */
export function h(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.filter(Boolean));
  return element;
}

/** @type {(count: number, noun: string) => string} */
export const counted = (count, noun) => `${count.toLocaleString('en-GB')} ${noun}${count === 1 ? '' : 's'}`;

/** @type {(bytes: number) => string} */
export function formatSize(bytes) {
  if (bytes < 1000) return counted(bytes, 'byte');
  const power = Math.min(3, Math.floor(Math.log10(bytes) / 3));
  const amount = bytes / 1000 ** power;
  return `${amount.toFixed(amount < 10 ? 1 : 0)} ${['kB', 'MB', 'GB'][power - 1]}`;
}
