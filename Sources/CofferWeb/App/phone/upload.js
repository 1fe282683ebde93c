// Sends the chosen files one at a time, with a row for each.
import { send } from './server.js';

let queue = Promise.resolve();
let [sent, waiting] = [0, 0];

function summarise() {
  const parts = [sent > 0 && `${sent} sent`, waiting > 0 && `${waiting} to go. Keep this page open.`];
  document.getElementById('summary').textContent = parts.filter(Boolean).join(', ');
}

function enqueue(file, row) {
  const [status, bar, retry] = ['.muted', 'progress', 'button'].map((selector) => row.querySelector(selector));
  const report = (stage, text) => {
    row.className = stage;
    status.textContent = text;
    bar.hidden = stage !== 'sending';
    retry.hidden = stage !== 'failed';
    summarise();
  };
  waiting += 1;
  report('waiting', 'Waiting');
  queue = queue.then(async () => {
    bar.value = 0;
    report('sending', 'Sending…');
    const problem = await send(file, (fraction) => { bar.value = fraction; }).catch((error) => error);
    waiting -= 1;
    if (!problem) sent += 1;
    report(problem ? 'failed' : 'sent', problem ? `Not sent: ${problem.message}` : 'Sent');
  });
}

function add(file) {
  const row = document.getElementById('file-row').content.firstElementChild.cloneNode(true);
  row.querySelector('strong').textContent = file.name;
  row.querySelector('progress').setAttribute('aria-label', file.name);
  row.querySelector('button').addEventListener('click', () => enqueue(file, row));
  document.getElementById('files').prepend(row);
  enqueue(file, row);
}

/** Makes the page's file pickers send what they are given. */
export function startUploads() {
  for (const picker of document.querySelectorAll('input[type=file]')) {
    picker.addEventListener('change', () => {
      [...picker.files].forEach(add);
      picker.value = '';
    });
  }
  window.addEventListener('beforeunload', (event) => {
    if (waiting > 0) event.preventDefault();
  });
}
