// One call to the assistant: consent, the text so far, and stopping.
import { api } from '../core/api.js';
import { button, h } from '../core/dom.js';
import { refreshState } from '../core/store.js';
import { report, toast } from '../core/toast.js';
import { poll } from '../views/parts/poll.js';
import { consentDialog } from './consent.js';

const INTERVAL = 250;
const calledOff = () => Object.assign(new Error('Called off.'), { cancelled: true });

/** @type {(text?: string) => HTMLElement} What a model wrote is only ever text. */
export const modelText = (text) => h('p', { class: 'model-text', dir: 'auto' }, text);

async function post(path, body, signal, showText) {
  const stop = () => api.post('/ai/stop').catch((error) => error.need === 'unlock' || report(error));
  signal.addEventListener('abort', stop);
  try {
    // A stop can overtake the request that it is meant for, so it is repeated while that runs.
    const follow = ({ running, text }) => running && (signal.aborted ? stop() : showText(text));
    return await poll('/ai/progress', api.post(path, body), follow, INTERVAL);
  } finally {
    signal.removeEventListener('abort', stop);
  }
}

async function agreed(path, body, signal, showText) {
  for (let agree; !signal.aborted; ) {
    const reply = await post(path, { ...body, agree }, signal, showText).catch((error) => {
      if (agree?.answer !== 'never' || error.code !== 'refused') throw signal.aborted ? calledOff() : error;
      toast('Nothing was sent, and this item will not be. “Ask again about AI” takes that back.');
      throw calledOff();
    });
    if (!reply.consent) return reply;
    const answer = !signal.aborted && await consentDialog(reply.consent, signal);
    if (!answer) break;
    agree = { token: reply.consent.token, answer };
  }
  throw calledOff();
}

/**
 * Makes a call, with the user's consent where the server wants it. If they decline or stop it, this throws an error
 * that is `cancelled`.
 * @param {string} path
 * @param {object} body
 * @param {object} context
 * @param {HTMLElement} context.place Holds the Stop button meanwhile.
 * @param {AbortSignal} context.signal Stops the call.
 * @param {boolean} [context.streams] Whether `place` also shows the text so far.
 * @returns {Promise<any>}
 */
export async function call(path, body, { place, signal, streams }) {
  const stopping = new AbortController();
  const [status, text] = [h('span', { class: 'muted', role: 'status' }, 'Working…'), modelText()];
  const stop = button('Stop', () => {
    status.textContent = 'Stopping…';
    stopping.abort();
  }, { icon: 'close' });
  const showText = (soFar) => {
    if (!streams || !soFar || soFar === text.textContent) return;
    if (!text.textContent) status.textContent = 'Writing…';
    text.textContent = soFar;
  };
  const progress = h('div', { class: 'stack' }, h('div', { class: 'call-status' }, status, stop), text);
  place.replaceChildren(progress);
  try {
    return await agreed(path, body, AbortSignal.any([signal, stopping.signal]), showText);
  } catch (error) {
    if (error.cancelled && stopping.signal.aborted) toast('Stopped. What was already sent is in the ledger.');
    throw error;
  } finally {
    progress.remove();
    refreshState();
  }
}
