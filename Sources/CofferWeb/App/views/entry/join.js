// Joining a space that another device has.
import { api } from '../../core/api.js';
import { field } from '../../core/dom.js';
import { refreshState } from '../../core/store.js';
import { filled, textInput } from '../parts/controls.js';
import { newPassphrase } from '../parts/passphrase.js';
import { placeFields } from '../parts/place.js';
import { showScreen } from './screen.js';

/**
 * @param {HTMLElement} root
 * @param {() => void} back
 */
export function showJoin(root, back) {
  const [code, name] = [textInput(), textInput()];
  const place = placeFields('Shared place (optional)',
    'The folder or server that the other device syncs with. Leave it empty to connect over your network.');
  const passphrase = newPassphrase('Passphrase for this device');

  async function run() {
    const { location, credentials } = place.read();
    await api.post('/join', {
      code: filled(code, 'Type the code that the other device shows.').trim(), passphrase: passphrase.read(),
      name: name.value.trim() || undefined, from: location, credentials,
    }, { ask: false });
    await refreshState();
  }

  showScreen(root, {
    symbol: 'sync', title: 'Join another device',
    text: 'On that device, open Settings, then “Sync and devices”, and choose “Pair a device”.',
    body: [field('Pairing code', code), place.node, field('Name of this device (optional)', name), passphrase.node],
    back,
    submit: { label: 'Join', busy: 'Waiting for the other device to agree…', run },
  });
}
