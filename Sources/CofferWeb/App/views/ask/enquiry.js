// A box to type in, and below it the call's progress, its failure or its result.
import { call } from '../../assistant/call.js';
import { button, errorState, fill, h, newId } from '../../core/dom.js';

/**
 * @param {object} options
 * @param {HTMLInputElement|HTMLTextAreaElement} options.input Enter in it sends.
 * @param {string} options.action The button's label.
 * @param {string} options.hint
 * @param {string} options.path
 * @param {(typed: string) => object} options.request
 * @param {{typed?: string, result?: object}} options.kept Kept up to date, and shown at first.
 * @param {(result?: object) => any} options.render
 * @param {AbortSignal} options.signal
 * @returns {{nodes: HTMLElement[], clear: () => void}} `clear` drops the result, and stops a call.
 */
export function enquiry({ input, action, hint, path, request, kept, render, signal }) {
  const place = h('div', { class: 'stack enquiry-result', tabindex: -1 });
  const caption = h('small', { class: 'muted', id: newId() }, hint);
  let running;

  async function send() {
    if (!input.value.trim()) return input.focus();
    running = new AbortController();
    kept.result = undefined;
    const until = AbortSignal.any([signal, running.signal]);
    try {
      const result = await call(path, request(input.value.trim()), { place, signal: until, streams: true });
      if (!until.aborted) kept.result = result;
      fill(place, render(kept.result));
      // A screen reader hears the result once it is whole.
      if (kept.result && document.activeElement !== input) place.focus({ preventScroll: true });
    } catch (error) {
      fill(place, error.cancelled ? render() : errorState(error, () => submit.click()));
    }
  }

  const submit = button(action, send, { kind: 'primary' });
  input.value = kept.typed ?? '';
  input.setAttribute('aria-describedby', caption.id);
  input.addEventListener('input', () => (kept.typed = input.value));
  input.addEventListener('keydown', (event) => {
    if (event.key !== 'Enter' || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    if (submit.disabled) return;
    input.blur();
    submit.click();
  });
  fill(place, render(kept.result));
  const clear = () => {
    running?.abort();
    kept.result = undefined;
    fill(place, render());
  };
  return { nodes: [h('div', { class: 'enquiry' }, input, submit, caption), place], clear };
}
