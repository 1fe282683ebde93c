// The one request that the page makes, which counts as an open.
import { hex } from './bytes.js';
import { problems } from './problem.js';

async function refusal(response, hasPassphrase) {
  // A proxy in front of the relay may answer with a page of its own.
  const { code, tries_left: left } = (await response.json().catch(() => null)) ?? {};
  if (code === 'locked' || (code === 'wrong-verifier' && left === 0)) return problems.locked();
  if (code === 'wrong-verifier') return hasPassphrase ? problems.wrongPassphrase(left) : problems.malformed();
  if (code === 'not-found') return problems.gone();
  if (response.status === 429) return problems.tooMany(Number(response.headers.get('Retry-After')));
  return problems.refused(response.status);
}

/**
 * Yields the sealed file in the pieces in which it arrives.
 * @param {{id: Uint8Array, verifier: Uint8Array}} keys
 * @param {boolean} hasPassphrase
 * @param {(received: number, size: number) => void} onProgress The size is 0 if it is not known.
 * @returns {AsyncGenerator<Uint8Array>}
 */
export async function* download({ id, verifier }, hasPassphrase, onProgress) {
  const response = await fetch(`/v1/links/${hex(id)}/opening`, {
    method: 'POST',
    headers: { 'Content-Type': 'application/json' },
    body: JSON.stringify({ verifier: hex(verifier) }),
    cache: 'no-store',
    redirect: 'error',
  }).catch(() => Promise.reject(problems.unreachable()));
  if (response.status !== 200) throw await refusal(response, hasPassphrase);
  const [reader, size] = [response.body.getReader(), Number(response.headers.get('Content-Length'))];
  try {
    for (let received = 0; ;) {
      const { value, done } = await reader.read().catch(() => Promise.reject(problems.interrupted()));
      if (done) return;
      onProgress((received += value.length), size);
      yield value;
    }
  } finally {
    // Stops a download that turned out damaged. One that broke off has been reported above.
    reader.cancel().catch(() => {});
  }
}
