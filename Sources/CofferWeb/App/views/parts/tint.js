// A colour for a thing that has no picture, since no logo is ever fetched.

/**
 * Sets `--hue` on an element, always the same for the same name.
 * @param {HTMLElement} element
 * @param {string} name
 * @returns {HTMLElement} The element.
 */
export function tinted(element, name) {
  const hash = [...name].reduce((sum, letter) => (sum * 31 + letter.codePointAt(0)) % 227, 7);
  // From green through blue to red, since dark yellows look muddy.
  element.style.setProperty('--hue', 150 + hash);
  return element;
}
