import { askAgain } from './ask-again.js';
import { refreshState } from './store.js';

const token = new URL(import.meta.url).pathname.split('/')[2];
const headers = { Authorization: `Bearer ${token}`, 'Coffer-Errors': 'in-body' };

/** A refusal or failure. `cancelled` means that there is nothing to tell the user. */
class ApiError extends Error {
  /** @param {{code: string, message: string, need?: string, folder?: string, cancelled?: boolean}} error */
  constructor({ code, message, need, folder, cancelled = false }) {
    super(message);
    Object.assign(this, { code, need, folder, cancelled });
  }
}

const unreachable = () =>
  new ApiError({ code: 'unreachable', message: 'Coffer is not answering. Start it again with “coffer ui”.' });

function address(path, params = {}) {
  const query = new URLSearchParams(Object.entries(params).filter(([, value]) => value != null)).toString();
  return `/api${path}${query && '?'}${query}`;
}

async function send(url, options) {
  try {
    return await (await fetch(url, { cache: 'no-store', ...options })).json();
  } catch {
    throw unreachable();
  }
}

async function answered(attempt, { ask = true } = {}) {
  for (;;) {
    const reply = await attempt();
    if (!reply?.error) return reply;
    const error = new ApiError(reply.error);
    if (error.need === 'unlock') {
      refreshState();
    } else if (ask && ['proof', 'passphrase', 'password'].includes(error.need)) {
      if (await askAgain(error)) continue;
      error.cancelled = true;
    }
    throw error;
  }
}

/** The JSON API. Where it needs the passphrase again the user is asked, unless `options.ask` is false. */
export const api = {
  /** @type {(path: string, params?: object, options?: {ask?: boolean}) => Promise<any>} */
  get: (path, params, options) => answered(() => send(address(path, params ?? {}), { headers }), options),

  /** @type {(path: string, body?: object, options?: {ask?: boolean}) => Promise<any>} */
  post(path, body, options) {
    const json = { ...headers, 'Content-Type': 'application/json' };
    const request = { method: 'POST', headers: json, body: JSON.stringify(body ?? {}) };
    return answered(() => send(address(path), request), options);
  },
};

/**
 * Stores a file, which the browser streams from the disk.
 * @param {File} file
 * @param {{album?: string, details?: object}} [filing]
 * @param {{onProgress?: (bytes: number) => void, signal?: AbortSignal}} [options]
 * @returns {Promise<{added: object[], duplicates: object[], skipped: object[]}>}
 */
export function upload(file, filing, { onProgress, signal } = {}) {
  const description = encodeURIComponent(JSON.stringify({ name: file.name, modified: file.lastModified, ...filing }));
  const attempt = (resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open('POST', address('/items'));
    const all = { ...headers, 'Content-Type': 'application/octet-stream', 'Coffer-File': description };
    for (const [name, value] of Object.entries(all)) request.setRequestHeader(name, value);
    request.responseType = 'json';
    request.upload.onprogress = (event) => onProgress?.(event.loaded);
    request.onload = () => (request.response ? resolve(request.response) : reject(unreachable()));
    request.onerror = () => reject(new ApiError({ code: 'failed', message: 'It could not be sent. Try again.' }));
    request.onabort = () => reject(new ApiError({ code: 'stopped', message: 'Stopped.', cancelled: true }));
    signal?.addEventListener('abort', () => request.abort());
    request.send(file);
  };
  return answered(() => new Promise(attempt));
}

/**
 * Shows a picture in `image`. Unlike `src`, this says why it was refused, and can be called off.
 * @param {HTMLImageElement} image
 * @param {string} path
 * @param {{side?: number, signal?: AbortSignal}} [options]
 * @returns {Promise<void>}
 */
export async function loadPicture(image, path, { side, signal } = {}) {
  let url;
  try {
    const response = await fetch(address(path, { side }), { headers, signal, cache: 'no-store' });
    if (response.headers.get('Content-Type')?.includes('json')) throw new ApiError((await response.json()).error);
    image.src = url = URL.createObjectURL(await response.blob());
    await new Promise((resolve, reject) => Object.assign(image, { onload: resolve, onerror: reject }));
  } catch (error) {
    if (error instanceof ApiError) throw error;
    throw new ApiError({ code: 'failed', message: 'The picture could not be shown.', cancelled: signal?.aborted });
  } finally {
    if (url) URL.revokeObjectURL(url);
  }
}

/** @type {(path: string, params?: object) => string} An address for `src`, where no header can be sent. */
export const mediaURL = (path, params) => address(path, { ...params, token });

/** @type {(file: Blob) => Promise<string>} */
export function toBase64(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.slice(reader.result.lastIndexOf(',') + 1));
    reader.onerror = () => reject(new Error('That file could not be read. Choose it again.'));
    reader.readAsDataURL(file);
  });
}
