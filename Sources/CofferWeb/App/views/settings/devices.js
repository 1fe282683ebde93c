// Letting a device in, and shutting one out.
import { api } from '../../core/api.js';
import { dialog } from '../../core/dialog.js';
import { button, emptyState, fill, h } from '../../core/dom.js';
import { hasEnded } from '../../core/locking.js';
import { refreshState } from '../../core/store.js';
import { cautions } from '../parts/controls.js';
import { currentPassphrase } from '../parts/passphrase.js';
import { poll } from '../parts/poll.js';
import { newPhraseDialog } from './new-phrase.js';

function pairingStage({ state, code, image, name, problem }) {
  const answer = (approve) => api.post('/pairing/answer', { approve });
  switch (state) {
    case 'waiting':
      return [
        h('p', { class: 'muted' }, 'On the other device, open Coffer, choose “Join another device”, and give it this '
          + 'code. It works once, for 15 minutes.'),
        image && h('img', { class: 'qr', src: image, alt: 'QR code of the pairing code' }),
        h('code', { class: 'literal' }, code),
      ];
    case 'asking':
      return emptyState('sync', `Let “${name}” join?`, 'It will be able to read and change everything in this space.',
        h('div', { class: 'row' }, button('Refuse', () => answer(false)),
          button('Let it join', () => answer(true), { kind: 'primary' })));
    case 'joined':
      return emptyState('check', 'Paired', 'The other device has joined, and is fetching the space.');
    default:
      return emptyState('warning', 'Not paired', problem ?? 'The code has ended. Close this, and pair again.');
  }
}

/** @returns {Promise<void>} Settles once the code can no longer be used. */
export async function pairDialog() {
  const passphrase = currentPassphrase();
  const run = () => api.post('/pairing', { passphrase: passphrase.read() });
  const started = await dialog({
    title: 'Pair a device',
    body: passphrase.node,
    actions: [{ label: 'Show a code', kind: 'primary', run }],
  });
  if (!started) return;
  const place = h('div', { class: 'stack pairing', 'aria-live': 'polite' });
  let shown;
  function show(status) {
    if (shown !== status.state) fill(place, pairingStage(status));
    shown = status.state;
  }
  show(started);
  await poll('/pairing', dialog({ title: 'Pair a device', body: place }), show);
  if (!hasEnded()) await api.post('/pairing/stop');
}

/**
 * Gives the space a new phrase and key.
 * @param {{id: string, name: string}} [device] One to shut out.
 * @returns {Promise<void>}
 */
export async function rotateDialog(device) {
  const passphrase = currentPassphrase();
  const result = await newPhraseDialog({
    title: device ? `Shut out “${device.name}”` : 'Change the key',
    notes: cautions(
      'The space gets these new words. Every device that you keep must join again, and shares must be made afresh.',
      'The old words still open whatever was stored before, and old backups need them, so keep them too.',
      device ? 'Change the passwords of any servers that the device knew.' : 'Your passphrase stays the same.'),
    fields: passphrase.node,
    action: device ? 'Shut it out' : 'Change the key',
    run: (phrase) => api.post('/rotate', { passphrase: passphrase.read(), phrase, device: device?.id }),
  });
  if (result) await refreshState();
}
