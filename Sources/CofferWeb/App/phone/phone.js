// The page that `receive` gives a phone: it shows what the server offers, and says when that has ended.
import { showCodes } from './codes.js';
import { ask } from './server.js';
import { startUploads } from './upload.js';

const POLL = 2000;

function show(id) {
  for (const part of document.querySelectorAll('#connecting, section')) part.hidden = part.id !== id;
}

// It goes on asking after a failure, since a phone drops its connections while the camera is open.
async function poll() {
  try {
    const { offers } = await ask('state');
    if (offers === 'codes') showCodes(await ask('codes'));
    show(offers);
  } catch {
    showCodes([]);
    show('stopped');
  }
  setTimeout(poll, POLL);
}

startUploads();
poll();
