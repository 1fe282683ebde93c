import { api } from './api.js';
import { report, toast } from './toast.js';

/** The latest `/api/state`. Its `state` is `gone` while the server does not answer. */
export const state = {};

/** Each setting's value, by name. */
export const settings = {};

const events = new EventTarget();
const savers = new Set();
let asked = 0;
let heard = 0;

const emit = (name, detail) => events.dispatchEvent(new CustomEvent(name, { detail }));

/**
 * @param {'change'|'reveal'|'settings'|'state'|'facets'|'status'|'assistant'} event `state` follows every answer from
 *   the server.
 * @param {(detail: any) => void} listener
 * @param {AbortSignal} [signal]
 */
export function on(event, listener, signal) {
  events.addEventListener(event, ({ detail }) => listener(detail), { signal });
}

function replace(object, contents) {
  for (const key of Object.keys(object)) delete object[key];
  Object.assign(object, contents);
}

/**
 * Asks the server how things stand, and tells the listeners. It never throws.
 * @param {{polled?: boolean}} [cause]
 * @returns {Promise<object>} `state`
 */
export async function refreshState({ polled = false } = {}) {
  const turn = ++asked;
  const latest = await api.get('/state').catch((error) => ({ state: 'gone', problem: error.message }));
  for (const notice of latest.notices ?? []) toast(notice, { stay: true });
  if (turn < heard) return state;
  heard = turn;
  const before = { ...state };
  replace(state, latest);
  emit('state', { polled });
  if (state.state !== 'open' || before.unlock !== state.unlock) return state;
  if (before.revealed !== state.revealed) emit('reveal', state.revealed);
  if (before.version !== state.version || before.mode !== state.mode) emit('change', state.version);
  if (before.mode !== state.mode) reloadSettings().catch(report);
  return state;
}

/** @returns {Promise<object>} `settings` */
export async function reloadSettings() {
  replace(settings, Object.fromEntries((await api.get('/settings')).map(({ name, value }) => [name, value])));
  emit('settings', settings);
  return settings;
}

/** The folders, tags, types and albums in use, and how many items are to be reviewed. */
export const facets = { folders: [], tags: [], types: [], albums: [], review: 0 };

/** @returns {Promise<void>} */
export async function reloadFacets() {
  Object.assign(facets, await api.get('/facets'));
  emit('facets', facets);
}

/** @returns {Promise<object>} `/api/status`, which the listeners also get. */
export async function reloadStatus() {
  const status = await api.get('/status');
  emit('status', status);
  return status;
}

/** The assistant's settings. */
export const assistant = {};

/** @returns {Promise<object>} `/api/ai`. The listeners hear only of a change in whether or where it sends. */
export async function reloadAssistant() {
  const destinations = () => JSON.stringify(['on', 'endpoint', 'model', 'search'].map((key) => assistant[key]));
  const latest = await api.get('/ai');
  const before = destinations();
  replace(assistant, latest);
  if (destinations() !== before) emit('assistant', assistant);
  return latest;
}

/**
 * @param {() => any} save Runs before the app locks the vault, while it can still be written to.
 * @param {AbortSignal} [signal]
 */
export function beforeLock(save, signal) {
  savers.add(save);
  signal?.addEventListener('abort', () => savers.delete(save));
}

/** @returns {Promise<any>} Settles when all that `beforeLock` was given has run, or after two seconds. */
export function saveBeforeLock() {
  const saved = Promise.allSettled([...savers].map(async (save) => save()));
  return Promise.race([saved, new Promise((resolve) => setTimeout(resolve, 2000))]);
}
