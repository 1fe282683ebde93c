// A web search. A result's address is only ever text: nothing is fetched from it.
import { warningBanners } from '../../assistant/consent.js';
import { api } from '../../core/api.js';
import { copy } from '../../core/clipboard.js';
import { button, emptyState, h } from '../../core/dom.js';
import { assistant, refreshState } from '../../core/store.js';
import { toast } from '../../core/toast.js';
import { enquiry } from './enquiry.js';

function resultEntry({ title, url, snippet }) {
  const clip = async () => {
    await api.post('/ai/clip', { title, url, snippet });
    toast('Clipped into Notes.');
    await refreshState();
  };
  return h('li', { class: 'panel web-result' }, h('h2', title), h('code', { class: 'muted' }, url), h('p', snippet),
    h('div', { class: 'row' },
      button('Copy the address', () => copy(url).then(() => toast('Copied.')), { icon: 'copy' }),
      button('Clip', clip, { icon: 'note' })));
}

function render(found) {
  if (!found) return emptyState('globe', 'Search the web', 'Clip a result to keep its title, address and summary.');
  return [
    warningBanners(found.warnings),
    found.results.length > 0
      ? h('ul', { class: 'entries', 'aria-label': 'Results' }, found.results.map(resultEntry))
      : emptyState('search', 'Nothing found', 'Try fewer or other words.'),
  ];
}

/** @type {(params: {web?: object}, signal: AbortSignal) => HTMLElement[]} */
export function researchPanel(params, signal) {
  return enquiry({
    input: h('input', { type: 'search', 'aria-label': 'Web search', placeholder: 'Search the web' }),
    hint: `Your words go to SearXNG at ${new URL(assistant.search).host}, which passes them to search engines.`,
    action: 'Search', path: '/ai/research', request: (query) => ({ query }), kept: (params.web ??= {}), render, signal,
  }).nodes;
}
