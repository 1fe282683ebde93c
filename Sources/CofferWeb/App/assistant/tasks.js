// Naming, extracting, translating and reading: a form, the call, and then what came of it.
import { changed } from '../actions/changes.js';
import { required, splitTags } from '../actions/inputs.js';
import { note } from '../actions/ways-out.js';
import { idsOf } from '../browsing/kinds.js';
import { api } from '../core/api.js';
import { dialog } from '../core/dialog.js';
import { field, h } from '../core/dom.js';
import { counted } from '../core/format.js';
import { cautions, textInput, tickBox } from '../views/parts/controls.js';
import { call, modelText } from './call.js';
import { warningBanners } from './consent.js';

const LISTED = 50;
let lastLanguage = '';

// A failure shows in the form, so that it can be tried again. Closing the form stops the call.
async function formAndCall({ title, form, action, path, request, streams }) {
  const [place, closed] = [h('div', { class: 'call' }), new AbortController()];
  const run = () => call(path, request(), { place, signal: closed.signal, streams }).catch((error) => {
    if (!error.cancelled) throw error;
  });
  const result = await dialog({ title, body: [form, place], actions: [{ label: action, kind: 'primary', run }] });
  closed.abort();
  return result;
}

async function showResult(title, { warnings }, content, { save, wide } = {}) {
  await dialog({ title, wide, body: [warningBanners(warnings), content], actions: save ? [save] : [] });
  return true;
}

const saveAction = (label, { result }, text) =>
  ({ label, kind: 'primary', run: () => api.post('/ai/save', { result }).then(() => changed(text)) });

const longText = (text) =>
  h('div', { class: 'model-sheet', tabindex: 0, role: 'region', 'aria-label': 'Text' }, modelText(text));

function namedEntry({ item, kept }) {
  const filing = [item.type, item.folder, kept.length > 0 && `You set these, so they stay: ${kept.join(', ')}`];
  return h('li', h('strong', item.title), h('div', { class: 'muted' }, filing.filter(Boolean).join(' · ')));
}

function firstOf(all, show) {
  return [...all.slice(0, LISTED).map(show), ...(all.length > LISTED ? [`and ${all.length - LISTED} more`] : [])];
}

/** @type {(items: object[]) => Promise<boolean>} */
export async function nameDialog(items) {
  const replace = tickBox('Also replace what I set myself');
  const result = await formAndCall({
    title: `Name ${counted(items.length, 'item')} with AI`, action: 'Name', path: '/ai/name',
    form: [note('The model reads the start of the text, and gives a title, a type and a folder.'), replace.node],
    request: () => ({ items: idsOf(items), replace: replace.input.checked }),
  });
  if (!result) return false;
  const { named, skipped } = result;
  return showResult(named.length > 0 ? `Named ${counted(named.length, 'item')}` : 'Nothing was named', result, [
    named.length > 0 && h('ul', { class: 'entries' }, firstOf(named, namedEntry)),
    skipped.length > 0 && [
      h('h3', 'Left as they were'), cautions(...firstOf(skipped, ({ source, reason }) => `${source}: ${reason}`)),
    ],
  ]);
}

/** @type {(item: object) => Promise<boolean>} */
export async function extractDialog(item) {
  const names = textInput({ placeholder: 'Such as total, due date' });
  const result = await formAndCall({
    title: 'Extract fields', action: 'Extract', path: '/ai/extract',
    form: field('Fields', names, 'With commas between. Leave it empty for the usual ones.'),
    request: () => ({ item: item.id, fields: names.value.trim() ? splitTags(names.value) : undefined }),
  });
  if (!result) return false;
  const fields = Object.entries(result.fields);
  const missing = () => h('em', { class: 'muted' }, 'Not found');
  const rows = fields.map(([name, value]) => [h('dt', name), h('dd', value ?? missing())]);
  const save = fields.some(([, value]) => value) && saveAction('Save to the item', result, 'Saved the fields.');
  const advice = save ? 'A model can be wrong. Check these before you save them.' : 'Try other names for the fields.';
  return showResult(`Fields of ${item.title}`, result, [h('dl', { class: 'facts' }, rows), note(advice)], { save });
}

/** @type {(item: object) => Promise<boolean>} */
export async function translateDialog(item) {
  const language = textInput({ value: lastLanguage, placeholder: 'Such as English' });
  const result = await formAndCall({
    title: 'Translate', action: 'Translate', path: '/ai/translate', streams: true,
    form: field('Into', language, 'A long text goes in parts, and takes a while.'),
    request: () => ({ item: item.id, to: (lastLanguage = required(language, 'Type a language.')) }),
  });
  if (!result) return false;
  const save = saveAction('Save as a note', result, 'Saved in Notes.');
  return showResult(`${item.title} in ${lastLanguage}`, result, longText(result.text), { save, wide: true });
}

/** @type {(item: object, page: number) => Promise<boolean>} */
export async function readDialog(item, page) {
  const result = await formAndCall({
    title: `Read page ${page} with AI`, action: 'Read', path: '/ai/read', streams: true,
    form: note('The vision model gets a picture of the page, in which protected names cannot be replaced. '
      + 'What it reads is added to the page’s text.'),
    request: () => ({ item: item.id, page }),
  });
  if (!result) return false;
  const content = [longText(result.text), note('This was added to the page’s text, so search finds it.')];
  return showResult(`Page ${result.page} of ${item.title}`, result, content, { wide: true });
}
