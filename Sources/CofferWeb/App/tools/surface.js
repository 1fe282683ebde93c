import { loadPicture } from '../core/api.js';
import { button, errorState, fill, h, loading } from '../core/dom.js';

/**
 * Shows one page at a time, with a layer over it to mark places on.
 * @param {object} options
 * @param {number} options.count
 * @param {number} [options.first] Pages count from 1.
 * @param {(page: number) => string} options.path Where a page's picture is.
 * @param {(page: number, layer: HTMLElement) => any} options.decorate Fills a page's new layer.
 * @returns {{element: HTMLElement, page: () => number, layer: () => HTMLElement}}
 */
export function pageSurface({ count, first = 1, path, decorate }) {
  let page, layer;
  const frame = h('div', { class: 'surface-frame' });
  const position = h('span', { role: 'status' });
  const show = async (wanted) => {
    if (wanted < 1 || wanted > count) return;
    const mine = (layer = h('div', { class: 'surface-layer' }));
    const image = h('img', { alt: `Page ${wanted}`, draggable: false });
    page = wanted;
    position.textContent = `Page ${page} of ${count}`;
    fill(frame, loading());
    try {
      await Promise.all([loadPicture(image, path(page), { side: 1400 }), decorate(page, mine)]);
      if (mine === layer) fill(frame, h('div', { class: 'surface' }, image, layer));
    } catch (error) {
      if (mine === layer) fill(frame, errorState(error, () => show(wanted)));
    }
  };
  const turn = (label, icon, by) => button(label, () => void show(page + by), { icon, kind: 'quiet', iconOnly: true });
  const pager = h('div', { class: 'pager' }, turn('Previous page', 'back', -1), position, turn('Next page', 'next', 1));
  show(first);
  return { element: h('div', frame, count > 1 && pager), page: () => page, layer: () => layer };
}

/** @type {(surface: {element: HTMLElement}, ...controls: any[]) => HTMLElement} */
export const withControls = (surface, ...controls) =>
  h('div', { class: 'workbench' }, surface.element, h('div', { class: 'stack' }, controls));
