// The one question that comes before anything is sent to a model or a search engine.
import { dialog } from '../core/dialog.js';
import { h, icon } from '../core/dom.js';
import { counted, formatSize } from '../core/format.js';

const NAMED = 5;

/** @type {(warnings?: string[]) => HTMLElement[]} */
export const warningBanners = (warnings = []) => warnings.map((text) =>
  h('div', { class: 'banner warning', role: 'alert' }, icon('warning'), h('p', { class: 'sentence' }, text)));

/** @type {(items: object[]) => string} The first few titles, and how many more there are. */
export function titlesOf(items) {
  const titles = items.slice(0, NAMED).map(({ title }) => title).join(', ');
  return items.length > NAMED ? `${titles} and ${items.length - NAMED} more` : titles;
}

/**
 * @param {{host: string, local: boolean, what: string, items: object[], size: number, warnings: string[]}} consent
 * @param {AbortSignal} signal
 * @returns {Promise<'once'|'always'|'never'|undefined>}
 */
export function consentDialog({ host, local, what, items, size, warnings }, signal) {
  const answer = (label, value, kind) => ({ label, kind, run: () => value });
  const body = [
    warningBanners(warnings),
    h('dl', { class: 'facts consent' },
      h('dt', 'What'), h('dd', { class: 'sentence' }, `${what} (${formatSize(size)})`),
      items.length > 0 && [h('dt', counted(items.length, 'item')), h('dd', titlesOf(items))],
      h('dt', 'To'), h('dd', h('strong', host), local ? ', on this computer' : ', so it leaves this computer')),
    h('p', { class: 'muted' }, 'Nothing goes until you agree. The ledger in Settings keeps a copy of what does.'),
  ];
  // With a warning there is no primary action, so that Enter does not send.
  const actions = [
    items.length === 1 && answer('Never for this item', 'never'),
    items.length > 0 && answer('Send, and don’t ask again', 'always'),
    answer('Send once', 'once', warnings.length > 0 ? 'danger' : 'primary'),
  ];
  return dialog({ title: `Send to ${host}?`, body, actions: actions.filter(Boolean), signal });
}
