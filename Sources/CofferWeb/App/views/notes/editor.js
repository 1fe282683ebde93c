// One open note: its title, its text and the preview.
import { assistantActions } from '../../actions/assistant.js';
import { api, mediaURL } from '../../core/api.js';
import { closeDialogs, dialog } from '../../core/dialog.js';
import { button, field, h, icon } from '../../core/dom.js';
import { menuButton } from '../../core/menu.js';
import { go } from '../../core/router.js';
import { on } from '../../core/store.js';
import { stack, tagChanges, textInput, tickBox } from '../parts/controls.js';
import { trashItem } from '../parts/trash.js';
import { whenWithdrawn } from '../parts/withdrawal.js';
import { historyDialog } from './history.js';
import { renderMarkdown, withBox } from './markdown.js';

const SHOWN_PICTURE = /^image\/(jpeg|png|gif|webp|avif)$/;
const LIST_LINE = /^(\s*)(?:([-*+])|(\d{1,9})([.)])) (\[[ xX]\] )?/;

function decoded(target) {
  try {
    return decodeURIComponent(target);
  } catch {
    return target;
  }
}

function attachmentNode(item, target, label, isPicture) {
  const position = item?.attachments?.findIndex(({ name }) => name === decoded(target)) ?? -1;
  if (position < 0) return null;
  if (isPicture && SHOWN_PICTURE.test(item.attachments[position].media_type)) {
    return h('img', { src: mediaURL(`/items/${item.id}/original`, { attachment: position }), alt: label });
  }
  return button(label || decoded(target), async () => {
    const { url, name } = await api.post(`/items/${item.id}/export`, { attachment: position });
    h('a', { href: url, download: name }).click();
  }, { icon: 'download' });
}

// Enter in a list begins the next entry, or in an empty entry ends the list. execCommand keeps undo working.
function continueList(event) {
  const { value, selectionStart: caret, selectionEnd } = event.target;
  if (event.key !== 'Enter' || event.shiftKey || event.isComposing || caret !== selectionEnd) return;
  const line = value.slice(0, caret).split('\n').at(-1);
  const [marker, indent, bullet, number, stop, box] = line.match(LIST_LINE) ?? [];
  if (!marker) return;
  event.preventDefault();
  if (line === marker && (value[caret] ?? '\n') === '\n') {
    event.target.setSelectionRange(caret - line.length, caret);
    document.execCommand('delete');
  } else {
    document.execCommand('insertText', false, `\n${indent}${bullet ?? `${+number + 1}${stop}`} ${box ? '[ ] ' : ''}`);
  }
}

function detailsDialog(item, signal) {
  const [tags, folder] = [textInput({ value: item.tags.join(', ') }), textInput({ value: item.folder })];
  const [pinned, archived] = [tickBox('Pin to the top', item.pinned), tickBox('Archive', item.archived)];
  async function run() {
    const details = {
      ...tagChanges(item.tags, tags.value), folder: folder.value.trim(),
      favourite: pinned.input.checked, archived: archived.input.checked,
    };
    return (await api.post('/items/edit', { items: [item.id], details }))[0];
  }
  return dialog({
    title: 'Note details',
    signal,
    body: stack(field('Tags', tags, 'With commas between.'), field('Folder', folder), pinned.node, archived.node),
    actions: [{ label: 'Save', kind: 'primary', run }],
  });
}

/**
 * @param {HTMLElement} pane
 * @param {import('./draft.js').Draft} draft
 * @param {{signal: AbortSignal, close: () => void, withhold: () => void}} context `withhold` takes the note off the
 *   screen once it needs the passphrase.
 */
