// Showing a recovery phrase, and checking that it was written down.
import { field, h } from '../../core/dom.js';
import { textInput } from './controls.js';

const ASKED = 3;

/**
 * @param {string} phrase
 * @param {string} [label]
 * @returns {HTMLElement}
 */
export function wordList(phrase, label = 'Recovery phrase') {
  const words = phrase.split(' ').map((word) => h('li', word));
  return h('ol', { class: 'word-list', 'aria-label': label, translate: 'no' }, ...words);
}

/**
 * Inputs for a few of the words, chosen at random. `check` throws unless they are right.
 * @param {string} phrase
 * @returns {{node: HTMLElement, check: () => void}}
 */
export function phraseQuiz(phrase) {
  const words = phrase.split(' ');
  const positions = new Set();
  while (positions.size < ASKED) positions.add(Math.floor(Math.random() * words.length));
  const questions = [...positions].sort((a, b) => a - b).map((position) => ({ position, input: textInput() }));
  function check() {
    const wrong = questions.find(({ position, input }) => input.value.trim().toLowerCase() !== words[position]);
    if (!wrong) return;
    wrong.input.select();
    throw new Error(`That is not word ${wrong.position + 1}. Look at what you wrote down.`);
  }
  const fields = questions.map(({ position, input }) => field(`Word ${position + 1}`, input));
  return { node: h('div', { class: 'phrase-quiz' }, ...fields), check };
}
