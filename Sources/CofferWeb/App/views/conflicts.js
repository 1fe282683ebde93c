// What was changed in two places at once, side by side.
import { api } from '../core/api.js';
import { askAgain } from '../core/ask-again.js';
import { button, emptyState, h, icon } from '../core/dom.js';
import { formatTime } from '../core/format.js';
import { on, refreshState } from '../core/store.js';
import { toast } from '../core/toast.js';
import { live } from './parts/live.js';

function fieldName({ field, kind }) {
  if (field === 'original') return kind === 'note' ? 'text' : 'file';
  return field.replace(/^[^/]*\//, '');
}

// Marks each line that some other side lacks.
function comparedText(side, sides) {
  const others = sides.filter((other) => other !== side).map((other) => new Set(other.value.split('\n')));
  const text = h('div', { class: 'conflict-text', tabindex: '0' });
  for (const line of side.value.trimEnd().split('\n')) {
    text.append(h(others.every((lines) => lines.has(line)) ? 'span' : 'mark', {}, line));
  }
  return side.value ? text : h('div', { class: 'conflict-text muted' }, 'Empty');
}

function conflictPanel(conflict, refresh) {
  async function resolve(keep) {
    await api.post(`/items/${conflict.id}/resolve`, { field: conflict.field, keep });
    toast(keep === 'both' ? 'Both are kept, as separate items.' : 'The conflict is settled.');
    await Promise.all([refresh(), refreshState()]);
  }
  const sides = conflict.sides.map((side, position) =>
    h('div', { class: 'conflict-side', role: 'group', 'aria-label': `Version ${position + 1}` },
      h('p', h('strong', side.device ?? `Version ${position + 1}`),
        h('span', { class: 'muted' }, formatTime(side.time))),
      comparedText(side, conflict.sides),
      button('Keep this one', () => resolve(position), { icon: 'check' })));
  return h('section', { class: 'panel conflict' },
    h('header', {},
      h('div', h('h2', conflict.title), h('p', { class: 'muted' }, `Its ${fieldName(conflict)} differs.`)),
      button(sides.length > 2 ? 'Keep all' : 'Keep both', () => resolve('both'), { icon: 'copy' })),
    h('div', { class: 'conflict-sides' }, ...sides));
}

async function load() {
  const [conflicts, status] = await Promise.all([api.get('/conflicts'), api.get('/status')]);
  return { conflicts, hasWithheld: status.conflicts > new Set(conflicts.map(({ id }) => id)).size };
}

/**
 * @param {HTMLElement} root
 * @param {{signal: AbortSignal}} context
 */
export function mount(root, { signal }) {
  const list = h('div');
  const refresh = live(list, signal, load, ({ conflicts, hasWithheld }) => {
    if (conflicts.length === 0 && !hasWithheld) {
      return emptyState('check', 'No conflicts', 'If something is changed on two devices at once, you choose here.');
    }
    return h('div', { class: 'stack' },
      hasWithheld && h('div', { class: 'banner' }, icon('lock'), h('span', 'Protected items have conflicts too.'),
        button('Show them', () => askAgain({ need: 'proof' }).then(refresh))),
      ...conflicts.map((conflict) => conflictPanel(conflict, refresh)));
  });
  on('change', refresh, signal);
  on('reveal', refresh, signal);
  root.replaceChildren(h('div', { class: 'page' }, h('header', { class: 'page-head' }, h('h1', 'Conflicts')), list));
}
