// Adding or editing a card.
import { api, toBase64 } from '../../core/api.js';
import { dialog } from '../../core/dialog.js';
import { button, field, h } from '../../core/dom.js';
import { choice, filled, secretInput, tagChanges, textInput, tickBox } from '../parts/controls.js';
import { CARD_TYPES } from './details.js';

const FORMATS = [
  ['code128', 'Code 128'], ['ean13', 'EAN-13'], ['qr', 'QR code'], ['aztec', 'Aztec'], ['codabar', 'Codabar'],
  ['code39', 'Code 39'], ['code93', 'Code 93'], ['data-matrix', 'Data Matrix'], ['ean8', 'EAN-8'],
  ['gs1-128', 'GS1-128'], ['itf', 'ITF'], ['pdf417', 'PDF417'], ['upc-a', 'UPC-A'], ['upc-e', 'UPC-E'],
];

const pair = (...fields) => h('div', { class: 'field-pair' }, fields);

// Named values, to which more can be added. `read` gives those that changed, and an emptied one is cleared.
function namedValues(stored, usual, { noun, makeInput }) {
  const rows = [...new Set([...usual.keys(), ...Object.keys(stored)])].map((name) => {
    const input = makeInput();
    input.value = stored[name] ?? '';
    return { name: () => name, input, node: field(usual.get(name) ?? name, input) };
  });
  const node = pair(rows.map((row) => row.node));
  const more = button(`Add a ${noun}`, () => {
    const [name, input] = [textInput(), makeInput()];
    rows.push({ name: () => (input.value ? filled(name, `Give the ${noun} a name.`).trim() : ''), input });
    node.after(pair(field(`Name of the ${noun}`, name), field('Its value', input)));
    name.focus();
  }, { icon: 'plus', kind: 'quiet' });
  const read = () => Object.fromEntries(rows.map(({ name, input }) => [name(), input.value])
    .filter(([name, value]) => value !== String(stored[name] ?? '')));
  return { node, more, read };
}

/**
 * @param {object|null} card With its secrets, or null for a new one.
 * @param {AbortSignal} signal
 * @returns {Promise<object|undefined>} The item, if it was saved.
 */
export function cardDialog(card, signal) {
  const { number: storedNumber = '', ...storedSecrets } = card?.secrets ?? {};
  const [title, number, tags] = [card?.title, storedNumber, card?.tags.join(', ')].map((value) => textInput({ value }));
  const type = choice([...CARD_TYPES, ['', 'Other']], card ? card.type ?? '' : undefined);
  const undrawn = card?.barcode ? [['', 'Keep it'], ['none', 'None']] : [['', 'From a photo']];
  const format = choice([...undrawn, ...FORMATS]);
  const secrets = namedValues(storedSecrets, new Map([['pin', 'PIN'], ['cvv', 'CVV']]),
    { noun: 'secret', makeInput: secretInput });
  const fields = namedValues(card?.fields ?? {}, new Map([['holder', 'Holder'], ['expires', 'Expires']]),
    { noun: 'field', makeInput: textInput });
  const [front, back] = [0, 1].map(() => h('input', { type: 'file', accept: 'image/*' }));
  const pinned = tickBox('Pin to the top', card?.pinned);
  const photo = ({ files: [file] }) => file && toBase64(file);

  const run = async () => api.post(card ? `/cards/${card.id}` : '/cards', {
    details: {
      title: filled(title, 'Give the card a name.').trim(), type: type.value, favourite: pinned.input.checked,
      fields: fields.read(), ...tagChanges(card?.tags ?? [], tags.value),
    },
    secrets: { ...secrets.read(), number: number.value === storedNumber ? undefined : number.value },
    barcode_format: format.value || undefined,
    front: await photo(front),
    back: await photo(back),
  });

  return dialog({
    title: card ? 'Edit the card' : 'Add a card',
    signal,
    body: [
      pair(field('Name', title), field('Type', type)), pair(field('Number', number), field('Barcode', format)),
      secrets.node, fields.node,
      h('div', { class: 'row' }, secrets.more, fields.more),
      h('small', { class: 'muted' }, 'The number, secrets and photos are never searched, and need your passphrase.'),
      field('Photo of the front', front), field('Photo of the back', back),
      field('Tags', tags), pinned.node,
    ],
    actions: [{ label: 'Save', kind: 'primary', run }],
  });
}
