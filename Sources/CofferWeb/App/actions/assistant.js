// What the assistant can do with items.
import { idsOf, isPDF, isPicture } from '../browsing/kinds.js';
import { api } from '../core/api.js';
import { go } from '../core/router.js';
import { assistant } from '../core/store.js';
import { changed } from './changes.js';

const action = (label, icon, run) => ({ label, icon, run });
const task = (name, ...given) => async () => (await import('../assistant/tasks.js'))[name](...given);
const isBarred = (item) => item.ai_refused || item.marks?.includes('never-ai') || ['code', 'card'].includes(item.kind);

async function forget(items) {
  await api.post('/ai/forget', { items: idsOf(items) });
  return changed('Coffer will ask before anything is sent.');
}

function forOne(item, page) {
  const canRead = page && (isPDF(item) || isPicture(item));
  return [
    action('Extract fields', 'list', task('extractDialog', item)),
    action('Translate', 'globe', task('translateDialog', item)),
    canRead && action('Read this page with AI', 'eye', task('readDialog', item, page)),
  ];
}

/**
 * There are none while the assistant is off. The server decides what may go: this only leaves out what cannot.
 * @param {object[]} items
 * @param {number} [page] The one that is showing.
 * @returns {import('../browsing/selection-bar.js').ItemAction[]}
 */
export function assistantActions(items, page) {
  if (!assistant.on) return [];
  const isOne = items.length === 1;
  const refused = items.filter((item) => item.ai_refused);
  const ask = () => go('ask', { items: items.map(({ id, title }) => ({ id, title })) });
  const sending = items.every(isBarred) ? [] : [
    action(isOne ? 'Ask about this' : 'Ask about these', 'chat', ask),
    action('Name with AI', 'spark', task('nameDialog', items)),
    ...(isOne ? forOne(items[0], page) : []),
  ];
  return [...sending, refused.length > 0 && action('Ask again about AI', 'restore', () => forget(refused))]
    .filter(Boolean);
}
