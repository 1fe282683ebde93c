import { button, fill, h, icon } from '../core/dom.js';
import { current, go } from '../core/router.js';
import { assistant, facets, on, reloadAssistant, reloadFacets, reloadStatus, state } from '../core/store.js';
import { report } from '../core/toast.js';
import { shortcutsDialog } from './shortcuts.js';

const places = [
  ['library', 'Library', 'library'],
  ['photos', 'Photos', 'photo'],
  ['notes', 'Notes', 'note'],
  ['codes', 'Codes', 'code'],
  ['cards', 'Cards', 'card'],
  ['ask', 'Ask', 'chat'],
  ['review', 'To review', 'inbox'],
  ['conflicts', 'Conflicts', 'warning'],
  ['trash', 'Trash', 'trash'],
  ['settings', 'Settings', 'settings'],
];
const groups = [['folder', 'Folders', 'folder'], ['tag', 'Tags', 'tag'], ['type', 'Types', 'document']];
const batch = 12;

function link(view, label, iconName, params) {
  const onclick = (event) => {
    event.preventDefault();
    go(view, { ...params });
  };
  const count = h('span', { class: 'count', 'aria-hidden': true });
  const name = h('span', { class: 'clipped' }, label);
  const element = h('a', { href: `#${view}`, onclick }, icon(iconName), name, count);
  return Object.assign(element, { view, params, setCount: (n) => fill(count, n ? n.toLocaleString('en-GB') : '') });
}

function facetGroup([key, title, iconName]) {
  const list = h('div');
  const element = h('details', { open: true, hidden: true }, h('summary', title), list);
  let limit = batch;
  let drawn;
  const draw = () => {
    const all = facets[`${key}s`].filter(({ name }) => name);
    const signature = JSON.stringify([all.slice(0, limit), all.length > limit]);
    if (signature === drawn) return;
    drawn = signature;
    const names = new Set(all.map(({ name }) => name));
    const links = all.slice(0, limit).map(({ name, count }) => {
      const parts = name.split('/');
      const nested = key === 'folder' && names.has(parts.slice(0, -1).join('/'));
      const each = link('library', nested ? parts.at(-1) : name, iconName, { [key]: name });
      if (nested) each.style.paddingLeft = `${10 + 14 * Math.min(4, parts.length - 1)}px`;
      each.setCount(count);
      return each;
    });
    const more = () => {
      limit += 200;
      draw();
    };
    fill(list, links, all.length > limit && button('Show more', more, { kind: 'quiet' }));
    element.hidden = !all.length;
  };
  on('facets', draw);
  return element;
}

function isCurrent({ view, params = {} }) {
  return view === current.name && (view !== 'library' || groups.every(([key]) => params[key] === current.params[key]));
}

/**
 * The sidebar, and the bar that opens it as a drawer at phone width.
 * @param {HTMLElement} lockButton
 * @returns {{sidebar: HTMLElement, bar: HTMLElement, refresh: () => void, follow: () => void}} `refresh` marks the
 *   current view. `follow` starts loading what has to be counted, which the first screen does not wait for.
 */
export function navigation(lockButton) {
  const links = Object.fromEntries(places.map((place) => [place[0], link(...place)]));
  links.conflicts.hidden = links.ask.hidden = true;
  on('assistant', () => (links.ask.hidden = !assistant.on));
  const doing = h('p', { class: 'sidebar-state muted', role: 'status' });
  const help = button('Keyboard shortcuts', shortcutsDialog, { icon: 'keyboard', kind: 'quiet', iconOnly: true });
  const panel = h(
    'nav',
    { class: 'sidebar', 'aria-label': 'Main' },
    h('div', { class: 'brand' }, h('span', icon('lock')), 'Coffer'),
    h('div', { class: 'sidebar-links' }, Object.values(links), groups.map(facetGroup)),
    doing,
    h('div', { class: 'sidebar-foot' }, lockButton, help),
  );
  const setDrawer = (open) => {
    sidebar.classList.toggle('open', open);
    more.ariaExpanded = String(open);
    if (open) links.library.focus();
  };
  const onclick = (event) => event.target === sidebar && setDrawer(false);
  const onkeydown = (event) => event.key === 'Escape' && setDrawer(false);
  const sidebar = h('div', { class: 'drawer', onclick, onkeydown }, panel);
  const more = button('More', () => setDrawer(!sidebar.matches('.open')), { icon: 'menu', kind: 'quiet' });
  const tabs = places.slice(0, 4).map((place) => link(...place));
  const bar = h('nav', { class: 'bottom-bar', 'aria-label': 'Sections' }, tabs, more);

  const mark = () => {
    for (const each of [...panel.querySelectorAll('a'), ...tabs]) each.ariaCurrent = isCurrent(each) ? 'page' : null;
  };
  const showState = () => {
    const mode = state.mode && state.mode !== 'home' && `Mode: ${state.mode}`;
    const text = [state.reading > 0 && `Reading ${state.reading}…`, mode].filter(Boolean).join(' · ');
    if (doing.textContent !== text) doing.textContent = text;
  };
  const count = oneAtATime(async () => {
    await reloadFacets();
    links.review.setCount(facets.review);
    mark();
    const { conflicts } = await reloadStatus();
    links.conflicts.setCount(conflicts);
    links.conflicts.hidden = !conflicts;
  });
  const followAssistant = oneAtATime(reloadAssistant);
  const refresh = () => {
    setDrawer(false);
    mark();
  };
  const follow = () => {
    on('state', showState);
    on('change', count);
    on('reveal', count);
    on('change', followAssistant);
    // Its settings stay on this device, so a command that changes them changes no fact.
    addEventListener('focus', () => sidebar.isConnected && followAssistant());
    count();
    followAssistant();
  };
  return { sidebar, bar, refresh, follow };
}

// Counting a large vault takes a while, so calls that come meanwhile are answered by one more run.
function oneAtATime(work) {
  let calls = 0;
  return async () => {
    if (calls++) return;
    while (calls) {
      calls = 1;
      await work().catch((error) => error.need === 'unlock' || report(error));
      calls -= 1;
    }
  };
}
