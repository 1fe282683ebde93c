// The address at which a relay takes mail for this space, who may write to it, and the mail that is held.
import { copy } from '../../core/clipboard.js';
import { confirmDialog, dialog } from '../../core/dialog.js';
import { button, field, h, newId } from '../../core/dom.js';
import { counted, formatSize, formatTime } from '../../core/format.js';
import { report, toast } from '../../core/toast.js';
import { choice, filled, textInput } from '../parts/controls.js';
import { chip, group, row } from './rows.js';

const POLICIES = [['hold', 'Hold it for me'], ['approved', 'Discard it'], ['anyone', 'File it']];

/** A row whose control is saved as soon as it changes, and goes back if that is refused. */
function controlRow(label, text, control, read, relay) {
  const { value, checked } = control;
  const hint = h('span', { id: newId() }, text);
  control.setAttribute('aria-describedby', hint.id);
  async function save() {
    await relay.post('/inbox', read(control));
    await relay.refresh();
    // The control has been drawn afresh, under the same id.
    if (document.activeElement === document.body) document.getElementById(control.id)?.focus();
  }
  control.addEventListener('change', () => save().catch((error) => {
    Object.assign(control, { value, checked });
    report(error);
  }));
  return row(h('label', { for: control.id }, label), hint, control);
}

async function changeAddress(relay) {
  const text = 'Mail to the old address is discarded from now on, and its senders are not told.';
  if (await confirmDialog({ title: 'Change the address?', text, action: 'Change it', danger: true })) {
    await relay.post('/inbox', { new_address: true });
  }
}

function approveSender(relay) {
  const input = textInput({ inputmode: 'email' });
  const run = () => relay.post('/inbox', { add: [filled(input, 'Type an address, or @ and a domain.').trim()] });
  const body = field('Sender', input, 'An address such as bills@example.com, or @example.com for all of a domain.');
  return dialog({ title: 'Approve a sender', body, actions: [{ label: 'Approve', kind: 'primary', run }] });
}

function senderChip(sender, relay) {
  const remove = () => relay.post('/inbox', { remove: [sender] });
  return h('span', { class: 'chip' }, h('span', { class: 'clipped' }, sender),
    relay.act(`Remove ${sender}`, remove, { icon: 'close', kind: 'quiet', iconOnly: true }));
}

function termsRows({ address, policy, senders }, relay) {
  const approved = senders.length > 0
    ? h('div', { class: 'row senders' }, senders.map((sender) => senderChip(sender, relay)))
    : 'Nobody yet.';
  const select = Object.assign(choice(POLICIES, policy), { id: 'inbox-policy' });
  const hint = policy === 'anyone'
    ? 'Whoever learns the address can put mail in your vault.'
    : 'Mail from an approved sender is filed if it is verified, and held if not.';
  return [
    row('Address', h('code', { class: 'inbox-address' }, address),
      button('Copy', () => copy(address).then(() => toast('Copied.')), { icon: 'copy' }),
      relay.act('New address', () => changeAddress(relay))),
    row('Approved senders', approved, relay.act('Approve a sender', () => approveSender(relay), { icon: 'plus' })),
    controlRow('Mail from anyone else', hint, select, ({ value }) => ({ policy: value }), relay),
  ];
}

/** @type {(inbox: object, takesMail: boolean, relay: import('./relay.js').Relay) => HTMLElement} */
export function inboxGroup(inbox, takesMail, relay) {
  const toggle = h('input', { id: 'inbox-on', type: 'checkbox', role: 'switch', checked: inbox.on });
  return group('Inbox',
    takesMail
      ? controlRow('Take mail', 'The relay sees each message as it arrives, and seals it. A sync files it.', toggle,
        ({ checked }) => ({ on: checked }), relay)
      : row('This relay takes no mail', 'Its operator can connect it to a mail server.'),
    takesMail && inbox.on && termsRows(inbox, relay),
    inbox.waiting > 0 && row(`${counted(inbox.waiting, 'message')} waiting`, 'The next sync files what is waiting.'),
    inbox.discarded > 0 && row(`${counted(inbox.discarded, 'message')} discarded`,
      'For being over a limit: too many in a day, too many attachments, or too much waiting.'));
}

function heldRow({ id, from, subject, received, verified, size }, relay) {
  const accept = () => relay.post('/inbox/accept', { id }).then(() => toast('Filed.'));
  async function discard() {
    const text = 'It is deleted from the relay, unread.';
    if (await confirmDialog({ title: 'Discard this message?', text, action: 'Discard', danger: true })) {
      await relay.post('/inbox/discard', { id });
    }
  }
  return row([subject || 'No subject', chip(verified ? 'Verified' : 'Unverified')],
    [from || 'No sender', formatTime(received), formatSize(size)].join(' · '),
    relay.act('Accept', accept), relay.act('Discard', discard, { kind: 'danger' }));
}

/** @type {(held: object[], relay: import('./relay.js').Relay) => HTMLElement|false} */
export function heldGroup(held, relay) {
  return held.length > 0 && group('Held mail',
    h('p', { class: 'settings-note muted' }, 'It is kept for 30 days. Anyone can write an unverified sender’s name.'),
    held.map((letter) => heldRow(letter, relay)));
}
