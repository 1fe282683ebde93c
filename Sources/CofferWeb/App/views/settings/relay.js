// A relay's links, inbox and account.
import { api } from '../../core/api.js';
import { confirmDialog } from '../../core/dialog.js';
import { button, field, fill, h } from '../../core/dom.js';
import { formatSize, formatTime } from '../../core/format.js';
import { on, reloadStatus } from '../../core/store.js';
import { choice, stack } from '../parts/controls.js';
import { live } from '../parts/live.js';
import { noRelay, relaysOf } from '../parts/relays.js';
import { heldGroup, inboxGroup } from './inbox.js';
import { linksGroup } from './links.js';
import { group, row } from './rows.js';

/**
 * One relay, as its groups use it. `act` makes a button after which they are all drawn afresh.
 * @typedef {object} Relay
 * @property {(path: string, body?: object) => Promise<any>} post
 * @property {typeof button} act
 * @property {() => Promise<void>} refresh
 */

async function deleteAccount({ remote }, relay) {
  const text = 'Its links stop working at once. After 7 days the relay deletes its copy of the space and any mail '
    + 'that waits there. Until then, any of your devices can keep the account.';
  const title = `Delete the account at “${remote}”?`;
  if (!(await confirmDialog({ title, text, action: 'Delete the account', danger: true }))) return;
  await relay.post('/account/delete');
  await reloadStatus();
}

function accountGroup(account, relay) {
  const { remote, location, used, quota, deletion } = account;
  return group('Account',
    row(remote, location),
    row('Storage', `${formatSize(used)} of ${formatSize(quota)} used`,
      h('progress', { max: quota, value: used, 'aria-label': 'Storage used' })),
    deletion
      ? row('To be deleted', `On ${formatTime(deletion)}, unless you keep it. No links can be made meanwhile.`)
      : row('Delete the account', 'The vault on this device stays as it is.',
        relay.act('Delete', () => deleteAccount(account, relay), { kind: 'danger' })));
}

async function load(remote) {
  const get = (path) => api.get(path, { remote });
  const [account, links, inbox] = await Promise.all(['/account', '/links', '/inbox'].map(get));
  return { account, links, inbox, held: inbox.held > 0 ? await get('/inbox/held') : [] };
}

function relayPanels(remote, signal) {
  const place = h('div');
  const refresh = live(place, signal, () => load(remote), ({ account, links, inbox, held }) => stack(
    linksGroup(links, relay), inboxGroup(inbox, account.takes_mail, relay), heldGroup(held, relay),
    accountGroup(account, relay)));
  const relay = {
    refresh,
    post: (path, body) => api.post(path, { remote, ...body }),
    act: (label, run, options) => button(label, () => run().finally(refresh), options),
  };
  // The status follows every change to the items, and to a deletion.
  on('status', refresh, signal);
  // Links name their items, and protected ones may have closed.
  on('reveal', refresh, signal);
  return place;
}

function chooser(names, signal) {
  const [select, panels] = [choice(names.map((name) => [name, name])), h('div')];
  let leaving;
  function show() {
    leaving?.abort();
    leaving = new AbortController();
    fill(panels, relayPanels(select.value, AbortSignal.any([signal, leaving.signal])));
  }
  select.addEventListener('change', show);
  show();
  return stack(names.length > 1 && field('Relay', select), panels);
}

/**
 * @param {AbortSignal} signal
 * @returns {HTMLElement}
 */
export function relaySection(signal) {
  const place = h('div');
  const relayNames = async () => relaysOf(await reloadStatus()).map(({ name }) => name);
  live(place, signal, relayNames, (names) => (names.length > 0 ? chooser(names, signal) : noRelay()));
  return place;
}
