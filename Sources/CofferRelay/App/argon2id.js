// Argon2id, version 1.3, with one lane (RFC 9106). Browsers have none, and the page's policy allows no WebAssembly.
// A 64-bit word is two 32-bit ones, the low one first.
import { blake2b, QUARTERS } from './blake2b.js';
import { joined } from './bytes.js';

const VERSION = 0x13;
const TYPE = 2;
const SLICES = 4;
const BLOCK = 256;
const ADDRESSES = 128;
const HALF = 2 ** 32;

const littleEndian = (...numbers) => numbers.flatMap((n) => [n & 255, (n >>> 8) & 255, (n >>> 16) & 255, n >>> 24]);
const counted = (bytes) => joined(littleEndian(bytes.length), bytes);

/** H′ of the RFC, for a length that is a multiple of 32. */
function longHash(message, length) {
  const output = new Uint8Array(length);
  let digest = blake2b(joined(littleEndian(length), message), Math.min(length, 64));
  let offset = 0;
  for (; length - offset > 64; offset += 32) {
    output.set(digest.subarray(0, 32), offset);
    digest = blake2b(digest, 64);
  }
  output.set(digest, offset);
  return output;
}

// A double holds a sum below 2^66 to within 2^14. Less its exact low half it is a multiple of 2^32, so rounding
// gives its high half exactly.
const highHalf = (sum, low) => ((sum - (low >>> 0)) / HALF + 0.5) | 0;
const productHigh = (x, y) => highHalf((x >>> 0) * (y >>> 0), Math.imul(x, y)) >>> 0;

// Where each step's four words lie. A block is 8 × 8 pairs of words: its rows are permuted, then its columns.
const STEPS = Int32Array.from([(row, i) => 16 * row + i, (column, i) => 2 * column + 16 * (i >> 1) + (i & 1)].flatMap(
  (place) => [0, 1, 2, 3, 4, 5, 6, 7].flatMap((line) => QUARTERS.flat().map((i) => 2 * place(line, i)))));
const [input, work] = [new Int32Array(BLOCK), new Int32Array(BLOCK)];

/** Sets word `a` to a + b + 2 · low(a) · low(b), and word `d` to d ^ a, turned right by 1 to 63 bits. */
function mix(a, b, d, bits) {
  const x = work[a];
  const y = work[b];
  const low = (x + y + (Math.imul(x, y) << 1)) | 0;
  const high = (work[a + 1] + work[b + 1] + highHalf((x >>> 0) + (y >>> 0) + 2 * (x >>> 0) * (y >>> 0), low)) | 0;
  work[a] = low;
  work[a + 1] = high;
  const p = bits < 32 ? work[d] ^ low : work[d + 1] ^ high;
  const q = bits < 32 ? work[d + 1] ^ high : work[d] ^ low;
  work[d] = bits === 32 ? p : (p >>> bits) | (q << -bits);
  work[d + 1] = bits === 32 ? q : (q >>> bits) | (p << -bits);
}

/** XORs G of the blocks at `x` and `y` into the one at `target`. */
function compress(blocks, x, y, target) {
  for (let i = 0; i < BLOCK; i++) work[i] = input[i] = blocks[x + i] ^ blocks[y + i];
  for (let i = 0; i < STEPS.length; i += 4) {
    const a = STEPS[i], b = STEPS[i + 1], c = STEPS[i + 2], d = STEPS[i + 3];
    mix(a, b, d, 32);
    mix(c, d, b, 24);
    mix(a, b, d, 16);
    mix(c, d, b, 63);
  }
  for (let i = 0; i < BLOCK; i++) blocks[target + i] ^= work[i] ^ input[i];
}

/** The numbers that choose a segment's references without depending on the passphrase. */
function independentChoices(slice, count, passes) {
  const choices = new Int32Array(count / SLICES);
  for (let start = 0; start < choices.length; start += ADDRESSES) {
    // Zeros, the counter's block, and the two results.
    const blocks = new Int32Array(4 * BLOCK);
    [0, 0, slice, count, passes, TYPE, start / ADDRESSES + 1].forEach((value, i) => (blocks[BLOCK + 2 * i] = value));
    compress(blocks, 0, BLOCK, 2 * BLOCK);
    compress(blocks, 0, 2 * BLOCK, 3 * BLOCK);
    for (let i = 0; i < ADDRESSES && start + i < choices.length; i++) choices[start + i] = blocks[3 * BLOCK + 2 * i];
  }
  return choices;
}

function fillSegment(blocks, pass, slice, passes) {
  const count = blocks.length / BLOCK;
  const length = count / SLICES;
  const choices = pass === 0 && slice < SLICES / 2 ? independentChoices(slice, count, passes) : null;
  const [oldest, finished] = pass === 0 ? [0, slice * length] : [(slice + 1) * length, count - length];
  for (let i = pass === 0 && slice === 0 ? 2 : 0; i < length; i++) {
    const current = slice * length + i;
    const previous = (current + count - 1) % count;
    const choice = choices ? choices[i] : blocks[previous * BLOCK];
    const candidates = finished + i - 1;
    const reference = (oldest + candidates - 1 - productHigh(candidates, productHigh(choice, choice))) % count;
    compress(blocks, previous * BLOCK, reference * BLOCK, current * BLOCK);
  }
}

/**
 * @param {Uint8Array} passphrase
 * @param {Uint8Array} salt
 * @param {{kibibytes: number, passes: number}} cost At least 8 KiB and one pass.
 * @returns {Uint8Array} 32 bytes.
 */
export function argon2id(passphrase, salt, { kibibytes, passes }) {
  const [lanes, size, noSecret, noData] = [1, 32, 0, 0];
  const seed = blake2b(joined(littleEndian(lanes, size, kibibytes, passes, VERSION, TYPE),
    counted(passphrase), counted(salt), littleEndian(noSecret, noData)), 64);
  const blocks = new Int32Array((kibibytes - (kibibytes % SLICES)) * BLOCK);
  for (const index of [0, 1]) {
    const first = new DataView(longHash(joined(seed, littleEndian(index, 0)), 4 * BLOCK).buffer);
    for (let i = 0; i < BLOCK; i++) blocks[index * BLOCK + i] = first.getInt32(4 * i, true);
  }
  for (let pass = 0; pass < passes; pass++) {
    for (let slice = 0; slice < SLICES; slice++) fillSegment(blocks, pass, slice, passes);
  }
  return longHash(littleEndian(...blocks.subarray(-BLOCK)), size);
}
