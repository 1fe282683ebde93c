// Importing codes: the files are chosen, then what they hold is shown, and only then is it stored.
import { api, toBase64 } from '../../core/api.js';
import { dialog } from '../../core/dialog.js';
import { field, h } from '../../core/dom.js';
import { counted } from '../../core/format.js';
import { toast } from '../../core/toast.js';
import { cautions, secretInput } from '../parts/controls.js';

function chooseFiles(signal) {
  const picker = h('input', { type: 'file', multiple: true });
  const password = secretInput();
  const passwordField = field('The file’s password', password);
  passwordField.hidden = true;

  async function run() {
    if (picker.files.length === 0) throw new Error('Choose a file first.');
    const read = async (file) => ({ name: file.name, data: await toBase64(file) });
    const request = { files: await Promise.all([...picker.files].map(read)), password: password.value || undefined };
    try {
      return { request, found: await api.post('/codes/import', { ...request, preview: true }) };
    } catch (error) {
      if (error.need !== 'file-password' || !passwordField.hidden) throw error;
      passwordField.hidden = false;
      password.focus();
      throw new Error('This file is encrypted. Give the password that it was exported with.');
    }
  }

  const sources = 'An export from Aegis, 2FAS, Ente Auth, Bitwarden or another app, or pictures of QR codes, such as '
    + 'Google Authenticator’s transfer codes.';
  return dialog({
    title: 'Import codes',
    signal,
    body: [field('Files', picker, sources), passwordField],
    actions: [{ label: 'Preview', kind: 'primary', run }],
  });
}

function previewTable(codes) {
  const row = ({ issuer, account, duplicate }) => h('tr', { class: duplicate ? 'muted' : null },
    h('td', issuer), h('td', account), h('td', h('span', { class: 'chip' }, duplicate ? 'Already here' : 'New')));
  return h('table', { class: 'wrapping' },
    h('thead', h('tr', ['Service', 'Account', 'Status'].map((name) => h('th', name)))), h('tbody', codes.map(row)));
}

/**
 * @param {AbortSignal} signal
 * @returns {Promise<void>}
 */
export async function importCodesDialog(signal) {
  const chosen = await chooseFiles(signal);
  if (!chosen) return;
  const { formats, codes, skipped } = chosen.found;
  const fresh = codes.filter(({ duplicate }) => !duplicate).length;
  async function run() {
    const { added } = await api.post('/codes/import', chosen.request);
    toast(`Imported ${counted(added.length, 'code')}. The file still holds the secrets, so delete it.`);
  }
  await dialog({
    title: `Found ${counted(codes.length, 'code')}`,
    signal,
    body: [
      formats.length > 0 && h('p', { class: 'muted' }, `Read as ${formats.join(', ')}. Nothing is stored yet.`),
      codes.length > 0 && previewTable(codes),
      skipped.length > 0 && cautions(...skipped.map(({ source, reason }) => `Left out ${source}: ${reason}`)),
    ],
    // A duplicate can still bring a higher counter.
    actions: codes.length > 0
      ? [{ label: fresh > 0 ? `Import ${counted(fresh, 'code')}` : 'Update counters', kind: 'primary', run }]
      : [],
  });
}
