// Making a share link.
import { idsOf } from '../browsing/kinds.js';
import { api } from '../core/api.js';
import { copySecret } from '../core/clipboard.js';
import { dialog } from '../core/dialog.js';
import { button, field, h } from '../core/dom.js';
import { counted, formatTime } from '../core/format.js';
import { reloadStatus } from '../core/store.js';
import { noRelay, relaysOf } from '../views/parts/relays.js';
import { choice } from './inputs.js';
import { note, stripField, warnOf } from './ways-out.js';

/** @returns {HTMLSelectElement} How long a link is to last. */
export const lifeChoice = () =>
  choice([['1h', '1 hour'], ['1d', '1 day'], ['3d', '3 days'], ['7d', '7 days']], { value: '1d' });

function limitOf(input) {
  if (!input.validity.valid) throw new Error('The limit on opens is a whole number, from 1 to 1,000,000.');
  return input.value ? input.valueAsNumber : undefined;
}

function askAndCreate(title, items, relays) {
  const remote = choice(relays.map(({ name }) => [name, name]));
  const [life, strip] = [lifeChoice(), stripField()];
  const opens = h('input', { type: 'number', min: 1, max: 1_000_000, placeholder: 'No limit' });
  const [password, again] = [h('input', { type: 'password' }), h('input', { type: 'password' })];
  const run = async () => {
    if (password.value !== again.value) throw new Error('The two passphrases differ.');
    const terms = { expires: life.value, limit: limitOf(opens), password: password.value || undefined };
    const link = await api.post('/links', { items: idsOf(items), remote: remote.value, strip: strip.read(), ...terms });
    return { ...link, hasPassphrase: Boolean(terms.password) };
  };
  const body = [
    note('The relay gets a sealed copy. Whoever has the link can open it in a browser.'),
    relays.length > 1 && field('Relay', remote),
    h('div', { class: 'field-pair' }, field('Expires after', life), field('Limit on opens', opens)),
    field('Passphrase (optional)', password, 'Ten wrong tries lock the link for good.'),
    field('The same again', again),
    strip.node,
  ];
  return dialog({ title, body, actions: [{ label: 'Make the link', kind: 'primary', run }] });
}

function showOnce({ url, expires, hasPassphrase }) {
  const body = [
    h('code', { class: 'literal' }, url),
    button('Copy the link', () => copySecret(url), { icon: 'copy', kind: 'primary' }),
    note(`Coffer does not keep this link, so it is shown only now. It works until ${formatTime(expires)}, `
      + `unless you revoke it in Settings.${hasPassphrase ? ' Send the passphrase another way.' : ''}`),
  ];
  return dialog({ title: 'Your link', body, actions: [{ label: 'Done' }] });
}

/** @type {(items: object[]) => Promise<boolean>} */
export async function linkDialog(items) {
  const title = `Share a link to ${counted(items.length, 'item')}`;
  const relays = relaysOf(await reloadStatus());
  if (relays.length === 0) {
    const shown = dialog({ title, body: noRelay(() => shown.close()) });
    await shown;
    return false;
  }
  const link = await askAndCreate(title, items, relays);
  if (!link) return false;
  warnOf('Metadata may remain.', link.not_cleaned);
  await showOnce(link);
  return true;
}
