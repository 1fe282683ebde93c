// Showing and saving a shared file. An address made from a Blob has the relay's origin, so every Blob that gets one
// has a type from this file, none of which a browser runs.
import { formatSize, h } from './dom.js';

const MEDIA = new Map(Object.entries({
  avif: 'image/avif', bmp: 'image/bmp', gif: 'image/gif', jpeg: 'image/jpeg', jpg: 'image/jpeg', png: 'image/png',
  webp: 'image/webp', flac: 'audio/flac', m4a: 'audio/mp4', mp3: 'audio/mpeg', ogg: 'audio/ogg', opus: 'audio/ogg',
  wav: 'audio/wav', m4v: 'video/mp4', mov: 'video/mp4', mp4: 'video/mp4', webm: 'video/webm',
}));
const TEXT = ['csv', 'log', 'markdown', 'md', 'text', 'txt'];
const LONGEST_TEXT = 200_000;

const address = (content, type) => URL.createObjectURL(new Blob([content], { type }));
const remark = (text) => h('p', { className: 'muted' }, text);

/** @type {(name: string, content: Blob) => void} */
export function save(name, content) {
  h('a', { href: address(content, 'application/octet-stream'), download: name }).click();
}

function mediaPreview({ name, content }, type) {
  const [kind] = type.split('/');
  const element = kind === 'image' ? h('img', { alt: name }) : h(kind, { controls: true, ariaLabel: name });
  element.onerror = () => element.replaceWith(remark('This browser cannot show it. Save it instead.'));
  element.src = address(content, type);
  return [element];
}

async function textPreview({ name, content }) {
  const text = await content.slice(0, LONGEST_TEXT).text();
  const element = h('pre', { tabIndex: 0, role: 'region', ariaLabel: `Text of ${name}` }, text);
  return content.size > LONGEST_TEXT ? [element, remark('This is only the start. Save it for the rest.')] : [element];
}

/** Null for a file that can only be saved. */
function previewer(file) {
  const extension = /\.([^.]+)$/.exec(file.name.toLowerCase())?.[1];
  if (MEDIA.has(extension)) return () => mediaPreview(file, MEDIA.get(extension));
  return TEXT.includes(extension) ? () => textPreview(file) : null;
}

/**
 * @param {import('./share.js').SharedFile} file
 * @param {boolean} isShown Whether any preview is open from the start.
 * @returns {HTMLElement}
 */
export function fileRow(file, isShown) {
  const { name, about, content } = file;
  const [preview, place] = [previewer(file), h('div', { className: 'preview', hidden: true })];
  const toggle = h('button', { ariaLabel: `Preview ${name}`, ariaExpanded: 'false', onclick: flip }, 'Preview');
  async function flip() {
    place.hidden = !place.hidden;
    toggle.ariaExpanded = String(!place.hidden);
    place.querySelector('audio, video')?.pause();
    if (!place.hasChildNodes()) place.replaceChildren(...await preview());
  }
  if (preview && isShown) flip();
  const facts = [formatSize(content.size), about].filter(Boolean).join(' · ');
  return h('li', {},
    h('div', { className: 'file' }, h('strong', {}, name), h('small', { className: 'muted' }, facts)),
    preview && toggle,
    h('button', { ariaLabel: `Save ${name}`, onclick: () => save(name, content) }, 'Save'),
    place);
}
