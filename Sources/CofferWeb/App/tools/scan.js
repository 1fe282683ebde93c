import { choice } from '../actions/inputs.js';
import { api } from '../core/api.js';
import { button, field, fill, h } from '../core/dom.js';
import { clamp, movable, place } from './dragging.js';
import { toolDialog } from './running.js';
import { pageSurface, withControls } from './surface.js';

const cornerNames = ['Top left', 'Top right', 'Bottom right', 'Bottom left'];
const filters = [['colour', 'Colour'], ['grey', 'Grey'], ['bw', 'Black and white'], ['none', 'As photographed']];
const rim = () => [[0, 0], [1, 0], [1, 1], [0, 1]];

function drawCorners(page, layer) {
  const shade = h('div', { class: 'scan-shade' });
  const outline = () => {
    const ring = (points) => [...points, points[0]].map(([x, y]) => `${x * 100}% ${y * 100}%`);
    shade.style.clipPath = `polygon(evenodd, ${[...ring(rim()), ...ring(page.corners)].join(', ')})`;
  };
  const handles = page.corners.map((corner, at) => {
    const handle = h('div', { class: 'corner', role: 'group', 'aria-label': `${cornerNames[at]} corner` });
    const show = () => place(handle, { left: corner[0], top: corner[1] });
    movable(handle, (across, down, shifted) => {
      const pace = shifted ? 0.2 : 1;
      [corner[0], corner[1]] = [clamp(corner[0] + across * pace), clamp(corner[1] + down * pace)];
      page.choice = 'by hand';
      show();
      outline();
    });
    show();
    return handle;
  });
  outline();
  fill(layer, shade, handles);
}

function requested({ item, choice: chosen, corners, found }) {
  if (chosen !== 'by hand') return { item, whole: chosen === 'whole' || undefined };
  return { item, corners: corners.map(([x, y]) => [Math.round(x * found.width), Math.round(y * found.height)]) };
}

/**
 * Makes one PDF of stored pictures, with their corners as found or as adjusted.
 * @param {object[]} items
 * @returns {Promise<object[]|undefined>} What was made.
 */
export function scanDialog(items) {
  const pages = items.map(({ id }) => ({ item: id, choice: 'found' }));
  const asFound = ({ width, height, corners }) => corners?.map(([x, y]) => [x / width, y / height]) ?? rim();
  const decorate = async (number, layer) => {
    const page = pages[number - 1];
    page.found ??= await api.get(`/items/${page.item}/corners`);
    page.corners ??= asFound(page.found);
    drawCorners(page, layer);
  };
  const surface = pageSurface({ count: pages.length, path: (at) => `/items/${pages[at - 1].item}/pages/1`, decorate });
  const reset = (chosen) => {
    const page = pages[surface.page() - 1];
    if (!page.found) return;
    Object.assign(page, { choice: chosen, corners: chosen === 'whole' ? rim() : asFound(page.found) });
    drawCorners(page, surface.layer());
  };
  const title = h('input', { type: 'text' });
  const filter = choice(filters);
  const body = withControls(
    surface,
    h('p', { class: 'muted' }, 'Drag the corners to those of the paper, or move them with the arrow keys.'),
    h('div', { class: 'row' }, button('As found', () => reset('found')), button('Whole picture', () => reset('whole'))),
    field('Filter', filter, 'All but the last take shadows away.'),
    field('Title', title),
  );
  const request = () => ({
    pages: pages.map(requested),
    filter: filter.value,
    details: { title: title.value.trim() || undefined },
  });
  return toolDialog({ title: 'Make a scan', action: 'Make the PDF', path: '/scan', wide: true, body, request });
}
