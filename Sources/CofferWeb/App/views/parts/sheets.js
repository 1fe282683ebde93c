// The printed sheets: the recovery phrase, and shares of it.
import { h } from '../../core/dom.js';
import { wordList } from './phrase.js';

const today = () => new Date().toLocaleDateString('en-GB', { dateStyle: 'long' });

function sheet(title, ...body) {
  return h('section', h('h1', title), h('p', `Printed on ${today()}`), ...body);
}

// The sheets are in the page only while it prints, and print.css hides all else meanwhile.
async function print(sheets) {
  const paper = h('div', { class: 'paper' }, ...sheets);
  await Promise.all([...paper.querySelectorAll('img')].map((image) => image.decode()));
  document.querySelector('.paper')?.remove();
  document.body.append(paper);
  window.addEventListener('afterprint', () => paper.remove(), { once: true });
  window.print();
}

/**
 * @param {string} phrase
 * @param {{name: string, location: string, needs: string}[]} [remotes]
 * @returns {Promise<void>}
 */
export function printRecoverySheet(phrase, remotes = []) {
  const places = remotes.map(({ name, location, needs }) => h('li', `${name}: ${location}`, h('br'), `You need ${needs}.`));
  return print([sheet('Coffer recovery sheet',
    h('p', 'Whoever has these words and a copy of the vault can read all of it. Keep this sheet somewhere safe, '
      + 'away from the computer.'),
    wordList(phrase),
    h('h2', 'Where the copies are'),
    places.length > 0 ? h('ul', ...places) : h('div', { class: 'paper-blank' }),
    h('h2', 'To get the vault back'),
    h('p', 'Install Coffer, run “coffer ui”, and choose “Recover a vault”. Give the words, and the place of any '
      + 'one copy.'))]);
}

/**
 * @param {{words: string, image: string}[]} shares
 * @param {number} threshold
 * @returns {Promise<void>}
 */
export function printShares(shares, threshold) {
  return print(shares.map((share, position) => sheet(`Coffer recovery share ${position + 1} of ${shares.length}`,
    h('p', `Any ${threshold} of these shares give back the vault’s recovery phrase. Keep this one safe, and apart `
      + 'from the others.'),
    wordList(share.words),
    h('img', { src: share.image, alt: 'The share as a QR code' }),
    h('p', 'To use the shares, install Coffer and run “coffer recovery combine”. They follow SLIP-39.'))));
}
