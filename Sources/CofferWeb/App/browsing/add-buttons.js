import { button } from '../core/dom.js';
import { chooseFiles } from '../shell/uploads.js';

/** @returns {HTMLElement[]} The ways to bring files in. */
export function addButtons() {
  const camera = async () => (await import('../tools/camera.js')).cameraDialog();
  const phone = async () => (await import('../dialogs/receive.js')).receiveDialog({});
  return [
    button('Scan with the camera', camera, { icon: 'camera', iconOnly: true }),
    button('Receive from a phone', phone, { icon: 'phone', iconOnly: true }),
    button('Add files', chooseFiles, { icon: 'upload', kind: 'primary' }),
  ];
}
