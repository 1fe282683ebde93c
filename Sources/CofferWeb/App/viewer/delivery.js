import { h, icon } from '../core/dom.js';

const note = (tone, iconName, title, text) =>
  h('div', { class: `banner ${tone}` }, icon(iconName), h('span', h('strong', title), ' ', text));

/**
 * What the relay said about an item that came through the inbox.
 * @param {{delivery?: {verified: boolean, dropped: string[], archives: string[]}}} item
 * @returns {HTMLElement|null}
 */
export function deliveryNotes({ delivery }) {
  if (!delivery) return null;
  const { verified, dropped, archives } = delivery;
  return h('div', { class: 'delivery' },
    verified
      ? note('', 'verified', 'Verified sender.', 'The relay’s mail server vouched for the sender’s domain.')
      : note('warning', 'question', 'Unverified sender.', 'Anyone could have written this in their name.'),
    dropped.length > 0 && note('warning', 'trash', 'Dropped as unsafe:', dropped.join(', ')),
    archives.length > 0 && note('warning', 'warning', 'Archives, not checked inside:', archives.join(', ')));
}
