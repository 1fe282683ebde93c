/**
 * The query for what is in a search box. The last word may be half typed, so it matches as the start of one.
 * @param {string} text
 * @returns {string}
 */
export const asTyped = (text) => (/(^|\s)[\p{L}\p{N}][^\s:"*]*$/u.test(text) ? `${text}*` : text).trim();
