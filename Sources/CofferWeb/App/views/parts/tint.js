// A colour for a thing that has no picture, since no logo is ever fetched.

/**
 * Sets `--hue` on an element, always the same for the same name.
 * @param {HTMLElement} element
 * @param {string} name
 * @returns {HTMLElement} The element.
 */
export function tinted(element, name) {
  element.style.setProperty('--hue', [...name].reduce((hue, letter) => (hue * 31 + letter.codePointAt(0)) % 359, 7));
  return element;
}
