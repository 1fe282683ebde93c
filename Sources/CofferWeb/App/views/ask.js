// Questions about the space or some of its items, and web search.
import { button, emptyState, errorState, fill, h, loading } from '../core/dom.js';
import { go } from '../core/router.js';
import { assistant, on, reloadAssistant } from '../core/store.js';
import { questionPanel } from './ask/question.js';
import { researchPanel } from './ask/research.js';

const TABS = [['vault', 'Your vault', questionPanel], ['web', 'The web', researchPanel]];

const turnedOff = () => emptyState('spark', 'The assistant is off',
  'It answers from your documents, with a model that you choose. Nothing is sent until you set it up.',
  button('Set it up', () => go('settings', { section: 'assistant' }), { kind: 'primary' }));

/**
 * @param {HTMLElement} root
 * @param {{signal: AbortSignal, params: {items?: {id: string, title: string}[]}}} context The panels keep what they
 *   show in `params`, for the way back from a source.
 */
export async function mount(root, { signal, params }) {
  const content = h('div', { class: 'stack' }, loading());
  const tabs = TABS.map(([name, label]) => button(label, () => show(name)));
  const switcher = h('div', { class: 'switch', role: 'group', 'aria-label': 'Where to look', hidden: true }, tabs);
  let leaving = new AbortController();

  function show(wanted) {
    leaving.abort();
    leaving = new AbortController();
    switcher.hidden = !assistant.on || !assistant.search;
    if (!assistant.on) return fill(content, turnedOff());
    const [name, , panel] = TABS.find(([each]) => each === wanted && !switcher.hidden) ?? TABS[0];
    params.tab = name;
    tabs.forEach((tab, position) => tab.setAttribute('aria-pressed', TABS[position][0] === name));
    fill(content, panel(params, AbortSignal.any([signal, leaving.signal])));
    content.querySelector('textarea, input').focus();
  }

  const head = h('header', { class: 'page-head' }, h('h1', 'Ask'), switcher);
  fill(root, h('div', { class: 'page' }, h('div', { class: 'ask' }, head, content)));
  try {
    await reloadAssistant();
  } catch (error) {
    return fill(content, errorState(error, () => go('ask', params)));
  }
  if (signal.aborted) return;
  on('assistant', () => show(params.tab), signal);
  show(params.tab);
}
