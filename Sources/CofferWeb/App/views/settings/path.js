// Asking where on this computer something should be written.
import { dialog } from '../../core/dialog.js';
import { field } from '../../core/dom.js';
import { filled, textInput } from '../parts/controls.js';

/**
 * @template T
 * @param {{title: string, label: string, suggestion: string, note: Node, action: string,
 *   run: (path: string) => Promise<T>}} options
 * @returns {Promise<T|undefined>} What `run` gave, unless the dialog was dismissed.
 */
export function pathDialog({ title, label, suggestion, note, action, run }) {
  const path = textInput({ value: suggestion });
  return dialog({
    title,
    body: [field(label, path, 'On this computer, beginning with / or ~/.'), note],
    actions: [{ label: action, kind: 'primary', run: () => run(filled(path, 'Say where it should go.').trim()) }],
  });
}
