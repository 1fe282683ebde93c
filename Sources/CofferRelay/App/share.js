// What a link holds: the files of its tar, with what the manifest says about them.
import { problems } from './problem.js';
import { readTar } from './tar.js';

const MANIFEST = 'manifest.json';

/** @typedef {{name: string, about: string, content: Blob}} SharedFile */

// Controls, and the marks that turn text round and so can disguise how a name ends.
const legible = (text) => text.replace(/[\p{Cc}\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]/gu, '\ufffd');
const listed = (value) => (Array.isArray(value) ? value.filter(Boolean) : []);
const titleOf = (item) => (typeof item.title === 'string' ? legible(item.title) : '');

async function manifestItems(manifest) {
  const json = await manifest?.text();
  try {
    return listed(JSON.parse(json).items);
  } catch {
    throw problems.unreadable();
  }
}

/**
 * @param {Blob} tar
 * @returns {Promise<{files: SharedFile[], whole: Blob}>}
 */
export async function readShare(tar) {
  const { members, whole } = await readTar(tar);
  const items = await manifestItems(members.get(MANIFEST));
  members.delete(MANIFEST);
  const about = new Map();
  for (const item of items) {
    about.set(item.file, titleOf(item));
    for (const { file } of listed(item.attachments)) about.set(file, `Attached to ${titleOf(item)}`);
  }
  const files = [...members].map(([path, content]) => {
    const [name, title] = [legible(path.split('/').at(-1)), about.get(path) ?? ''];
    return { name, about: [name, name.replace(/\.[^.]*$/, '')].includes(title) ? '' : title, content };
  });
  return { files, whole };
}
