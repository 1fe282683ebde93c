// Naming a place that holds a copy of the space: a folder, a bucket, a WebDAV server or a backup file.
import { field, h } from '../../core/dom.js';
import { secretInput, stack, textInput } from './controls.js';

const LOGINS = [
  { scheme: /^s3:/i, keys: ['access_key_id', 'secret_access_key'], labels: ['Access key ID', 'Secret access key'] },
  { scheme: /^(https?|webdav|davs?):/i, keys: ['user', 'password'], labels: ['User name', 'Server password'] },
];

/**
 * An input for a location, which asks for a login once it is a server's. `read` leaves out what is blank.
 * @param {string} label
 * @param {string} [hint]
 * @returns {{node: HTMLElement, input: HTMLInputElement, read: () => {location?: string, credentials?: string}}}
 */
export function placeFields(label, hint = 'A folder such as ~/Dropbox/Coffer, or an S3 or WebDAV address.') {
  const values = [textInput(), secretInput()];
  const loginFields = h('div', { class: 'stack', hidden: true });
  let login;
  const input = textInput({
    oninput() {
      const needed = LOGINS.find(({ scheme }) => scheme.test(input.value.trim()));
      if (needed === login) return;
      login = needed;
      loginFields.hidden = !login;
      loginFields.replaceChildren(...(login?.labels ?? []).map((name, position) => field(name, values[position])));
    },
  });
  function read() {
    const given = login && values.some(({ value }) => value);
    const pairs = given && login.keys.map((key, position) => [key, values[position].value]);
    return {
      location: input.value.trim() || undefined,
      credentials: given ? JSON.stringify(Object.fromEntries(pairs)) : undefined,
    };
  }
  return { node: stack(field(label, input, hint), loginFields), input, read };
}
