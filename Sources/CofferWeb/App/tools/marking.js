import { choice } from '../actions/inputs.js';
import { isPicture } from '../browsing/kinds.js';
import { api } from '../core/api.js';
import { button, field, fill, h } from '../core/dom.js';
import { report } from '../core/toast.js';
import { clamp, movable, place, track } from './dragging.js';
import { toolDialog } from './running.js';
import { pageSurface, withControls } from './surface.js';

const note = (text) => h('p', { class: 'muted' }, text);
const surfaceFor = (item, options) =>
  pageSurface({ count: item.pages ?? 1, path: (page) => `/items/${item.id}/pages/${page}`, ...options });

async function inPoints(item, boxes) {
  const sizes = new Map();
  for (const { page } of boxes) {
    if (!sizes.has(page)) sizes.set(page, await api.post(`/items/${item.id}/pages/${page}/words`));
  }
  return boxes.map(({ page, box }) => {
    const { width: across, height: down } = sizes.get(page);
    return { page, left: box.left * across, top: box.top * down, width: box.width * across, height: box.height * down };
  });
}

function movableBox(box, props, { resizable } = {}) {
  const element = h('div', { role: 'group', ...props });
  movable(element, (across, down, shifted) => {
    if (shifted && resizable) {
      box.width = clamp(box.width + across, 0.01, 1 - box.left);
      box.height = clamp(box.height + down, 0.01, 1 - box.top);
    } else {
      box.left = clamp(box.left + across, 0, 1 - box.width);
      box.top = clamp(box.top + down, 0, 1 - box.height);
    }
    place(element, box);
  });
  place(element, box);
  return element;
}

/** @type {(item: object) => Promise<any>} */
export function signDialog(item) {
  const box = { left: 0.6, top: 0.8, width: 0.25, height: 0.06 };
  const stamp = movableBox(box, { class: 'stamp', 'aria-label': 'The signature’s place' });
  stamp.append('Signature');
  const surface = surfaceFor(item, { first: item.pages ?? 1, decorate: (_, layer) => layer.append(stamp) });
  const pictures = choice([]);
  const list = async (query) => {
    const { items } = await api.post('/search', { query: query || undefined, kind: 'photo,document', limit: 200 });
    if (query !== filter.value) return;
    const likely = (each) => Number(/sign/i.test(each.title));
    const found = items.filter(isPicture).sort((a, b) => likely(b) - likely(a));
    fill(pictures, found.map(({ id, title }) => new Option(title, id)));
  };
  const filter = h('input', { type: 'search', oninput: () => list(filter.value).catch(report) });
  list('').catch(report);
  const oninput = ({ target }) => {
    box.width = target.value / 100;
    box.left = clamp(box.left, 0, 1 - box.width);
    place(stamp, box);
  };
  const request = async () => {
    if (!pictures.value) throw new Error('Add a picture of your signature to the library first.');
    const [{ page, left, top, width }] = await inPoints(item, [{ page: surface.page(), box }]);
    return { item: item.id, signature: pictures.value, page, left, top, width };
  };
  const body = withControls(
    surface,
    note('Drag the box to its place, or move it with the arrow keys. This is a picture, not a digital signature.'),
    field('Picture of your signature', pictures),
    field('Search for another', filter),
    field('Width', h('input', { type: 'range', min: 5, max: 60, value: 25, oninput })),
  );
  return toolDialog({ title: 'Sign', action: 'Sign a copy', path: '/pdf/sign', wide: true, body, request });
}

/** @type {(item: object) => Promise<any>} */
export function redactDialog(item) {
  const areas = new Set();
  const drawArea = (area, layer) => {
    const remove = () => {
      areas.delete(area);
      element.remove();
    };
    const props = { class: 'area', 'aria-label': 'Area', onkeydown: ({ key }) => key === 'Delete' && remove() };
    const element = movableBox(area.box, props, { resizable: true });
    const cross = button('Remove the area', remove, { icon: 'close', iconOnly: true });
    cross.addEventListener('pointerdown', (event) => event.stopPropagation());
    element.append(cross);
    areas.add(area);
    layer.append(element);
    return { element, remove };
  };
  const sketch = async (event, page, layer) => {
    const box = { left: 0, top: 0, width: 0, height: 0 };
    const { element, remove } = drawArea({ page, box }, layer);
    let start;
    await track(event, layer, (...point) => {
      const [x, y] = point.map((fraction) => clamp(fraction));
      start ??= { x, y };
      [box.left, box.width] = [Math.min(x, start.x), Math.abs(x - start.x)];
      [box.top, box.height] = [Math.min(y, start.y), Math.abs(y - start.y)];
      place(element, box);
    });
    if (box.width < 0.005 || box.height < 0.003) remove();
  };
  const decorate = (page, layer) => {
    layer.classList.add('sketchable');
    layer.addEventListener('pointerdown', (event) => sketch(event, page, layer));
    for (const area of areas) if (area.page === page) drawArea(area, layer);
  };
  const surface = surfaceFor(item, { decorate });
  const add = () => {
    const box = { left: 0.3, top: 0.3, width: 0.4, height: 0.05 };
    drawArea({ page: surface.page(), box }, surface.layer()).element.focus();
  };
  const words = h('textarea', { rows: 4 });
  const white = h('input', { type: 'checkbox' });
  const request = async () => {
    const phrases = words.value.split('\n').map((line) => line.trim()).filter(Boolean);
    if (!phrases.length && !areas.size) throw new Error('Draw an area, or type words to take out.');
    return { item: item.id, phrases, areas: await inPoints(item, [...areas]), white: white.checked };
  };
  const body = withControls(
    surface,
    note('Drag over what must go. The arrow keys move an area, and with Shift they resize it.'),
    button('Add an area', add, { icon: 'plus' }),
    field('Words to take out', words, 'One phrase on each line, wherever it appears.'),
    field('Cover in white', white),
    note('The original keeps everything. Read the copy before you send it.'),
  );
  return toolDialog({ title: 'Redact', action: 'Redact a copy', path: '/pdf/redact', wide: true, body, request });
}
