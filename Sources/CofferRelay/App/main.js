// The page's three screens: the form, the files, and a problem that trying again cannot mend.
import { counted, formatSize } from './dom.js';
import { fileRow, save } from './files.js';
import { deriveKeys, parseLink } from './link.js';
import { Problem, problems } from './problem.js';
import { download } from './relay.js';
import { openStream } from './sealed-stream.js';
import { readShare } from './share.js';

const element = (id) => document.getElementById(id);

function show(screen, title, text) {
  document.body.dataset.screen = screen;
  element('form').hidden = screen !== 'form';
  element('share').hidden = screen !== 'share';
  element('title').textContent = title;
  element('lead').textContent = text;
  if (screen !== 'form') element('title').focus();
}

function showProblem(error) {
  if (!(error instanceof Problem)) console.error(error);
  const { title, message, canRetry } = error instanceof Problem ? error : problems.browser();
  if (!canRetry) return show('problem', title, message);
  element('problem').textContent = `${title}. ${message}`;
  const control = element(element('secret').hidden ? 'open' : 'passphrase');
  control.focus();
  control.select?.();
}

function showShare({ files, whole }) {
  const rows = document.createDocumentFragment();
  for (const file of files) rows.append(fileRow(file, files.length === 1));
  element('files').replaceChildren(rows);
  element('everything').hidden = files.length < 2;
  element('everything').onclick = () => save('coffer-share.tar', whole);
  const what = counted(files.length, 'file');
  show('share', `${what} shared with you`, 'Save what you need before you leave. The link may not open again.');
}

function showProgress(received, size) {
  if (size > 0) element('progress').value = received / size;
  element('amount').textContent = formatSize(received) + (size > 0 ? ` of ${formatSize(size)}` : '');
}

function setWork(text) {
  element('controls').disabled = Boolean(text);
  element('work').hidden = !text;
  element('doing').textContent = text;
  element('amount').textContent = '';
  element('progress').removeAttribute('value');
}

async function open(link) {
  element('problem').textContent = '';
  try {
    setWork(link.hasPassphrase ? 'Checking the passphrase…' : 'Opening…');
    const keys = await deriveKeys(link, element('passphrase').value);
    setWork('Downloading and decrypting…');
    showShare(await readShare(await openStream(download(keys, link.hasPassphrase, showProgress), keys)));
    element('passphrase').value = '';
    // Not before now, so that a reload does not lose a link that is yet to be opened.
    history.replaceState(null, '', location.pathname);
  } finally {
    setWork('');
  }
}

function start() {
  const link = parseLink(location.hash.slice(1));
  if (!isSecureContext) throw problems.insecure();
  element('secret').hidden = !link.hasPassphrase;
  // An empty one would spend a try.
  element('passphrase').required = link.hasPassphrase;
  element('form').onsubmit = (event) => {
    event.preventDefault();
    open(link).catch(showProblem);
  };
  show('form', 'Files shared with you', 'They are encrypted, and this browser decrypts them. '
    + 'The sender may have limited how often the link opens.');
  if (link.hasPassphrase) element('passphrase').focus();
}

// Another link to this relay differs only in its fragment, for which a browser loads nothing.
addEventListener('hashchange', () => location.reload());
try {
  start();
} catch (error) {
  showProblem(error);
}
