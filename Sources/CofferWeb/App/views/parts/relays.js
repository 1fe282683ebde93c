// The relays among this device's remotes.
import { api } from '../../core/api.js';
import { button, emptyState } from '../../core/dom.js';
import { go } from '../../core/router.js';
import { reloadStatus } from '../../core/store.js';
import { toast } from '../../core/toast.js';

/** @type {(status: {remotes: object[]}) => object[]} */
export const relaysOf = (status) => status.remotes.filter((remote) => remote.relay);

/**
 * What to show in place of something that needs a relay.
 * @param {() => void} [leaving] Called before it goes to where one is added.
 * @returns {HTMLElement}
 */
export function noRelay(leaving) {
  const add = () => {
    leaving?.();
    go('settings', { section: 'sync' });
  };
  return emptyState('link', 'No relay yet',
    'Links and the mail inbox need a relay: a server, run by you or someone you know, that stores only sealed data. '
      + 'Get its address and an invite, and add it as a place.',
    button('Go to the places', add, { kind: 'primary' }));
}

/** @type {(remote: string) => Promise<void>} Calls off the deletion of the account at a relay. */
export async function keepAccount(remote) {
  await api.post('/account/keep', { remote });
  toast('The account stays.');
  await reloadStatus();
}
