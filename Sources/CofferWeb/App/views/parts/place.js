// Naming a place that holds a copy of the space: a folder, a bucket, a WebDAV server, a relay or a backup file.
import { field, fill, h } from '../../core/dom.js';
import { choice, secretInput, stack, textInput } from './controls.js';

/** What each kind of server asks for: the key in a credentials file, a label, the kind of input and any hint. */
const LOGINS = {
  s3: [['access_key_id', 'Access key ID', textInput], ['secret_access_key', 'Secret access key', secretInput]],
  dav: [['user', 'User name', textInput], ['password', 'Server password', secretInput]],
  relay: [['pin', 'Pinned key (optional)', textInput, 'If the relay’s operator gave you one.']],
};
// A relay is at the root of its host, where a WebDAV folder seldom is.
const GUESSES = [['s3', /^s3:/i], ['relay', /^https?:\/*[^/]*\/?$/i], ['dav', /^(https?|webdav|davs?):/i]];

/**
 * An input for a location, which asks for a login once it is a server's. `read` leaves out what is blank.
 * @param {string} label
 * @param {string} hint
 * @param {{isNew?: boolean}} [options] Whether the space may have no account yet, if the place is a relay.
 * @returns {{node: HTMLElement, input: HTMLInputElement, read: () => object}} `read` gives `location`, `credentials`
 *   and `invite`.
 */
export function placeFields(label, hint, { isNew } = {}) {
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
    const pairs = login.map(({ key, control }) => [key, control.value]);
    return {
      location: input.value.trim() || undefined,
      credentials: pairs.some(([, value]) => value) ? JSON.stringify(Object.fromEntries(pairs)) : undefined,
      invite: (kind === 'relay' && invite.value.trim()) || undefined,
    };
  }
  return { node: stack(field(label, input, hint), kindField, loginFields), input, read };
}
