// Markdown within a line. It only ever makes the elements named here, so stored HTML stays text.
import { h } from '../../core/dom.js';

const LABEL = /(?<picture>!?)\[(?<label>(?:\\.|[^[\]\\]){0,300})\]/;
const TARGET = /\((?<target>(?:[^\s()]|\([^\s()]{0,99}\)){1,2000})(?: "[^"]{0,300}")?\)/;
// Every span is bounded, so that a line of unclosed marks takes linear time.
const SPAN = new RegExp([
  /\\(?<escaped>[!-/:-@[-`{-~])/,
  /(?<ticks>`{1,3})(?<code>[^`].{0,999}?)\k<ticks>/,
  new RegExp(LABEL.source + TARGET.source),
  /<(?<bracketed>(?:https?:\/\/|mailto:)[^\s<>]{1,2000})>/,
  /(?<bare>https?:\/\/[^\s<>]{0,2000}[^\s<>.,;:!?)'"])/,
  /\*\*\*(?<both>[^\s*].{0,999}?)\*\*\*/,
  /\*\*(?<strong>\S.{0,999}?)\*\*/,
  /(?<![\p{L}\p{N}])__(?<strongLow>\S.{0,999}?)__(?![\p{L}\p{N}])/u,
  /~~(?<struck>\S.{0,999}?)~~/,
  /\*(?<stressed>[^\s*][^*]{0,999})(?<!\s)\*/,
  /(?<![\p{L}\p{N}])_(?<stressedLow>[^\s_][^_]{0,999})_(?![\p{L}\p{N}])/u,
].map((pattern) => pattern.source).join('|'), 'gu');

const DEEPEST = 6;

function link(target, children) {
  if (!/^(https?:\/\/|mailto:)/i.test(target)) return h('span', ...children);
  return h('a', { href: target, target: '_blank', rel: 'noreferrer noopener', title: target }, ...children);
}

function span(found, attachment, depth) {
  const inner = (text) => [renderInline(text, attachment, depth + 1)];
  if (found.escaped) return found.escaped;
  if (found.code) return h('code', found.code);
  if (found.target) {
    return attachment(found.target, found.label, Boolean(found.picture))
      ?? link(found.target, found.picture ? [found.label || 'Picture'] : inner(found.label));
  }
  const address = found.bracketed ?? found.bare;
  if (address) return link(address, [address]);
  if (found.both) return h('strong', h('em', ...inner(found.both)));
  if (found.struck) return h('del', ...inner(found.struck));
  const strong = found.strong ?? found.strongLow;
  return strong ? h('strong', ...inner(strong)) : h('em', ...inner(found.stressed ?? found.stressedLow));
}

/**
 * @callback AttachmentNode
 * @param {string} target
 * @param {string} label
 * @param {boolean} isPicture
 * @returns {Node|null} What stands for a link to one of the note's own files, or null for any other link.
 */

/**
 * @param {string} text
 * @param {AttachmentNode} attachment
 * @returns {DocumentFragment}
 */
export function renderInline(text, attachment, depth = 0) {
  const nodes = document.createDocumentFragment();
  let done = 0;
  for (const match of depth < DEEPEST ? text.matchAll(SPAN) : []) {
    nodes.append(text.slice(done, match.index), span(match.groups, attachment, depth));
    done = match.index + match[0].length;
  }
  nodes.append(text.slice(done));
  return nodes;
}
