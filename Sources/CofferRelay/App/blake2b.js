// BLAKE2b without a key (RFC 7693). Argon2id hashes under a hundred blocks with it, so plain BigInts are fast enough.

const BLOCK = 128;
const IV = [
  0x6a09e667f3bcc908n, 0xbb67ae8584caa73bn, 0x3c6ef372fe94f82bn, 0xa54ff53a5f1d36f1n,
  0x510e527fade682d1n, 0x9b05688c2b3e6c1fn, 0x1f83d9abfb41bd6bn, 0x5be0cd19137e2179n,
];
// The order in which each round takes the sixteen words of a block, a hex digit for each.
const SIGMA = [
  '0123456789abcdef', 'ea489fd61c02b753', 'b8c052fdae367194', '7931dcbe265a40f8', '905724afe1bc683d',
  '2c6a0b834d75fe19', 'c51fed4a0763928b', 'db7ec13950f4862a', '6fe9b308c2d714a5', 'a2847615fb9e3cd0',
];

/** The words of a 4 × 4 matrix that a round mixes: its columns, then its diagonals. */
export const QUARTERS = [
  [0, 4, 8, 12], [1, 5, 9, 13], [2, 6, 10, 14], [3, 7, 11, 15],
  [0, 5, 10, 15], [1, 6, 11, 12], [2, 7, 8, 13], [3, 4, 9, 14],
];

// A BigUint64Array drops the bits above the 64th.
const rotated = (word, bits) => (word >> bits) | (word << (64n - bits));

function compress(state, block, count, isLast) {
  const words = new DataView(block.buffer);
  const v = BigUint64Array.of(...state, ...IV);
  v[12] ^= BigInt(count);
  if (isLast) v[14] = ~v[14];
  for (let round = 0; round < 12; round++) {
    const word = (position) => words.getBigUint64(8 * parseInt(SIGMA[round % 10][position], 16), true);
    QUARTERS.forEach(([a, b, c, d], step) => {
      v[a] += v[b] + word(2 * step);
      v[d] = rotated(v[d] ^ v[a], 32n);
      v[c] += v[d];
      v[b] = rotated(v[b] ^ v[c], 24n);
      v[a] += v[b] + word(2 * step + 1);
      v[d] = rotated(v[d] ^ v[a], 16n);
      v[c] += v[d];
      v[b] = rotated(v[b] ^ v[c], 63n);
    });
  }
  for (let i = 0; i < 8; i++) state[i] ^= v[i] ^ v[i + 8];
}

/**
 * @param {Uint8Array} message
 * @param {number} length Of the digest, from 1 to 64 bytes.
 * @returns {Uint8Array}
 */
export function blake2b(message, length) {
  const state = BigUint64Array.from(IV);
  state[0] ^= 0x01010000n | BigInt(length);
  for (let start = 0; start === 0 || start < message.length; start += BLOCK) {
    const end = Math.min(start + BLOCK, message.length);
    const block = new Uint8Array(BLOCK);
    block.set(message.subarray(start, end));
    compress(state, block, end, end === message.length);
  }
  return Uint8Array.from({ length }, (_, i) => Number((state[i >> 3] >> BigInt(8 * (i % 8))) & 0xffn));
}
