import { h } from '../core/dom.js';

const ruler = document.createElement('canvas').getContext('2d');
ruler.font = '100px sans-serif';

/**
 * Invisible words that lie over a page's picture, so that they can be selected. Hits are `mark` elements.
 * @param {{width: number, height: number, words: object[]}} page As the API gives it.
 * @returns {HTMLElement}
 */
export function textLayer({ width, height, words }) {
  const elements = words.map((word, index) => {
    const [along, across] = word.turns % 2 ? [word.height, word.width] : [word.width, word.height];
    const natural = (ruler.measureText(word.text).width * across) / 100 || 1;
    const element = h(word.match ? 'mark' : 'span', word.text);
    Object.assign(element.style, {
      left: `${((word.left + word.width / 2) / width) * 100}%`,
      top: `${((word.top + word.height / 2) / height) * 100}%`,
      fontSize: `${(across / width) * 100}cqw`,
      transform: `translate(-50%, -50%) rotate(${(word.turns ?? 0) * 90}deg) scaleX(${along / natural})`,
    });
    const endsLine = !(word.turns % 2) && Math.abs(words[index + 1]?.top - word.top) > across / 2;
    return [element, endsLine ? '\n' : ' '];
  });
  return h('div', { class: 'text-layer' }, elements);
}
