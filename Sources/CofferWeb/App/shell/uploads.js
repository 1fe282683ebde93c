import { upload } from '../core/api.js';
import { button, fill, h, isTyping } from '../core/dom.js';
import { counted } from '../core/format.js';
import { hasEnded } from '../core/locking.js';
import { current } from '../core/router.js';
import { refreshState } from '../core/store.js';
import { report } from '../core/toast.js';
import { noteActivity } from './presence.js';

const summary = h('strong', { role: 'status' });
const detail = h('small', { class: 'muted clipped' });
const meter = h('progress', { 'aria-label': 'Upload progress' });
const remarks = h('ul');
const action = h('span');
let run;
let hiding;

/** Shows how the uploads are going, whichever view is open. */
export const uploadPanel = h(
  'section',
  { class: 'uploads', 'aria-label': 'Uploads', hidden: true },
  h('header', summary, action),
  meter,
  detail,
  remarks,
);

// Closing the tab would drop the files that are still to be sent.
addEventListener('beforeunload', (event) => run && !hasEnded() && event.preventDefault());

// New files go where the user is looking.
function filingFor(path) {
  const { folder, tag, album } = ['library', 'photos'].includes(current.name) ? current.params : {};
  const place = [folder, path].filter(Boolean).join('/');
  return { album, details: { folder: place || undefined, add_tags: tag ? [tag] : undefined } };
}

function enqueue(files) {
  if (!files.length) return;
  const idle = !run;
  run ??= { queue: [], next: 0, added: 0, sent: 0, bytes: 0, stop: new AbortController() };
  for (const { file, path } of files) {
    run.queue.push({ file, filing: filingFor(path) });
    run.bytes += file.size;
  }
  if (idle) work();
}

async function send({ file, filing }) {
  const remark = (text) => remarks.append(h('li', h('b', file.name), ` ${text}`));
  const onProgress = (bytes) => {
    summary.textContent = `Adding ${run.next} of ${counted(run.queue.length, 'file')}`;
    meter.value = (run.sent + bytes) / (run.bytes || 1);
    noteActivity();
  };
  detail.textContent = file.name;
  onProgress(0);
  try {
    const { added, duplicates, skipped } = await upload(file, filing, { onProgress, signal: run.stop.signal });
    run.added += added.length;
    if (duplicates.length) remark('is already in the vault.');
    for (const { reason } of skipped) remark(`was left out: ${reason}`);
  } catch (error) {
    if (!error.cancelled) remark(`was not added. ${error.message}`);
  }
  run.sent += file.size;
}

async function work() {
  clearTimeout(hiding);
  fill(remarks);
  fill(action, button('Stop', () => run.stop.abort(), { kind: 'quiet' }));
  uploadPanel.hidden = meter.hidden = detail.hidden = false;
  while (run.next < run.queue.length && !run.stop.signal.aborted) await send(run.queue[run.next++]);
  summary.textContent = run.added ? `Added ${counted(run.added, 'file')}` : 'Nothing was added';
  run = undefined;
  const hide = () => {
    uploadPanel.hidden = true;
    fill(remarks);
  };
  meter.hidden = detail.hidden = true;
  fill(detail);
  fill(action, button('Dismiss', hide, { icon: 'close', kind: 'quiet', iconOnly: true }));
  if (!remarks.children.length) hiding = setTimeout(hide, 5000);
  refreshState();
}

const loose = (files) => [...files].map((file) => ({ file }));

/** Lets the user choose files to add. */
export function chooseFiles() {
  const input = h('input', { type: 'file', multiple: true, onchange: () => enqueue(loose(input.files)) });
  input.click();
}

async function filesBelow(entry, path = '') {
  if (entry.isFile) return [{ file: await new Promise((resolve, reject) => entry.file(resolve, reject)), path }];
  const reader = entry.createReader();
  const below = path ? `${path}/${entry.name}` : entry.name;
  const found = [];
  for (;;) {
    const children = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (!children.length) return found.flat();
    for (const child of children) found.push(await filesBelow(child, below));
  }
}

async function dropped({ items, files }) {
  const entries = [...items].map((item) => item.webkitGetAsEntry()).filter(Boolean);
  if (!entries.some((entry) => entry.isDirectory)) return loose(files);
  return (await Promise.all(entries.map((entry) => filesBelow(entry)))).flat();
}

/**
 * Adds the files and folders that are dropped on the page or pasted into it.
 * @param {HTMLElement} hint Shown while files are over the page.
 */
export function watchDrops(hint) {
  // Elsewhere a dropped file may be an export of secrets, which must not become an ordinary item.
  const wanted = (transfer) =>
    transfer?.types.includes('Files') &&
    ['library', 'photos', 'review', 'item'].includes(current.name) &&
    !document.querySelector('dialog');
  addEventListener('dragover', (event) => (hint.hidden = !wanted(event.dataTransfer)));
  addEventListener('dragleave', (event) => event.relatedTarget || (hint.hidden = true));
  addEventListener('drop', (event) => {
    hint.hidden = true;
    if (wanted(event.dataTransfer)) dropped(event.dataTransfer).then(enqueue, report);
  });
  addEventListener('paste', (event) => {
    const { clipboardData } = event;
    if (!wanted(clipboardData) || (isTyping(event) && clipboardData.types.includes('text/plain'))) return;
    event.preventDefault();
    enqueue(loose(clipboardData.files));
  });
}
