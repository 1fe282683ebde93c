// How a card is shown.
import { mediaURL } from '../../core/api.js';
import { copySecret } from '../../core/clipboard.js';
import { button, h, icon } from '../../core/dom.js';
import { tinted } from '../parts/tint.js';

/** The usual types, with their labels. */
export const CARD_TYPES = [['loyalty', 'Loyalty'], ['payment', 'Payment'], ['id', 'ID']];

const MASK = '••••';
const SHOWN_PICTURE = /^image\/(jpeg|png|gif|webp|avif)$/;
const labelOf = (name) => name.replace(/^(pin|puk|cv[vc])$|^./i, (start) => start.toUpperCase());

/**
 * A picture of a card, with nothing on it that a list may not show.
 * @param {object} card
 * @returns {HTMLElement}
 */
export function cardFace(card) {
  const type = card.withheld ? 'Protected' : new Map(CARD_TYPES).get(card.type) ?? card.type;
  const face = h('span', { class: 'card-face' },
    h('span', h('strong', { class: 'clipped' }, card.title),
      card.pinned && icon('star'), card.withheld && icon('lock')),
    h('span', h('span', { class: 'card-number' }, card.masked?.number), h('span', { class: 'clipped' }, type)));
  return tinted(face, card.title);
}

function secretRow(card, name, value) {
  const isPlain = name === 'number' || name === 'barcode';
  const text = h('span', { class: 'card-number' }, isPlain ? value : MASK);
  const toggle = button(`Show ${labelOf(name)}`, () => {
    const isShown = toggle.ariaPressed !== 'true';
    toggle.ariaPressed = isShown;
    text.textContent = isShown ? value : MASK;
  }, { icon: 'eye', iconOnly: true, kind: 'quiet' });
  toggle.ariaPressed = false;
  const copy = button(`Copy ${labelOf(name)}`, () => copySecret(value, [card.id]),
    { icon: 'copy', iconOnly: true, kind: 'quiet' });
  return h('div', h('dt', labelOf(name)), h('dd', text, !isPlain && toggle, copy));
}

function photo(card, { name, media_type: type }, position) {
  const side = labelOf(name.replace(/\.[^.]*$/, ''));
  const picture = SHOWN_PICTURE.test(type)
    ? h('img', { src: mediaURL(`/items/${card.id}/original`, { attachment: position }), alt: `${side} of the card` })
    : h('p', { class: 'banner' }, 'A browser cannot show a photo in this format.');
  return h('figure', picture, h('figcaption', { class: 'muted' }, side));
}

/**
 * @param {object} card With its secrets.
 * @returns {HTMLElement}
 */
export function cardDetails(card) {
  const { number, ...others } = card.secrets;
  const { barcode } = card;
  const scanned = barcode?.text !== number?.replaceAll(' ', '') && barcode?.text;
  const rows = [
    ...Object.entries({ number, barcode: scanned, ...others }).filter(([, value]) => value)
      .map(([name, value]) => secretRow(card, name, value)),
    ...Object.entries({ ...card.fields, tags: card.tags.join(', ') }).filter(([, value]) => value !== '')
      .map(([name, value]) => h('div', h('dt', labelOf(name)), h('dd', h('span', String(value))))),
  ];
  return h('div', { class: 'card-details' },
    h('div', { class: 'stack' }, cardFace(card),
      barcode?.image && h('div', { class: 'card-barcode' }, h('img', { src: barcode.image, alt: 'Barcode' }))),
    h('div', { class: 'stack' },
      rows.length > 0
        ? h('dl', { class: 'panel' }, rows)
        : h('p', { class: 'muted' }, 'Choose “Edit” to add a number.'),
      h('div', { class: 'card-photos' }, card.attachments?.map((file, position) => photo(card, file, position)))));
}
