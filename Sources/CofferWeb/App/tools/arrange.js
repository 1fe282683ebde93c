import { loadPicture } from '../core/api.js';
import { button, h } from '../core/dom.js';
import { toolDialog } from './running.js';

function pageCard(page) {
  const image = h('img', { alt: '' });
  const state = { page, quarters: 0, kept: true };
  const tool = (label, icon, run) => button(label, run, { icon, kind: 'quiet', iconOnly: true });
  // The neighbour is what moves, so that the button keeps the focus.
  const earlier = () => element.previousSibling && element.after(element.previousSibling);
  const later = () => element.nextSibling && element.before(element.nextSibling);
  const turn = () => {
    state.quarters = (state.quarters + 1) % 4;
    image.style.rotate = `${state.quarters * 90}deg`;
  };
  const leaveOut = tool('Leave out', 'trash', () => {
    state.kept = !state.kept;
    leaveOut.ariaPressed = String(!state.kept);
    element.classList.toggle('left-out', !state.kept);
  });
  leaveOut.ariaPressed = 'false';
  const element = h(
    'li',
    { 'aria-label': `Page ${page}` },
    h('div', { class: 'arrange-page' }, image, h('span', { class: 'chip' }, page)),
    h('div', tool('Earlier', 'back', earlier), tool('Turn', 'turn', turn), leaveOut, tool('Later', 'next', later)),
  );
  return Object.assign(element, { state, image });
}

/** @type {(item: object) => Promise<any>} */
export async function arrangeDialog(item) {
  if (!item.pages) throw new Error('Its pages are not known. Choose “Read again” first.');
  const list = h('ol', { class: 'arrange' }, Array.from({ length: item.pages }, (_, at) => pageCard(at + 1)));
  const stop = new AbortController();
  const observer = new IntersectionObserver((entries) => {
    for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
      observer.unobserve(target);
      const path = `/items/${item.id}/pages/${target.state.page}`;
      loadPicture(target.image, path, { side: 320, signal: stop.signal }).catch(() => target.image.remove());
    }
  });
  for (const card of list.children) observer.observe(card);
  const request = () => {
    const kept = [...list.children].map(({ state }) => state).filter((state) => state.kept);
    if (!kept.length) throw new Error('Keep at least one page.');
    const turns = kept.filter(({ quarters }) => quarters).map(({ page, quarters }) => ({ page, quarters }));
    return { item: item.id, order: kept.map(({ page }) => page), turns };
  };
  const tool = { title: 'Arrange pages', action: 'Save a copy', path: '/pdf/arrange', wide: true };
  const made = await toolDialog({ ...tool, body: list, request });
  observer.disconnect();
  stop.abort();
  return made;
}
