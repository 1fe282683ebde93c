import { required } from '../actions/inputs.js';
import { openItem } from '../browsing/kinds.js';
import { api } from '../core/api.js';
import { dialog } from '../core/dialog.js';
import { field, h } from '../core/dom.js';
import { counted } from '../core/format.js';
import { go } from '../core/router.js';
import { refreshState } from '../core/store.js';
import { toast } from '../core/toast.js';

/**
 * Posts, and asks for the file's own password if it turns out to have one.
 * @param {string} path
 * @param {object} body
 * @returns {Promise<any>}
 */
export async function postWithPassword(path, body) {
  try {
    return await api.post(path, body);
  } catch (error) {
    if (error.need !== 'file-password') throw error;
    const input = h('input', { type: 'password' });
    const run = () => api.post(path, { ...body, password: required(input, 'Type the password.') });
    const actions = [{ label: 'Continue', kind: 'primary', run }];
    const result = await dialog({ title: 'This file has a password', body: field('File’s password', input), actions });
    if (result === undefined) throw Object.assign(error, { cancelled: true });
    return result;
  }
}

/**
 * A dialog that makes new items out of stored ones, and then shows what it made.
 * @param {object} tool
 * @param {string} tool.title
 * @param {string} tool.action The button's label.
 * @param {string} tool.path
 * @param {() => object|Promise<object>} tool.request What it throws is shown in the dialog.
 * @param {any} tool.body
 * @param {boolean} [tool.wide]
 * @returns {Promise<object[]|undefined>}
 */
export async function toolDialog({ title, action, path, request, body, wide }) {
  const run = async () => {
    const result = await postWithPassword(path, await request());
    // Only a scan answers as `add` does.
    if (!result.skipped) return [result].flat();
    const reasons = [...result.duplicates, ...result.skipped].map(({ reason }) => reason).join('. ');
    if (!result.added.length) throw new Error(`Nothing was made: ${reasons}`);
    if (reasons) toast(`Something was left out: ${reasons}`, { stay: true });
    return result.added;
  };
  const made = await dialog({ title, body, wide, actions: [{ label: action, kind: 'primary', run }] });
  if (!made) return undefined;
  toast(`Made ${counted(made.length, 'new item')}.`);
  await refreshState();
  if (made.length === 1) openItem(made[0]);
  else go('library');
  return made;
}
