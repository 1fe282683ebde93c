import { trash } from '../actions/changes.js';
import { favouriteAction } from '../actions/item-actions.js';
import { download } from '../actions/ways-out.js';
import { api } from '../core/api.js';
import { button, errorState, fill, h, loading } from '../core/dom.js';
import { formatTime } from '../core/format.js';
import { go } from '../core/router.js';
import { on } from '../core/store.js';
import { whenWithdrawn } from '../views/parts/withdrawal.js';
import { mediaStage } from './media.js';

const tool = (label, icon, run) => button(label, run, { icon, kind: 'quiet', iconOnly: true });

/**
 * Shows photos and videos over the page, one at a time.
 * @param {import('../browsing/paged-items.js').PagedItems} items
 * @param {number} start
 * @param {{signal: AbortSignal, moved: (index: number) => void}} options
 */
export function lightbox(items, start, { signal, moved }) {
  let index = start;
  let item;
  let showing = new AbortController();
  const closed = new AbortController();
  const caption = h('div', { class: 'lightbox-caption', 'aria-live': 'polite' });
  const body = h('div', { class: 'lightbox-body' });
  const close = () => {
    showing.abort();
    closed.abort();
    element.close();
    element.remove();
  };
  const showFavourite = () => (star.ariaPressed = String(Boolean(item?.favourite)));
  const show = async (to) => {
    if (to < 0 || to >= items.total) return;
    showing.abort();
    const mine = (showing = new AbortController()).signal;
    [index, item] = [to, undefined];
    [previous.ariaDisabled, next.ariaDisabled] = [String(to === 0), String(to === items.total - 1)];
    moved(to);
    fill(body, loading());
    fill(caption);
    try {
      const { id } = items.at(to) ?? (await items.slice(to, 1))[0];
      const opened = await api.get(`/items/${id}`);
      if (mine.aborted) return;
      item = opened;
      const place = [formatTime(item.taken), `${to + 1} of ${items.total}`].filter(Boolean).join(' · ');
      const title = h('h2', { class: 'clipped' }, item.caption || item.title);
      fill(caption, title, h('small', { class: 'muted clipped' }, place));
      fill(body, mediaStage(item, mine));
      showFavourite();
    } catch (error) {
      if (!mine.aborted) fill(body, errorState(error, () => show(to)));
    }
  };
  const star = tool('Favourite', 'star', async () => {
    const marked = item;
    if (marked && (await favouriteAction([marked]).run())) marked.favourite = !marked.favourite;
    showFavourite();
  });
  const previous = tool('Previous', 'back', () => show(index - 1));
  const next = tool('Next', 'next', () => show(index + 1));
  const head = h(
    'header',
    tool('Close', 'close', close),
    caption,
    star,
    tool('Download', 'download', () => item && download(item)),
    tool('Details', 'info', () => item && go('item', { id: item.id })),
    tool('Move to the trash', 'trash', () => item && trash([item]).then(close)),
  );
  const onkeydown = (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (step && !event.target.matches('video')) show(index + step);
  };
  const props = { class: 'lightbox', 'aria-label': 'Photo viewer', onclose: close, onkeydown };
  const element = h('dialog', props, head, previous, body, next);
  onSwipe(body, (step) => show(index + step));
  whenWithdrawn(() => item?.protected && item.id, close, closed.signal);
  // A change from elsewhere may have protected it.
  const closeIfProtected = (error) => error.need && close();
  on('change', () => item && api.get(`/items/${item.id}`, {}, { ask: false }).catch(closeIfProtected), closed.signal);
  signal.addEventListener('abort', close, { signal: closed.signal });
  document.body.append(element);
  element.showModal();
  show(start);
}

function onSwipe(element, step) {
  let from;
  element.addEventListener('pointerdown', (event) => (from = event.target.matches('video') ? NaN : event.clientX));
  element.addEventListener('pointerup', ({ clientX: to }) => Math.abs(to - from) > 60 && step(to < from ? 1 : -1));
}
