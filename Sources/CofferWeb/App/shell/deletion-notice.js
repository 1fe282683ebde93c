import { button, fill, h, icon } from '../core/dom.js';
import { formatTime } from '../core/format.js';
import { on, reloadStatus } from '../core/store.js';
import { keepAccount } from '../views/parts/relays.js';

const INTERVAL = 60000;

function banner({ name, deletion }) {
  const text = `Your account at the relay “${name}” will be deleted on ${formatTime(deletion)}.`;
  return h('div', { class: 'banner danger', role: 'alert' }, icon('warning'), h('span', text),
    button('Keep the account', () => keepAccount(name)));
}

/** @returns {HTMLElement} Shows above every view while a relay is to delete the account. */
export function deletionNotice() {
  const element = h('div', { class: 'shell-notice' });
  let [drawn, hasRelay] = ['[]', false];
  on('status', ({ remotes }) => {
    hasRelay = remotes.some((remote) => remote.relay);
    const pending = remotes.filter(({ deletion }) => deletion).map(({ name, deletion }) => ({ name, deletion }));
    if (JSON.stringify(pending) !== drawn) fill(element, pending.map(banner));
    drawn = JSON.stringify(pending);
  });
  // A sync can learn of it without changing an item. The app's own poll reports a server that does not answer.
  setInterval(() => hasRelay && reloadStatus().catch(() => {}), INTERVAL);
  return element;
}
