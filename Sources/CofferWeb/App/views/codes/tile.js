// One code in the list.
import { api } from '../../core/api.js';
import { copySecret } from '../../core/clipboard.js';
import { button, h, icon, newId } from '../../core/dom.js';
import { report } from '../../core/toast.js';
import { tinted } from '../parts/tint.js';

const LAST_SECONDS = 5;

/** @type {(code: {issuer?: string, account?: string}) => string} */
export const nameOf = (code) => code.issuer || code.account || 'Unnamed';

const grouped = (value) => (/^\d+$/.test(value) ? value.replace(new RegExp(`^.{${value.length >> 1}}`), '$& ') : value);

function heading(name, detail, symbol) {
  return [
    tinted(h('span', { class: 'code-letter', 'aria-hidden': true }, symbol ?? [...name][0].toUpperCase()), name),
    h('div', { class: 'code-name' }, h('strong', { class: 'clipped' }, name), h('span', { class: 'clipped' }, detail)),
  ];
}

/**
 * `update` takes the code's latest value, and the time at which that ends. `tick` moves the ring on.
 * @param {object} code
 * @param {{edit: (code: object) => Promise<void>, refresh: () => Promise<void>}} actions
 * @returns {{node: HTMLElement, text: string, update: (code: object, ends: number) => void, tick: () => void}}
 */
export function codeTile(code, { edit, refresh }) {
  const name = nameOf(code);
  const isCounted = code.type === 'hotp';
  const digits = h('span', { id: newId() });
  const ring = h('span', { class: 'code-ring', role: 'timer' });
  let [value, ends] = [code.code, 0];

  async function copy() {
    if (Date.now() >= ends) await refresh();
    await copySecret(value, [code.id]);
  }

  function tick() {
    if (isCounted) return;
    const left = Math.max(0, (ends - Date.now()) / 1000);
    ring.style.setProperty('--left', left / code.period);
    if (ring.textContent === String(Math.ceil(left))) return;
    ring.textContent = Math.ceil(left);
    ring.ariaLabel = `${Math.ceil(left)} seconds left`;
    ring.classList.toggle('ending', left <= LAST_SECONDS);
  }

  function update(latest, time) {
    [value, ends] = [latest.code, time];
    digits.textContent = grouped(value);
    tick();
  }

  const node = h('li', { class: 'panel code-tile' },
    h('div', { class: 'code-line' },
      heading(name, [code.issuer && code.account, ...code.groups].filter(Boolean).join(' · ')),
      code.pinned && h('span', { class: 'muted', role: 'img', 'aria-label': 'Pinned' }, icon('star')),
      button(`Edit ${name}`, () => edit(code), { icon: 'edit', iconOnly: true, kind: 'quiet' })),
    h('div', { class: 'code-line' },
      h('button', {
        type: 'button', class: 'quiet code-value', 'aria-label': `Copy the code for ${name}`,
        'aria-describedby': digits.id, onclick: () => copy().catch(report),
      }, digits, icon('copy')),
      isCounted ? button('Next', () => api.post(`/codes/${code.id}/next`).then(refresh)) : ring));
  return { node, text: [code.issuer, code.account, code.note, ...code.groups].join(' '), update, tick };
}

/**
 * @param {{title: string}} item A protected code.
 * @param {() => Promise<void>} open
 * @returns {{node: HTMLElement, text: string}}
 */
export function lockedTile(item, open) {
  const node = h('li', { class: 'panel code-tile' },
    h('div', { class: 'code-line' }, heading(item.title, 'Protected', icon('lock'))),
    h('div', { class: 'code-line' }, h('span', { class: 'code-value muted', 'aria-hidden': true }, '··· ···'),
      button('Show', open, { icon: 'eye' })));
  return { node, text: item.title };
}
