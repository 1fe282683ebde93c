// Opening a space with its twelve words.
import { api } from '../../core/api.js';
import { field, h } from '../../core/dom.js';
import { refreshState } from '../../core/store.js';
import { filled, stack, tickBox } from '../parts/controls.js';
import { newPassphrase } from '../parts/passphrase.js';
import { placeFields } from '../parts/place.js';
import { showScreen } from './screen.js';

/**
 * @param {HTMLElement} root
 * @param {{hasVault: boolean, back: () => void}} options With no vault here, the place of a copy is needed.
 */
export function showRecover(root, { hasVault, back }) {
  const words = h('textarea', { rows: '3' });
  const place = placeFields('Where the copy is', 'A folder, a backup file, or an S3, WebDAV or relay address.');
  const passphrase = newPassphrase();
  const newKey = tickBox('Make a new device key, as the old one is lost. Any other space will need its words too.');
  const more = h('details', h('summary', 'From a copy, or with a lost device key'),
    stack(place.node, newKey.node));

  async function run() {
    const phrase = filled(words, 'Type the twelve words.');
    if (!hasVault) filled(place.input, 'Say where a copy of the vault is.');
    const { location, credentials } = place.read();
    await api.post('/recover', {
      phrase, passphrase: passphrase.read(), from: location, credentials, new_device_key: newKey.input.checked,
    }, { ask: false });
    await refreshState();
  }

  showScreen(root, {
    symbol: 'key', title: 'Recover a vault', text: 'Give the twelve words, and choose a new passphrase.',
    body: [
      field('Recovery phrase', words, 'In order. The first four letters of each word are enough.'),
      ...(hasVault ? [passphrase.node, more] : [place.node, passphrase.node]),
    ],
    back,
    submit: { label: 'Recover', busy: 'Recovering…', run },
  });
}
