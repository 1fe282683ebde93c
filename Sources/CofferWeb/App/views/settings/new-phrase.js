// A change that brings a new recovery phrase. It is made only once the phrase has been written down and confirmed.
import { api } from '../../core/api.js';
import { dialog } from '../../core/dialog.js';
import { button, h } from '../../core/dom.js';
import { phraseQuiz, wordList } from '../parts/phrase.js';
import { printRecoverySheet } from '../parts/sheets.js';

const BACK = Symbol('back');

/**
 * @template T
 * @param {object} change
 * @param {string} change.title
 * @param {Node} change.notes Shown with the words.
 * @param {Node} change.fields Shown with the check of the words.
 * @param {string} change.action
 * @param {(phrase: string) => Promise<T>} change.run
 * @returns {Promise<T|undefined>} What `run` gave, unless the user gave up.
 */
export async function newPhraseDialog({ title, notes, fields, action, run }) {
  const { phrase } = await api.post('/phrase');
  const print = button('Print a recovery sheet', () => printRecoverySheet(phrase), { icon: 'print' });
  for (;;) {
    const isWritten = await dialog({
      title,
      body: [notes, h('h3', 'Write down these words'), wordList(phrase), h('div', print)],
      actions: [{ label: 'I have written them down', kind: 'primary', run: () => true }],
    });
    if (!isWritten) return undefined;
    const quiz = phraseQuiz(phrase);
    const confirm = () => {
      quiz.check();
      return run(phrase);
    };
    const result = await dialog({
      title,
      body: [h('p', { class: 'muted' }, 'Type these words from what you wrote down.'), quiz.node, fields],
      actions: [{ label: 'Back', run: () => BACK }, { label: action, kind: 'primary', run: confirm }],
    });
    if (result !== BACK) return result;
  }
}
