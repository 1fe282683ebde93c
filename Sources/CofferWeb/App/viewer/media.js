import { isVideo } from '../browsing/kinds.js';
import { loadPicture, mediaURL } from '../core/api.js';
import { emptyState, errorState, fill, h, loading } from '../core/dom.js';
import { state } from '../core/store.js';
import { noteActivity } from '../shell/presence.js';

function player(item, stage, signal) {
  const onerror = () => {
    if (signal.aborted) return;
    fill(stage, emptyState('video', 'This browser cannot play it', 'Download it, and open it in a player.'));
  };
  const props = { controls: true, playsinline: true, preload: 'metadata', controlslist: 'nodownload', onerror };
  const element = h(isVideo(item) ? 'video' : 'audio', { ...props, 'aria-label': item.title });
  // Neither of these is emptied when the vault locks.
  element.disablePictureInPicture = element.disableRemotePlayback = true;
  element.addEventListener('timeupdate', noteActivity);
  element.src = mediaURL(`/items/${item.id}/original`);
  signal.addEventListener('abort', () => {
    element.removeAttribute('src');
    element.load();
  });
  return element;
}

async function picture(item, stage, signal) {
  const image = h('img', { alt: item.caption || item.title, draggable: false });
  const side = Math.min(3000, Math.round(Math.max(innerWidth, innerHeight) * devicePixelRatio));
  try {
    // That mode hides previews, but an item can still be opened.
    const route = state.mode === 'maximum' ? 'pages/1' : 'preview';
    await loadPicture(image, `/items/${item.id}/${route}`, { side, signal });
    fill(stage, image);
  } catch (error) {
    if (!signal.aborted) fill(stage, errorState(error, () => picture(item, stage, signal)));
  }
}

/**
 * Shows a picture, or plays a video or a sound straight from the vault.
 * @param {object} item One that has been opened.
 * @param {AbortSignal} signal Stops it.
 * @returns {HTMLElement}
 */
export function mediaStage(item, signal) {
  const stage = h('div', { class: 'stage' }, loading());
  if (item.media_type.startsWith('image/')) picture(item, stage, signal);
  else fill(stage, player(item, stage, signal));
  return stage;
}
