// A part of a view that shows what a request gives.
import { errorState, loading } from '../../core/dom.js';

/**
 * Fills `place` now, and again at each call of the function that it returns. An answer that a later request has
 * overtaken is dropped, and one that is the same as the last leaves the page, and so the focus, alone.
 * @template T
 * @param {HTMLElement} place
 * @param {AbortSignal} signal
 * @param {() => Promise<T>} load
 * @param {(value: T) => Node} render
 * @returns {() => Promise<void>}
 */
export function live(place, signal, load, render) {
  let [latest, shown] = [0, null];
  async function refresh() {
    const turn = ++latest;
    const { value, error } = await load().then((result) => ({ value: result }), (failure) => ({ error: failure }));
    if (signal.aborted || turn !== latest) return;
    const summary = error ? null : JSON.stringify(value);
    if (error) place.replaceChildren(errorState(error, refresh));
    else if (summary !== shown) place.replaceChildren(render(value));
    shown = summary;
  }
  place.replaceChildren(loading());
  refresh();
  return refresh;
}
