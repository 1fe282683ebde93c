/** @type {(value: number, low?: number, high?: number) => number} */
export const clamp = (value, low = 0, high = 1) => Math.max(low, Math.min(high, value));

/** @type {(element: HTMLElement, fractions: object) => void} Sets `left`, `top` and so on, as parts of its parent. */
export function place(element, fractions) {
  for (const [side, fraction] of Object.entries(fractions)) element.style[side] = `${fraction * 100}%`;
}

/**
 * Follows a pointer that has just gone down, until it lifts.
 * @param {PointerEvent} down
 * @param {HTMLElement} surface
 * @param {(x: number, y: number) => void} moved Takes the pointer's place, in fractions of the surface.
 * @returns {Promise<void>}
 */
export function track(down, surface, moved) {
  const report = ({ clientX, clientY }) => {
    const { left, top, width, height } = surface.getBoundingClientRect();
    moved((clientX - left) / width, (clientY - top) / height);
  };
  down.stopPropagation();
  surface.setPointerCapture(down.pointerId);
  surface.addEventListener('pointermove', report);
  report(down);
  return new Promise((resolve) => surface.addEventListener('lostpointercapture', resolve, { once: true })).then(() =>
    surface.removeEventListener('pointermove', report),
  );
}

/**
 * Lets an element be moved over its parent by a pointer or the arrow keys.
 * @param {HTMLElement} element
 * @param {(across: number, down: number, shifted: boolean) => void} moveBy Takes fractions of the parent.
 */
export function movable(element, moveBy) {
  element.tabIndex = 0;
  element.addEventListener('pointerdown', (event) => {
    let last;
    track(event, element.parentElement, (x, y) => {
      if (last) moveBy(x - last[0], y - last[1], false);
      last = [x, y];
    });
  });
  element.addEventListener('keydown', (event) => {
    const step = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
    if (!step) return;
    event.preventDefault();
    moveBy(step[0] / 100, step[1] / 100, event.shiftKey);
  });
}
