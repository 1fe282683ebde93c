// Settings, in sections.
import { button, fill, h } from '../core/dom.js';
import { assistantSection } from './settings/assistant.js';
import { auditSection } from './settings/audit.js';
import { generalSection } from './settings/general.js';
import { protectionSection } from './settings/protection.js';
import { recoverySection } from './settings/recovery.js';
import { relaySection } from './settings/relay.js';
import { syncSection } from './settings/sync.js';

const SECTIONS = [
  { name: 'general', label: 'General', build: generalSection },
  { name: 'sync', label: 'Sync and devices', build: syncSection },
  { name: 'relay', label: 'Links and inbox', build: relaySection },
  { name: 'assistant', label: 'Assistant', build: assistantSection },
  { name: 'protection', label: 'Protection', build: protectionSection },
  { name: 'recovery', label: 'Recovery', build: recoverySection },
  { name: 'audit', label: 'Audit log', build: auditSection },
];

/**
 * @param {HTMLElement} root
 * @param {{signal: AbortSignal, params: {section?: string}}} context
 */
export function mount(root, { signal, params }) {
  const content = h('div', { class: 'stack' });
  const tabs = SECTIONS.map((section) => button(section.label, () => show(section), { kind: 'quiet' }));
  let leaving = new AbortController();

  function show(section) {
    leaving.abort();
    leaving = new AbortController();
    params.section = section.name;
    tabs.forEach((tab, position) => tab.setAttribute('aria-current', SECTIONS[position] === section));
    fill(content, section.build(leaving.signal));
  }

  signal.addEventListener('abort', () => leaving.abort());
  fill(root, h('div', { class: 'page' }, h('div', { class: 'settings' },
    h('header', { class: 'page-head' }, h('h1', 'Settings')),
    h('nav', { class: 'settings-tabs', 'aria-label': 'Sections' }, tabs), content)));
  show(SECTIONS.find(({ name }) => name === params.section) ?? SECTIONS[0]);
}
