// Naming a place that holds a copy of the space: a folder, a bucket, a WebDAV server, a relay or a backup file.
import { field, fill, h } from '../../core/dom.js';
import { choice, secretInput, stack, textInput, tickBox } from './controls.js';

/** What each kind of server asks for: the key in a credentials file, a label, the kind of input and any hint. */
const LOGINS = {
  s3: [['access_key_id', 'Access key ID', textInput], ['secret_access_key', 'Secret access key', secretInput]],
  dav: [['user', 'User name', textInput], ['password', 'Server password', secretInput]],
  relay: [['pin', 'Pinned key (optional)', textInput, 'If the relay’s operator gave you one.']],
};
// A relay is at the root of its host, where a WebDAV folder seldom is.
const GUESSES = [['s3', /^s3:/i], ['relay', /^https?:\/*[^/]*\/?$/i], ['dav', /^(https?|webdav|davs?):/i]];

/** A value without the spaces around it, or the name that it has in a credentials file. */
const pasted = (key, text) => text.trim().replace(new RegExp(`^${key} *= *`), '');

/**
 * An input for a location, which asks for a login once it is a server's. `read` leaves out what is blank.
 * @param {string} label
 * @param {string} hint
 * @param {object} [options]
 * @param {boolean} [options.isNew] Whether the space may have no account yet, if the place is a relay.
 * @param {(kind?: string) => void} [options.onKind] Told `s3`, `dav` or `relay` when that changes, or nothing for a folder.
 * @returns {{node: HTMLElement, input: HTMLInputElement, read: () => object}} `read` gives `location`, `credentials`
 *   and `invite`.
 */
export function placeFields(label, hint, { isNew, onKind } = {}) {
  const [input, invite] = [textInput({ oninput: update }), textInput()];
  const webKind = choice([['relay', 'A Coffer relay'], ['dav', 'WebDAV']]);
  const kindField = Object.assign(field('Kind of server', webKind), { hidden: true });
  const inviteField = field('Invite', invite, 'From the relay’s operator. Only your first device needs one.');
  const loginFields = h('div', { class: 'stack', hidden: true });
  let [kind, isChosen, login] = [undefined, false, []];
  function update() {
    const location = input.value.trim();
    const [guess] = GUESSES.find(([, pattern]) => pattern.test(location)) ?? [];
    kindField.hidden = !/^https?:/i.test(location);
    if (!kindField.hidden && !isChosen) webKind.value = guess;
    const latest = kindField.hidden ? guess : webKind.value;
    if (latest === kind) return;
    kind = latest;
    onKind?.(kind);
    login = (LOGINS[kind] ?? []).map(([key, name, make, note]) => ({ key, name, note, control: make() }));
    loginFields.hidden = !kind;
    fill(loginFields, kind === 'relay' && Boolean(isNew) && inviteField,
      login.map(({ name, control, note }) => field(name, control, note)));
  }
  webKind.addEventListener('change', () => {
    isChosen = true;
    update();
  });
  function read() {
    const pairs = login.map(({ key, control }) => [key, key === 'password' ? control.value : pasted(key, control.value)]);
    return {
      location: input.value.trim() || undefined,
      credentials: pairs.some(([, value]) => value) ? JSON.stringify(Object.fromEntries(pairs)) : undefined,
      invite: (kind === 'relay' && invite.value.trim()) || undefined,
    };
  }
  return { node: stack(field(label, input, hint), kindField, loginFields), input, read };
}

/**
 * @param {boolean} [isTicked]
 * @returns {{node: HTMLElement, input: HTMLInputElement}}
 */
export const backupBox = (isTicked) =>
  tickBox('Use it as a backup: nothing is ever deleted from it, not even what you delete for ever', isTicked);
