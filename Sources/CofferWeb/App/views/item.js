import { changes } from '../actions/changes.js';
import { isPDF, isPicture } from '../browsing/kinds.js';
import { api } from '../core/api.js';
import { closeDialogs } from '../core/dialog.js';
import { button, emptyState, errorState, fill, h, icon, isTyping, loading } from '../core/dom.js';
import { back, go } from '../core/router.js';
import { beforeLock, on, state } from '../core/store.js';
import { detailsPanel } from '../viewer/details.js';
import { backButton, itemHead } from '../viewer/item-head.js';
import { mediaStage } from '../viewer/media.js';
import { PageViewer } from '../viewer/pages.js';
import { storedText } from '../viewer/stored-text.js';

function viewerFor(item, { query, pages }, signal) {
  if ((isPDF(item) && item.pages) || (isPicture(item) && item.kind === 'document')) {
    return new PageViewer(item, { query, pages, signal }).element;
  }
  if (isPicture(item) || /^(video|audio)\//.test(item.media_type ?? '')) return mediaStage(item, signal);
  if (item.text.some((page) => page.trim())) return storedText(item.text, query, pages?.[0]);
  if (state.reading) return emptyState('file', 'Being read', 'It is stored, and will show here in a moment.');
  if (isPDF(item) && item.text_problem?.includes('password')) {
    return emptyState('lock', 'This PDF has a password', 'To read it here, choose “Make a searchable PDF” in Tools.');
  }
  return emptyState('file', 'Nothing to show', 'Download it to open it in another program.');
}

function warnings(item) {
  const banner = (...content) => h('div', { class: 'banner warning' }, icon('warning'), content);
  return [
    item.trashed && banner('This is in the trash.'),
    item.conflict && banner('Two devices changed this.', button('Compare', () => go('conflicts'), { kind: 'quiet' })),
    item.text_problem && !['photo', 'video'].includes(item.kind) && banner(`No text: ${item.text_problem}`),
  ];
}

/** @type {(root: HTMLElement, context: {signal: AbortSignal, params: {id: string}}) => Promise<void>} */
export function mount(root, { signal, params }) {
  const head = h('header', { class: 'item-head' }, backButton());
  const body = h('div', { class: 'item-body' }, loading());
  const [notes, viewer] = [h('div', { class: 'item-warnings' }), h('div', { class: 'item-viewer' })];
  let item, details, drawn, reading;
  let viewing = new AbortController();
  let turn = 0;

  const withdraw = (error) => {
    viewing.abort();
    details?.flush();
    // The tools show pages too.
    if (item) closeDialogs();
    item = details = drawn = undefined;
    fill(viewer);
    fill(head, backButton());
    fill(body, errorState(error.need ? { cancelled: true } : error, () => load({ ask: true })));
  };
  const draw = () => {
    const focused = [...head.children].indexOf(document.activeElement);
    fill(head, itemHead(item, () => Number(viewer.firstChild.dataset.page ?? 1)));
    head.children[focused]?.focus();
    fill(notes, warnings(item));
    const content = JSON.stringify([item.kind, item.pages, item.text.length, item.text_problem, state.mode]);
    if (content !== drawn || viewer.querySelector(':scope > .empty')) {
      viewing.abort();
      viewing = new AbortController();
      drawn = content;
      fill(viewer, viewerFor(item, params, viewing.signal));
    }
    if (details) return details.update(item);
    details = detailsPanel(item);
    fill(body, h('div', { class: 'item-main' }, notes, viewer), details.element);
  };
  const load = async ({ ask = false } = {}) => {
    const mine = ++turn;
    reading = state.reading;
    try {
      const opened = await api.get(`/items/${params.id}`, {}, { ask });
      if (mine !== turn || signal.aborted) return;
      item = opened;
      draw();
    } catch (error) {
      if (mine === turn && !signal.aborted) withdraw(error);
    }
  };

  // A change from elsewhere may have protected it.
  on('change', () => item && load(), signal);
  on('assistant', () => item && draw(), signal);
  changes.addEventListener('changed', () => item && load(), { signal });
  on('state', () => item && !item.text.length && !item.has_thumbnail && state.reading !== reading && load(), signal);
  on('reveal', (revealed) => item?.protected && (revealed ? load() : withdraw({ need: 'proof' })), signal);
  beforeLock(() => details?.flush(), signal);
  signal.addEventListener('abort', () => {
    viewing.abort();
    details?.flush();
  });
  const leave = (event) => event.key === 'Escape' && !isTyping(event) && !document.querySelector('dialog') && back();
  addEventListener('keydown', leave, { signal });
  fill(root, h('div', { class: 'item' }, head, body));
  return load({ ask: true });
}
