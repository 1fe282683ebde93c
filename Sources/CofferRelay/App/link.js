// A link's fragment, and the keys that come from it.
import { joined, utf8 } from './bytes.js';
import { problems } from './problem.js';

const COST = { kibibytes: 64 * 1024, passes: 3 };
// 32 bytes in base64url. The last character has two spare bits, which are zero.
const SECRET = /^[\w-]{42}[AEIMQUYcgkosw048]$/;

/** @typedef {{secret: Uint8Array, hasPassphrase: boolean}} Link */

/** @type {(fragment: string) => Link} Takes what follows the `#`. */
export function parseLink(fragment) {
  if (!fragment) throw problems.missing();
  const [, version, secret] = /^(v\d+[a-z]*)\.(.*)$/.exec(fragment) ?? [];
  if (!version) throw problems.malformed();
  if (!['v1', 'v1p'].includes(version)) throw problems.version();
  if (!SECRET.test(secret)) throw problems.malformed();
  const bytes = atob(secret.replaceAll('-', '+').replaceAll('_', '/'));
  return { secret: Uint8Array.from(bytes, (byte) => byte.charCodeAt(0)), hasPassphrase: version === 'v1p' };
}

const context = (purpose, id = []) => joined(utf8(`coffer/1/${purpose}\0`), id);

/** @type {(key: Uint8Array, info: Uint8Array, size?: number, salt?: Uint8Array) => Promise<Uint8Array>} */
export async function hkdf(key, info, size = 32, salt = new Uint8Array()) {
  const base = await crypto.subtle.importKey('raw', key, 'HKDF', false, ['deriveBits']);
  return new Uint8Array(await crypto.subtle.deriveBits({ name: 'HKDF', hash: 'SHA-256', salt, info }, base, 8 * size));
}

function stretched(passphrase, salt) {
  const worker = new Worker(new URL('stretch.js', import.meta.url), { type: 'module' });
  return new Promise((resolve, reject) => {
    worker.onmessage = ({ data }) => resolve(data);
    // Only a script that ran gives an ErrorEvent. Any other failure is to fetch it.
    worker.onerror = (event) => reject(event instanceof ErrorEvent ? problems.browser() : problems.unreachable());
    worker.postMessage({ passphrase: utf8(passphrase.normalize('NFC')), salt, cost: COST });
  }).finally(() => worker.terminate());
}

/**
 * @param {Link} link
 * @param {string} passphrase
 * @returns {Promise<{id: Uint8Array, verifier: Uint8Array, key: Uint8Array, context: Uint8Array}>} The relay is told
 *   only the first two.
 */
export async function deriveKeys({ secret, hasPassphrase }, passphrase) {
  const id = (await hkdf(secret, context('link id'))).slice(0, 16);
  const material = hasPassphrase ? joined(secret, await stretched(passphrase, id)) : secret;
  return {
    id,
    verifier: await hkdf(material, context('link verifier', id)),
    key: await hkdf(material, context('link key', id)),
    context: context('link', id),
  };
}
