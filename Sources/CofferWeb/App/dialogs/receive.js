// Lets a phone on the same network send files, or read chosen codes, for as long as the dialog is open.
import { api } from '../core/api.js';
import { dialog } from '../core/dialog.js';
import { button, emptyState, fill, h } from '../core/dom.js';
import { counted } from '../core/format.js';
import { hasEnded } from '../core/locking.js';
import { poll } from '../views/parts/poll.js';

function fingerprintNote(fingerprint) {
  return h('div', { class: 'field' },
    h('small', { class: 'muted' }, 'The phone will warn about the certificate, which was made just now. Go on only if '
      + 'its SHA-256 fingerprint is:'),
    h('code', { class: 'literal' }, fingerprint));
}

function stage({ state, url, image, fingerprint, ended }, isForCodes, restart) {
  if (state === 'off') {
    const reason = ended ? `${ended[0].toUpperCase()}${ended.slice(1)}`.replace(/\.?$/, '.') : '';
    return emptyState('phone', 'Stopped', `${reason} The phone can no longer reach this computer.`,
      button('Start again', restart));
  }
  if (state === 'connected') {
    const text = isForCodes ? 'It shows the codes that you chose.' : 'Take photos or choose files on it.';
    return [emptyState('check', 'A phone is connected', text), fingerprintNote(fingerprint)];
  }
  return [
    h('p', { class: 'muted' }, 'Scan this with a phone that is on the same network. It works once.'),
    h('img', { class: 'qr', src: image, alt: 'QR code of the address' }),
    h('code', { class: 'literal' }, url),
    fingerprintNote(fingerprint),
  ];
}

/**
 * @param {{codes?: string[]}} [offer] The ids of codes to show. Without them the phone can only upload.
 * @returns {Promise<void>} Settles once the dialog has closed and the server has stopped.
 */
export async function receiveDialog({ codes } = {}) {
  const place = h('div', { class: 'stack pairing' });
  const count = h('p', { class: 'pairing-status', role: 'status' });
  let shown;

  function show(status) {
    const received = status.received > 0 && `${counted(status.received, 'file')} received`;
    const text = received || (status.state === 'waiting' ? 'Waiting for a phone…' : '');
    if (count.textContent !== text) count.textContent = text;
    if (shown !== status.state) fill(place, stage(status, Boolean(codes), start));
    shown = status.state;
  }

  const start = async () => show(await api.post('/receive', { codes }));
  await start();
  const closed = dialog({
    title: codes ? 'Show codes on a phone' : 'Add from a phone',
    body: [
      place, count, h('small', { class: 'muted' }, 'It stops when you close this, on lock, or after 5 idle minutes.'),
    ],
    actions: [{ label: 'Done', kind: 'primary' }],
  });
  await poll('/receive', closed, show);
  if (!hasEnded()) await api.post('/receive/stop');
}
