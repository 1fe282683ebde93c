// Reads the tar that Coffer writes: ustar files, with pax records for a path or a size. The sender may be hostile,
// and the tar can be saved whole, so anything else is refused.
import { problems } from './problem.js';

const BLOCK = 512;
const LARGEST_RECORDS = 1 << 16;
const [FILE, RECORDS] = ['0', 'x'];

const text = (bytes) => new TextDecoder('utf-8', { ignoreBOM: true }).decode(bytes);
const padded = (size) => Math.ceil(size / BLOCK) * BLOCK;

function need(condition) {
  if (!condition) throw problems.unreadable();
}

function number(digits, radix) {
  need((radix === 8 ? /^[0-7]+$/ : /^\d{1,15}$/).test(digits));
  return parseInt(digits, radix);
}

async function read(tar, start, size) {
  need(start + size <= tar.size);
  return new Uint8Array(await tar.slice(start, start + size).arrayBuffer());
}

function parseHeader(block) {
  const field = (start, end) => text(block.subarray(start, end)).split('\0')[0];
  const checksum = block.reduce((sum, byte, place) => sum + (place >= 148 && place < 156 ? 0x20 : byte), 0);
  need(number(field(148, 156).trim(), 8) === checksum && field(257, 263) === 'ustar');
  const path = [field(345, 500), field(0, 100)].filter(Boolean).join('/');
  return { path, size: number(field(124, 136).trim(), 8), kind: field(156, 157) };
}

function parseRecords(bytes) {
  const records = {};
  for (let rest = bytes; rest.length > 0;) {
    const length = number(text(rest.subarray(0, rest.indexOf(0x20))), 10);
    const [, key, value] = /^\d+ (path|size)=([^\0]*)\n$/.exec(text(rest.subarray(0, length))) ?? [];
    need(key && length <= rest.length);
    records[key] = key === 'size' ? number(value, 10) : value;
    rest = rest.subarray(length);
  }
  return records;
}

/**
 * @param {Blob} tar It may have padding after its end.
 * @returns {Promise<{members: Map<string, Blob>, whole: Blob}>} The files by path, and the tar without the padding.
 */
export async function readTar(tar) {
  const members = new Map();
  for (let [offset, records] = [0, null]; ;) {
    const block = await read(tar, offset, BLOCK);
    if (block.every((byte) => byte === 0)) {
      return { members, whole: new Blob([tar.slice(0, offset), new Uint8Array(2 * BLOCK)]) };
    }
    const { path, size, kind } = { ...parseHeader(block), ...records };
    offset += BLOCK;
    if (kind === RECORDS) {
      need(!records && size <= LARGEST_RECORDS);
      records = parseRecords(await read(tar, offset, size));
    } else {
      need(kind === FILE && !members.has(path) && path.split('/').every((name) => !['', '.', '..'].includes(name)));
      members.set(path, tar.slice(offset, offset + size));
      records = null;
    }
    offset += padded(size);
  }
}
