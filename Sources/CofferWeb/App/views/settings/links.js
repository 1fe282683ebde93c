// The share links that a relay still has.
import { lifeChoice } from '../../actions/links.js';
import { confirmDialog, dialog } from '../../core/dialog.js';
import { field } from '../../core/dom.js';
import { counted, formatSize, formatTime } from '../../core/format.js';
import { chip, group, row } from './rows.js';

const NAMED = 3;

function nameOf({ items }) {
  const titles = items.slice(0, NAMED).map(({ title }) => title).join(', ') || 'Items that are not on this device';
  return items.length > NAMED ? `${titles} and ${items.length - NAMED} more` : titles;
}

function renew(link, relay) {
  const life = lifeChoice();
  const run = () => relay.post('/links/renew', { id: link.id, expires: life.value });
  const body = field('Expires after', life, 'Counted from now. The link and its count of opens stay the same.');
  return dialog({ title: 'Renew the link', body, actions: [{ label: 'Renew', kind: 'primary', run }] });
}

async function revoke(link, relay) {
  const text = `The relay deletes its copy of ${nameOf(link)}. Whoever has opened the link keeps what they saved.`;
  if (await confirmDialog({ title: 'Revoke the link?', text, action: 'Revoke', danger: true })) {
    await relay.post('/links/revoke', { id: link.id });
  }
}

function linkRow(link, relay) {
  const opens = link.limit ? `${link.opens} of ${counted(link.limit, 'open')} used` : counted(link.opens, 'open');
  const facts = link.locked
    ? ['It had too many wrong passphrases', opens]
    : [`Expires ${formatTime(link.expires)}`, opens, formatSize(link.size)];
  return row([nameOf(link), link.locked && chip('Locked')], facts.join(' · '),
    !link.locked && relay.act('Renew', () => renew(link, relay)),
    relay.act('Revoke', () => revoke(link, relay), { kind: 'danger' }));
}

/** @type {(links: object[], relay: import('./relay.js').Relay) => HTMLElement} */
export function linksGroup(links, relay) {
  return group('Links', links.map((link) => linkRow(link, relay)),
    links.length === 0 && row('No links', 'Open or select items, and choose “Share a link” among their actions.'));
}
