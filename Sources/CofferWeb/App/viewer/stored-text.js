import { h } from '../core/dom.js';

const longest = 500000;

/**
 * Roughly what a query looks for in text. The server decides what is found; this only points to it.
 * @param {string} [query]
 * @returns {RegExp|null}
 */
export function patternFor(query = '') {
  const terms = (query.match(/-?(\w+:)?("[^"]*"?|\S+)/g) ?? []).filter((term) => !/^(-|\w+:)/.test(term));
  const letter = '[\\p{L}\\p{N}]';
  const patterns = terms.flatMap((term) => {
    const words = term.match(/[\p{L}\p{N}]+/gu);
    return words ? words.join('[^\\p{L}\\p{N}]+') + (/\*"?$/.test(term) ? `${letter}*` : '') : [];
  });
  return patterns.length ? new RegExp(`(${patterns.join('|')})`, 'iu') : null;
}

/**
 * The text that was read from a file, as text whatever the file was.
 * @param {string[]} pages
 * @param {string} [query]
 * @param {number} [start] The page to go to, if the query marks nothing.
 * @returns {HTMLElement}
 */
export function storedText(pages, query, start) {
  const pattern = patternFor(query);
  let room = longest;
  const sheets = pages.map((page) => {
    const text = page.slice(0, Math.max(0, room));
    room -= page.length;
    const parts = pattern ? text.split(pattern) : [text];
    return text.trim() && h('pre', { class: 'text-sheet' }, parts.map((part, at) => (at % 2 ? h('mark', part) : part)));
  });
  const cut = room < 0 && h('p', { class: 'banner' }, 'This is only the start. Download it to see the rest.');
  const props = { class: 'sheets', tabindex: 0, role: 'region', 'aria-label': 'Text' };
  const element = h('div', props, sheets.filter(Boolean), cut);
  requestAnimationFrame(() => {
    const mark = element.querySelector('mark');
    if (mark) mark.scrollIntoView({ block: 'center' });
    else if (sheets[start - 1]) element.scrollTop = sheets[start - 1].offsetTop - 12;
  });
  return element;
}
