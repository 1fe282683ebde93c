// Opens a sealed stream, as docs/format.md defines it, while it arrives.
import { hex } from './bytes.js';
import { hkdf } from './link.js';
import { problems } from './problem.js';

const SALT = 32;
const HEADER = 64;
const TAG = 16;
const SEALED_CHUNK = 65536 + TAG;
// A browser can keep a Blob outside the page's memory, so plaintext is handed over every 8 MiB.
const CHUNKS_PER_BLOB = 128;

/** Cuts pieces of any size into the header and the chunks. Each is lent until the next is asked for. */
async function* frames(pieces) {
  const buffer = new Uint8Array(SEALED_CHUNK);
  let [wanted, filled] = [HEADER, 0];
  for await (let piece of pieces) {
    while (piece.length > 0) {
      // Only a further byte shows that a full chunk is not the last.
      if (filled === wanted) {
        yield { bytes: buffer.subarray(0, filled), isLast: false };
        [wanted, filled] = [SEALED_CHUNK, 0];
      }
      const taken = piece.subarray(0, wanted - filled);
      buffer.set(taken, filled);
      filled += taken.length;
      piece = piece.subarray(taken.length);
    }
  }
  yield { bytes: buffer.subarray(0, filled), isLast: true };
}

async function streamKey({ bytes, isLast }, key, context) {
  if (isLast) throw problems.damaged();
  const derived = await hkdf(key, context, 64, bytes.slice(0, SALT));
  if (hex(derived.subarray(32)) !== hex(bytes.subarray(SALT))) throw problems.damaged();
  return crypto.subtle.importKey('raw', derived.subarray(0, 32), 'AES-GCM', false, ['decrypt']);
}

function openChunk({ bytes, isLast }, position, key) {
  // Only an empty stream has an empty chunk.
  if (bytes.length <= TAG && position > 0) throw problems.damaged();
  const iv = new DataView(new ArrayBuffer(12));
  iv.setUint32(7, position);
  iv.setUint8(11, isLast ? 1 : 0);
  return crypto.subtle.decrypt({ name: 'AES-GCM', iv }, key, bytes).catch(() => Promise.reject(problems.damaged()));
}

/**
 * @param {AsyncIterable<Uint8Array>} pieces
 * @param {{key: Uint8Array, context: Uint8Array}} keys
 * @returns {Promise<Blob>} The plaintext, once all of it is verified.
 */
export async function openStream(pieces, { key, context }) {
  const [blobs, chunks] = [[], []];
  let [cipherKey, position] = [null, 0];
  for await (const frame of frames(pieces)) {
    if (cipherKey) chunks.push(await openChunk(frame, position++, cipherKey));
    else cipherKey = await streamKey(frame, key, context);
    if (chunks.length === CHUNKS_PER_BLOB) blobs.push(new Blob(chunks.splice(0)));
  }
  return new Blob([...blobs, ...chunks]);
}
