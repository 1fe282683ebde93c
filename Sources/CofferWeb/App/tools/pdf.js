import { choice } from '../actions/inputs.js';
import { idsOf } from '../browsing/kinds.js';
import { button, field, fill, h } from '../core/dom.js';
import { toolDialog } from './running.js';

const note = (text) => h('p', { class: 'muted' }, text);

/** @type {(items: object[]) => Promise<any>} */
export function mergeDialog(items) {
  const order = [...items];
  const list = h('ol', { class: 'merge-order' });
  const draw = () => fill(list, order.map(row));
  const row = (item, at) => {
    const raise = () => {
      order.splice(at - 1, 0, ...order.splice(at, 1));
      draw();
      list.children[Math.max(1, at - 1)].querySelector('button').focus();
    };
    const up = at > 0 && button('Move up', raise, { kind: 'quiet' });
    return h('li', h('span', { class: 'clipped' }, `${at + 1}. ${item.title}`), up);
  };
  draw();
  const title = h('input', { type: 'text' });
  return toolDialog({
    title: 'Merge into one PDF',
    action: 'Merge',
    path: '/pdf/merge',
    body: [field('Title', title, 'The originals stay as they are.'), list],
    request: () => ({ items: idsOf(order), details: { title: title.value.trim() || undefined } }),
  });
}

/** @type {(item: object) => Promise<any>} */
export function splitDialog(item) {
  const input = h('input', { type: 'text', placeholder: '1-2, 3-' });
  const ranges = () => input.value.replaceAll(' ', '').split(',').filter(Boolean);
  return toolDialog({
    title: 'Split',
    action: 'Split',
    path: '/pdf/split',
    body: field('Pages of each part', input, 'Leave it empty for one PDF of each page. The original stays.'),
    request: () => ({ item: item.id, ranges: ranges().length ? ranges() : undefined }),
  });
}

/** @type {(item: object) => Promise<any>} */
export function searchableDialog(item) {
  const watermark = h('input', { type: 'text' });
  const password = h('input', { type: 'password' });
  return toolDialog({
    title: 'Make a searchable PDF',
    action: 'Make it',
    path: '/pdf/searchable',
    body: [
      note('A copy with its text inside, which other programs can search.'),
      field('Watermark', watermark, 'Optional, such as “Copy for the bank”.'),
      field('Password for the copy', password, 'Optional.'),
    ],
    request: () => ({
      item: item.id,
      watermark: watermark.value.trim() || undefined,
      new_password: password.value || undefined,
    }),
  });
}

/** @type {(item: object) => Promise<any>} */
export function convertDialog(item) {
  const to = choice([['docx', 'Document (docx)'], ['xlsx', 'Spreadsheet (xlsx)'], ['pptx', 'Presentation (pptx)']]);
  return toolDialog({
    title: 'Convert',
    action: 'Convert',
    path: '/convert',
    body: field('Make a', to, 'The original stays as it is.'),
    request: () => ({ item: item.id, to: to.value }),
  });
}
