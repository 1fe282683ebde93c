// A question, its answer and the answer's sources.
import { modelText } from '../../assistant/call.js';
import { titlesOf, warningBanners } from '../../assistant/consent.js';
import { openItem } from '../../browsing/kinds.js';
import { api } from '../../core/api.js';
import { button, emptyState, fill, h, icon } from '../../core/dom.js';
import { counted } from '../../core/format.js';
import { go } from '../../core/router.js';
import { assistant, on, refreshState, state } from '../../core/store.js';
import { report, toast } from '../../core/toast.js';
import { enquiry } from './enquiry.js';

const CUT = 'The answer reached its limit, and is cut short. Try a narrower question.';
const isProtected = (result) => result?.marks.some((mark) => ['protected', 'password'].includes(mark));

function sourceEntry({ number, id, title, page, attachment, text }) {
  const onclick = (event) => {
    event.preventDefault();
    // The page of an attachment is not a page of the item.
    const pages = page && !attachment ? [page] : undefined;
    api.get(`/items/${id}`).then((item) => openItem({ ...item, matching_pages: pages }), report);
  };
  const label = [title, attachment, page && `page ${page}`].filter(Boolean).join(', ');
  return h('li', { class: 'source' }, h('span', { class: 'muted' }, `[${number}]`),
    h('div', h('a', { href: '#item', onclick }, label), h('p', { class: 'muted' }, text)));
}

const sourceList = (label, sources) => h('ul', { class: 'entries', 'aria-label': label }, sources.map(sourceEntry));

function saveButton(result) {
  const place = h('div', { class: 'row' });
  const save = async () => {
    result.note = await api.post('/ai/save', { result: result.result });
    toast('Saved in Notes.');
    show().focus();
    await refreshState();
  };
  function show() {
    fill(place, result.note
      ? button('Open the note', () => openItem(result.note), { icon: 'note' })
      : button('Save as a note', save, { icon: 'note' }));
    return place.firstChild;
  }
  show();
  return place;
}

function answer(result) {
  const [cited, rest] = [true, false].map((wanted) => result.sources.filter((source) => source.cited === wanted));
  return [
    warningBanners([...result.warnings, ...(result.cut ? [CUT] : [])]),
    h('section', { class: 'panel stack', 'aria-label': 'Answer' }, modelText(result.answer),
      h('div', { class: 'answer-foot' },
        h('small', { class: 'muted' },
          cited.length > 0 ? 'A model can be wrong. Check its sources.' : 'This cites no source, so check it.'),
        saveButton(result))),
    cited.length > 0 && [h('h2', 'Sources'), sourceList('Sources', cited)],
    rest.length > 0 && h('details', { open: cited.length === 0 },
      h('summary', { class: 'muted' }, `${counted(rest.length, 'passage')} sent but not cited`),
      sourceList('Not cited', rest)),
  ];
}

const nothingAsked = (items) => emptyState('chat', items ? 'What do you want to know?' : 'Ask about your paperwork',
  'Coffer finds the passages that fit, and the model answers from them, with the item and the page.');

const scope = (items) => h('div', { class: 'banner ask-scope' }, icon('document'),
  h('span', `About ${titlesOf(items)}`), button('Ask about everything', () => go('ask'), { kind: 'quiet' }));

/** @type {(params: {items?: object[], vault?: object}, signal: AbortSignal) => any[]} */
export function questionPanel(params, signal) {
  const { items } = params;
  const kept = (params.vault ??= {});
  if (isProtected(kept.result) && !state.revealed) kept.result = undefined;
  const where = assistant.local ? 'on this computer' : `at ${new URL(assistant.endpoint).host}, not on this computer`;
  const { nodes, clear } = enquiry({
    input: h('textarea', { rows: 2, 'aria-label': 'Question', placeholder: 'When does my lease end?' }),
    action: 'Ask', hint: `Answered by ${assistant.model}, ${where}.`, path: '/ai/ask', kept, signal,
    request: (question) => ({ question, items: items?.map(({ id }) => id) }),
    render: (result) => (result ? answer(result) : nothingAsked(items)),
  });
  // Only a question about one item can draw on a protected one, and its answer may still be on its way.
  const mayBeProtected = () => (kept.result ? isProtected(kept.result) : items?.length === 1);
  on('reveal', (revealed) => !revealed && mayBeProtected() && clear(), signal);
  return [items && scope(items), nodes];
}