export function noteEditor(pane, draft, { signal, close, withhold }) {
  const title = textInput({
    class: 'note-title', placeholder: 'Title', 'aria-label': 'Title', oninput: () => draft.edit({ title: title.value }),
    onkeydown(event) {
      if (event.key !== 'Enter' || event.isComposing) return;
      event.preventDefault();
      setWriting(true);
    },
  });
  const text = h('textarea', {
    class: 'note-text', 'aria-label': 'Text', placeholder: 'Write in Markdown. “- [ ] ” begins a checklist.',
    oninput: () => draft.edit({ text: text.value }), onkeydown: continueList,
  });
  const preview = h('div', { class: 'note-preview', role: 'region', 'aria-label': 'Preview', tabindex: '0' });
  const status = h('span', { class: 'note-status muted', role: 'status' });
  const reason = h('span');
  const failure = h('div', { class: 'banner error', role: 'alert' }, icon('warning'), reason,
    button('Save now', () => draft.save()));
  const conflict = h('div', { class: 'banner warning' }, icon('warning'),
    h('span', 'This note was changed in two places. Both versions are kept.'),
    button('Compare', () => draft.save().then(() => go('conflicts'))));
  const modes = [button('Write', () => setWriting(true)), button('Preview', () => setWriting(false))];

  const tool = (label, symbol, run) =>
    button(label, () => draft.save().then(run), { icon: symbol, iconOnly: true, kind: 'quiet' });
  const tools = [
    tool('Details', 'tag', async () => {
      draft.item = await detailsDialog(draft.item, signal) ?? draft.item;
    }),
    tool('History', 'history', async () => {
      const restored = await historyDialog(draft.item, signal);
      if (restored === undefined) return;
      draft.edit({ text: restored });
      showDraft();
      await draft.save();
    }),
    tool('Move to the trash', 'trash', () => trashItem(draft.item.id, 'note').then(close)),
  ];

  const afterSaving = (action) => ({ ...action, run: () => draft.save().then(action.run) });
  const assistance = () => (draft.item ? assistantActions([draft.item]).map(afterSaving) : []);
  const assist = menuButton('Assistant', assistance, { icon: 'spark', iconOnly: true, kind: 'quiet' });

  function showStatus() {
    const settled = draft.item ? 'Saved' : '';
    const progress = draft.problem ? 'Not saved' : 'Saving…';
    const label = draft.isDirty ? progress : settled;
    if (status.textContent !== label) status.textContent = label;
    reason.textContent = draft.problem ? `Your last changes are not saved: ${draft.problem.message}` : '';
    failure.hidden = !draft.problem;
    conflict.hidden = !draft.item?.conflict;
    for (const each of tools) each.hidden = !draft.item;
    assist.hidden = assistance().length === 0;
  }

  function showPreview() {
    preview.replaceChildren(draft.text.trim()
      ? renderMarkdown(draft.text, {
        attachment: (...link) => attachmentNode(draft.item, ...link),
        onCheck(line, checked) {
          draft.edit({ text: withBox(draft.text, line, checked) });
          text.value = draft.text;
        },
      })
      : h('p', { class: 'muted' }, 'This note is empty.'));
  }

  function showDraft() {
    [title.value, text.value] = [draft.title, draft.text];
    if (!preview.hidden) showPreview();
    showStatus();
  }

  function setWriting(isWriting) {
    [text.hidden, preview.hidden] = [!isWriting, isWriting];
    modes.forEach((mode, position) => mode.setAttribute('aria-pressed', isWriting === (position === 0)));
    if (isWriting) text.focus();
    else showPreview();
  }

  // Takes in a change from elsewhere, unless there is typing here that it would replace.
  async function follow() {
    const { item, version } = draft;
    if (!item || draft.isDirty) return;
    const note = await api.get(`/notes/${item.id}`, undefined, { ask: false }).catch((error) => ({ error }));
    if (signal.aborted) return;
    if (note.error?.need) withhold();
    if (note.error || draft.isDirty || draft.item !== item) return;
    // In a conflict the vault gives its first side, which need not be the one being edited.
    const isNews = !note.item.conflict && (note.version !== version || note.item.title !== item.title);
    if (isNews) {
      draft.adopt(note);
      showDraft();
    } else {
      draft.item = note.item;
      showStatus();
    }
  }

  draft.onStatus = showStatus;
  on('change', follow, signal);
  on('assistant', showStatus, signal);
  whenWithdrawn(() => draft.item?.protected && draft.item.id, () => {
    // The assistant's dialogs show the note's text too.
    closeDialogs();
    withhold();
  }, signal);
  pane.replaceChildren(
    h('div', { class: 'note-tools' },
      h('span', { class: 'note-back' }, button('All notes', close, { icon: 'back', iconOnly: true, kind: 'quiet' })),
      h('div', { class: 'note-modes', role: 'group', 'aria-label': 'Mode' }, ...modes), status, assist, ...tools),
    failure, conflict, title, text, preview);
  preview.hidden = true;
  showDraft();
  setWriting(!draft.text || draft.isDirty);
  if (draft.isDirty) draft.saveSoon();
  if (!draft.item) title.focus();
  else if (!preview.hidden) preview.focus();
}
