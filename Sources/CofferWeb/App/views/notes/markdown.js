// Markdown's blocks, built as nodes. Each line keeps its number, so that a checkbox can change its own line.
import { h } from '../../core/dom.js';
import { renderInline } from './inline.js';

const FENCE = /^\s*(`{3,}(?!.*`)|~{3,})/;
const HEADING = /^ {0,3}(#{1,6})\s+(.*)/;
const RULE = /^ {0,3}([-*_])(?: *\1){2,} *$/;
const QUOTE = /^ {0,3}> ?/;
const BULLET = /^( *)([-*+]|\d{1,9}[.)])( +|$)/;
const BOX = /^\[([ xX])\](?: +|$)/;
const DIVIDER = /^(?=.*\|)(?=.*-)[ |:-]+$/;
const DEEPEST = 12;

const indentOf = (line) => line.text.search(/[^ ]|$/);
const isBlank = (line) => line.text.trim() === '';
const cut = (line, count) => ({ ...line, text: line.text.slice(count) });

function endOfRun(lines, start, belongs) {
  let end = start;
  while (end < lines.length && belongs(lines[end], end)) end += 1;
  return end;
}

function appended(parent, children) {
  for (const child of children) parent.append(child);
  return parent;
}

// A reader gives the node that begins at `start` and the position after it, or null.

function readFence(lines, start) {
  const marks = lines[start].text.match(FENCE)?.[1];
  if (!marks) return null;
  const end = endOfRun(lines, start + 1, (line) => !line.text.trimStart().startsWith(marks));
  return [h('pre', h('code', lines.slice(start + 1, end).map((line) => line.text).join('\n'))), end + 1];
}

function readHeading(lines, start, context) {
  const match = lines[start].text.match(HEADING);
  return match && [h(`h${Math.min(match[1].length + 1, 6)}`, context.inline(match[2])), start + 1];
}

function readRule(lines, start) {
  return lines[start].text.length < 200 && RULE.test(lines[start].text) ? [h('hr'), start + 1] : null;
}

function readQuote(lines, start, context) {
  const end = endOfRun(lines, start, (line) => QUOTE.test(line.text));
  if (end === start) return null;
  const inner = lines.slice(start, end).map((line) => cut(line, line.text.match(QUOTE)[0].length));
  return [h('blockquote', blocks(inner, context)), end];
}

function listEntry([first, ...rest], context) {
  const box = first.text.match(BOX);
  if (!box) return h('li', blocks([first, ...rest], context));
  const checkbox = h('input', {
    type: 'checkbox',
    checked: box[1] !== ' ',
    disabled: !context.onCheck,
    onchange: () => context.onCheck(first.number, checkbox.checked),
  });
  const label = h('label', checkbox, h('span', context.inline(first.text.slice(box[0].length))));
  return h('li', { class: 'task' }, label, blocks(rest, context));
}

function readList(lines, start, context) {
  const opening = lines[start].text.match(BULLET);
  if (!opening) return null;
  const isNumbered = (match) => match[2].length > 1;
  const list = isNumbered(opening) ? h('ol', { start: parseInt(opening[2], 10) }) : h('ul');
  let position = start;
  while (position < lines.length) {
    const bullet = lines[position].text.match(BULLET);
    if (!bullet || isNumbered(bullet) !== isNumbered(opening)) break;
    const end = endOfRun(lines, position + 1, (line) => isBlank(line) || indentOf(line) > bullet[1].length + 1);
    const rest = lines.slice(position + 1, end).map((line) => cut(line, Math.min(indentOf(line), bullet[0].length)));
    list.append(listEntry([cut(lines[position], bullet[0].length), ...rest], context));
    position = end;
  }
  return [list, position];
}

function startsTable(lines, start) {
  return lines[start].text.includes('|') && DIVIDER.test(lines[start + 1]?.text ?? '');
}

function readTable(lines, start, context) {
  if (!startsTable(lines, start)) return null;
  const end = endOfRun(lines, start + 2, (line) => line.text.includes('|'));
  const row = (line, tag) => {
    const cells = line.text.trim().replace(/^\||(?<!\\)\|$/g, '').split(/(?<!\\)\|/);
    return appended(h('tr'), cells.map((cell) => h(tag, context.inline(cell.trim()))));
  };
  const body = appended(h('tbody'), lines.slice(start + 2, end).map((line) => row(line, 'td')));
  return [h('table', h('thead', row(lines[start], 'th')), body), end];
}

function readParagraph(lines, start, context) {
  const continues = (line, position) => !isBlank(line) && !startsTable(lines, position)
    && ![FENCE, HEADING, QUOTE, BULLET].some((pattern) => pattern.test(line.text)) && !readRule(lines, position);
  const end = endOfRun(lines, start + 1, continues);
  return [h('p', context.inline(lines.slice(start, end).map((line) => line.text.trim()).join('\n'))), end];
}

const READERS = [readFence, readHeading, readRule, readQuote, readList, readTable, readParagraph];

function blocks(lines, outer) {
  const context = { ...outer, depth: outer.depth + 1 };
  const readers = context.depth > DEEPEST ? [readParagraph] : READERS;
  const nodes = document.createDocumentFragment();
  for (let position = endOfRun(lines, 0, isBlank); position < lines.length;) {
    const [node, end] = readers.reduce((found, read) => found ?? read(lines, position, context), null);
    nodes.append(node);
    position = endOfRun(lines, end, isBlank);
  }
  return nodes;
}

/**
 * @param {string} text
 * @param {object} [options]
 * @param {(line: number, checked: boolean) => void} [options.onCheck] Without it the checkboxes are disabled.
 * @param {import('./inline.js').AttachmentNode} [options.attachment]
 * @returns {HTMLElement}
 */
export function renderMarkdown(text, { onCheck, attachment = () => null } = {}) {
  const lines = text.split('\n').map((line, number) => ({ text: line.trimEnd().replaceAll('\t', '    '), number }));
  const inline = (part) => renderInline(part, attachment);
  return h('div', { class: 'markdown' }, blocks(lines, { onCheck, inline, depth: 0 }));
}

/**
 * The text with the box on one line ticked or cleared, and nothing else changed.
 * @param {string} text
 * @param {number} line From 0, as `onCheck` gives it.
 * @param {boolean} checked
 * @returns {string}
 */
export function withBox(text, line, checked) {
  const lines = text.split('\n');
  lines[line] = lines[line].replace(/\[[ xX]\]/, checked ? '[x]' : '[ ]');
  return lines.join('\n');
}
