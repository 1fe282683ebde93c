// Making a vault. Nothing is made until the phrase has been written down and confirmed.
import { api } from '../../core/api.js';
import { button } from '../../core/dom.js';
import { refreshState } from '../../core/store.js';
import { cautions, filled } from '../parts/controls.js';
import { newPassphrase } from '../parts/passphrase.js';
import { phraseQuiz, wordList } from '../parts/phrase.js';
import { backupBox, placeFields } from '../parts/place.js';
import { printRecoverySheet } from '../parts/sheets.js';
import { showScreen } from './screen.js';

const printButton = (phrase, remotes) =>
  button('Print a recovery sheet', () => printRecoverySheet(phrase, remotes), { kind: 'quiet', icon: 'print' });

/**
 * @param {HTMLElement} root
 * @param {() => void} back
 */
export function showCreate(root, back) {
  const passphrase = newPassphrase('Passphrase');
  let phrase;

  const choosePassphrase = () => showScreen(root, {
    step: 'Step 1 of 4', title: 'Choose a passphrase', text: 'You will type it to open the vault on this computer.',
    body: [passphrase.node],
    back,
    submit: {
      label: 'Continue',
      async run() {
        passphrase.read();
        phrase ??= (await api.post('/phrase')).phrase;
        writeDown();
      },
    },
  });

  const writeDown = () => showScreen(root, {
    step: 'Step 2 of 4', symbol: 'key', title: 'Write down these words',
    text: 'They bring the vault back if you forget the passphrase or lose this computer.',
    body: [wordList(phrase), cautions(
      'Keep them on paper, away from the computer. Whoever has them can read any copy of the vault.',
      'If you lose both the words and the passphrase, nobody can open it.')],
    back: choosePassphrase,
    others: [printButton(phrase)],
    submit: { label: 'I have written them down', run: confirmWords },
  });

  function confirmWords() {
    const quiz = phraseQuiz(phrase);
    showScreen(root, {
      step: 'Step 3 of 4', symbol: 'key', title: 'Check your copy', text: 'Type these words from what you wrote down.',
      body: [quiz.node],
      back: writeDown,
      submit: {
        label: 'Create the vault',
        busy: 'Creating…',
        async run() {
          quiz.check();
          await api.post('/vault', { phrase, passphrase: passphrase.read() });
          chooseBackup(root, phrase);
        },
      },
    });
  }

  choosePassphrase();
}

function chooseBackup(root, phrase) {
  const hint = 'A folder such as /media/usb/coffer, or an S3, WebDAV or relay address.';
  const backup = backupBox(true);
  let isChosen = false;
  backup.input.addEventListener('change', () => {
    isChosen = true;
  });
  // A relay has a quota, which a backup would only ever fill.
  function onKind(kind) {
    if (!isChosen) backup.input.checked = kind !== 'relay';
  }
  const place = placeFields('Backup place', hint, { isNew: true, onKind });
  showScreen(root, {
    step: 'Step 4 of 4', symbol: 'sync', title: 'Choose a backup place',
    text: 'The words need a copy to open. Coffer keeps one up to date there, sealed so that the place cannot read it.',
    body: [place.node, backup.node],
    others: [button('Not now', () => finish(root, phrase, []), { kind: 'quiet' })],
    submit: {
      label: 'Back up here',
      busy: 'Setting up…',
      async run() {
        filled(place.input, 'Say where the backup should go, or choose “Not now”.');
        const remote = { name: 'backup', backup: backup.input.checked, ...place.read() };
        const { needs } = await api.post('/remotes', remote);
        const problem = await api.post('/sync').then(({ failed }) => failed?.[0]?.reason, (error) => error.message);
        finish(root, phrase, [{ ...remote, needs }], problem);
      },
    },
  });
}

function finish(root, phrase, remotes, problem) {
  showScreen(root, {
    symbol: 'check', title: 'Your vault is ready',
    text: remotes.length > 0
      ? 'The recovery sheet now names your backup place too.'
      : 'It has no backup yet. You can add one in Settings, under “Sync and devices”.',
    body: problem ? [cautions(`The first backup did not finish: ${problem}`)] : [],
    others: [printButton(phrase, remotes)],
    submit: { label: 'Open the vault', run: refreshState },
  });
}
