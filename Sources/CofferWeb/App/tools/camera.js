import { idsOf } from '../browsing/kinds.js';
import { api, upload } from '../core/api.js';
import { dialog } from '../core/dialog.js';
import { button, emptyState, fill, h, loading } from '../core/dom.js';
import { toast } from '../core/toast.js';
import { scanDialog } from './scan.js';

async function startCamera(video, frame) {
  try {
    const wishes = { facingMode: 'environment', width: { ideal: 4096 }, height: { ideal: 3072 } };
    video.srcObject = await navigator.mediaDevices.getUserMedia({ video: wishes });
    fill(frame, video);
    return video.srcObject;
  } catch {
    fill(frame, emptyState('camera', 'No camera', 'Connect one and allow it for this page, or receive from a phone.'));
    return undefined;
  }
}

async function store(canvas, number) {
  const blob = await new Promise((resolve) => canvas.toBlob(resolve, 'image/jpeg', 0.92));
  const { added, duplicates, skipped } = await upload(new File([blob], `scan-${number}.jpg`));
  if (skipped.length) throw new Error(`Page ${number} could not be stored: ${skipped[0].reason}`);
  return { id: (added[0] ?? duplicates[0]).id, isNew: added.length > 0 };
}

/** @returns {Promise<void>} Photographs pages, and goes on to make a scan of them. */
export async function cameraDialog() {
  const frame = h('div', { class: 'camera-frame' }, loading());
  const shots = h('div', { class: 'shots' });
  const capture = () => {
    const canvas = h('canvas', { width: video.videoWidth, height: video.videoHeight });
    canvas.getContext('2d').drawImage(video, 0, 0);
    const remove = button('Remove this page', () => shot.remove(), { icon: 'close', iconOnly: true });
    const shot = shots.appendChild(h('div', canvas, remove));
  };
  const shutter = button('Take a picture', capture, { icon: 'camera' });
  shutter.disabled = true;
  const onplaying = () => {
    shutter.disabled = false;
    shutter.focus();
  };
  const video = h('video', { autoplay: true, muted: true, playsinline: true, 'aria-label': 'Camera', onplaying });
  const stream = startCamera(video, frame);
  const run = async () => {
    const stored = [];
    for (const canvas of shots.querySelectorAll('canvas')) stored.push(await store(canvas, stored.length + 1));
    if (!stored.length) throw new Error('Take a picture of each page first.');
    return stored;
  };
  const body = [frame, h('div', { class: 'row' }, shutter, shots)];
  const actions = [{ label: 'Continue', kind: 'primary', run }];
  const pictures = await dialog({ title: 'Scan with the camera', body, actions, wide: true });
  stream.then((started) => started?.getTracks().forEach((each) => each.stop()));
  if (!pictures) return;
  if (!(await scanDialog(pictures))) return toast('The pictures are in your library.');
  // The scan keeps them as its attachments.
  const loose = idsOf(pictures.filter(({ isNew }) => isNew));
  if (loose.length) await api.post('/items/trash', { items: loose });
}
