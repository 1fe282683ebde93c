import { edit } from '../actions/changes.js';
import { required, splitTags, suggesting } from '../actions/inputs.js';
import { download } from '../actions/ways-out.js';
import { dialog } from '../core/dialog.js';
import { button, field, fill, h, icon } from '../core/dom.js';
import { formatDuration, formatSize, formatTime } from '../core/format.js';
import { report } from '../core/toast.js';
import { deliveryNotes } from './delivery.js';

const editable = [
  ['title', 'Title'],
  ['caption', 'Caption'],
  ['type', 'Type', 'types'],
  ['folder', 'Folder', 'folders'],
  ['date', 'Date'],
  ['expires', 'Ends'],
  ['correspondent', 'Correspondent'],
];

function facts(item) {
  const { location: place } = item;
  const rows = [
    ['File', item.name],
    ['Size', item.name && formatSize(item.size)],
    ['From', item.from],
    ['Pages', item.kind !== 'photo' && item.pages],
    ['Pixels', item.width && `${item.width} × ${item.height}`],
    ['Length', item.duration && formatDuration(item.duration)],
    ['Taken', formatTime(item.taken)],
    ['Location', place && `${place.latitude.toFixed(5)}, ${place.longitude.toFixed(5)}`],
    ['Albums', item.albums?.join(', ')],
    ['Marks', item.marks?.map((mark) => (mark === 'never-ai' ? 'never send to AI' : mark)).join(', ')],
    ['AI', item.ai_refused && 'You chose never to send this'],
    ['Added', formatTime(item.added)],
  ];
  const shown = rows.filter(([, value]) => value).map(([name, value]) => [h('dt', name), h('dd', value)]);
  return h('dl', { class: 'facts' }, shown);
}

const aiBadge = () => h('span', { class: 'chip ai-badge' }, icon('spark'), 'Has used AI');

function attachments(item) {
  if (!item.attachments?.length) return null;
  const row = ({ name, size }, position) =>
    h(
      'li',
      icon('file'),
      h('span', { class: 'clipped' }, name),
      h('small', { class: 'muted' }, formatSize(size)),
      button(`Download ${name}`, () => download(item, position), { icon: 'download', kind: 'quiet', iconOnly: true }),
    );
  return h('section', h('h3', 'Attachments'), h('ul', { class: 'attachments' }, item.attachments.map(row)));
}

/**
 * An item's details. Each is saved when its field is left, or on Enter.
 * @param {object} first The item.
 * @returns {{element: HTMLElement, update: (item: object) => void, flush: () => Promise<any>}}
 */
export function detailsPanel(first) {
  let item = first;
  let saving = Promise.resolve();
  const refreshers = [];
  const fail = (error) => void report(error);
  const save = (details) => (saving = saving.then(() => edit([item], details, 'Saved.')).catch(fail));
  const committing = (input, commit) => {
    input.addEventListener('blur', commit);
    input.addEventListener('keydown', (event) => event.key === 'Enter' && commit());
  };
  const bound = (label, control, read, details) => {
    const input = control.input ?? control;
    let known;
    const refresh = () => {
      if (known === undefined || input.value === known) input.value = known = String(read() ?? '');
    };
    refresh();
    refreshers.push(refresh);
    committing(input, async () => {
      if (input.value === known || input.validity.badInput) return;
      const before = known;
      if (!(await save(details((known = input.value).trim())))) known = before;
    });
    return field(label, control);
  };
  const standard = editable.filter(([key]) => key !== 'caption' || key in item).map(([key, label, facet]) => {
    const type = ['date', 'expires'].includes(key) ? 'date' : 'text';
    const control = facet ? suggesting(facet) : h('input', { type });
    return bound(label, control, () => item[key], (value) => ({ [key]: value }));
  });

  const newTag = suggesting('tags', { placeholder: 'Add a tag' });
  committing(newTag.input, () => {
    const tags = splitTags(newTag.input.value);
    newTag.input.value = '';
    if (tags.length) save({ add_tags: tags });
  });
  const tagChip = (tag) => {
    const remove = () => save({ remove_tags: [tag] });
    const cross = button(`Remove the tag ${tag}`, remove, { icon: 'close', kind: 'quiet', iconOnly: true });
    return h('span', { class: 'chip' }, h('span', { class: 'clipped' }, tag), cross);
  };

  const [delivery, chips, own, rest] = ['stack', 'row tags', 'stack', 'stack'].map((name) => h('div', { class: name }));
  const ownNames = new Set();
  const update = (latest) => {
    item = latest;
    for (const name of Object.keys(item.fields).filter((each) => !ownNames.has(each))) {
      ownNames.add(name);
      own.append(bound(name, h('input'), () => item.fields[name], (value) => ({ fields: { [name]: value } })));
    }
    for (const refresh of refreshers) refresh();
    fill(delivery, item.ai && aiBadge(), deliveryNotes(item));
    fill(chips, item.tags.map(tagChip));
    fill(rest, attachments(item), facts(item));
  };
  update(first);
  const addField = button('Add a field', () => fieldDialog(item), { icon: 'plus', kind: 'quiet' });
  const fields = h('div', { class: 'detail-fields' }, standard, field('Tags', newTag));
  const parts = [delivery, fields, chips, own, addField, rest];
  const element = h('aside', { class: 'details stack', 'aria-label': 'Details' }, parts);
  const flush = () => {
    if (element.contains(document.activeElement)) document.activeElement.dispatchEvent(new Event('blur'));
    return saving;
  };
  return { element, update, flush };
}

function fieldDialog(item) {
  const [name, value] = [h('input', { type: 'text' }), h('input', { type: 'text' })];
  const run = () => edit([item], { fields: { [required(name, 'Type a name.')]: value.value.trim() } }, 'Saved.');
  const body = [field('Name', name, 'Such as Policy number.'), field('Value', value)];
  return dialog({ title: 'Add a field', body, actions: [{ label: 'Add', kind: 'primary', run }] });
}
