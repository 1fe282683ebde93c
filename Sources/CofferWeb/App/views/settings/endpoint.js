// Where the assistant sends, and what that means.
import { api } from '../../core/api.js';
import { dialog } from '../../core/dialog.js';
import { button, field, fill, h, icon } from '../../core/dom.js';
import { filled, secretInput, stack, textInput, tickBox } from '../parts/controls.js';

const LOCAL = [['llama.cpp', 'http://127.0.0.1:8080/v1'], ['Ollama', 'http://127.0.0.1:11434/v1']];
const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

/**
 * Says what it means to send to an address that is not on this computer.
 * @param {string} [address]
 * @param {boolean} [isLocal] The server's word, where there is one.
 * @returns {HTMLElement|null}
 */
export function exposure(address, isLocal) {
  const url = /^https?:\/\//i.test(address) && URL.canParse(address) && new URL(address);
  if (!url || (isLocal ?? LOOPBACK.test(url.hostname))) return null;
  const isPlain = url.protocol === 'http:';
  return h('p', { class: isPlain ? 'banner error' : 'banner warning' }, icon('warning'),
    h('span', `${url.host} is not on this computer. Whoever runs it can read and keep what you send.`,
      isPlain && ' It is plain HTTP, so anyone on the network between can read it too.'));
}

function addressField(label, value, hint) {
  const [input, notice] = [textInput({ value, inputmode: 'url' }), h('div', { role: 'status' })];
  const show = () => fill(notice, exposure(input.value.trim()));
  input.addEventListener('input', show);
  show();
  return { input, show, node: h('div', { class: 'address-field' }, field(label, input, hint), notice) };
}

function number(input, complaint) {
  if (!input.validity.valid) throw new Error(complaint);
  return input.value ? input.valueAsNumber : undefined;
}

function optionalFields(now) {
  const [vision, embedder] = [textInput({ value: now.vision_model }), textInput({ value: now.embedding_model })];
  const embedding = textInput({ value: now.embedding_endpoint, inputmode: 'url' });
  const search = addressField('SearXNG address', now.search, 'For web search. It needs its JSON format turned on.');
  const context = h('input', { type: 'number', min: 1, value: now.context });
  const deadline = h('input', { type: 'number', min: 1, value: now.deadline });
  const similarity = h('input', { type: 'number', min: 0, max: 1, step: 'any', value: now.similarity });
  const node = h('details', { class: 'more-fields' }, h('summary', 'Vision, web search and limits'), stack(
    field('Vision model', vision, 'At the same endpoint, if the model cannot read pictures itself.'),
    search.node,
    field('Embedding endpoint', embedding, 'On this computer only. It warns of a paraphrase of privileged text.'),
    h('div', { class: 'field-pair' },
      field('Embedding model', embedder), field('Warn at a similarity of', similarity),
      field('Context, in tokens', context), field('Deadline, in seconds', deadline))));
  const read = () => ({
    vision_model: vision.value.trim(), search: search.input.value.trim(),
    embedding_endpoint: embedding.value.trim(), embedding_model: embedder.value.trim(),
    similarity: number(similarity, 'The similarity is a number from 0 to 1.'),
    context: number(context, 'The context is a whole number of tokens.'),
    deadline: number(deadline, 'The deadline is a whole number of seconds.'),
  });
  return { node, read };
}

/**
 * Sets the assistant up, which turns it on.
 * @param {object} now Its settings.
 * @returns {Promise<object|undefined>}
 */
export function endpointDialog(now) {
  const endpoint = addressField('Endpoint', now.endpoint || LOCAL[0][1], 'An OpenAI-compatible server’s address.');
  const preset = ([name, address]) => button(name, () => {
    endpoint.input.value = address;
    endpoint.show();
  });
  const [model, key, dropKey] = [textInput({ value: now.model }), secretInput(), tickBox('Remove the stored key')];
  const optional = optionalFields(now);
  const run = () => api.post('/ai', {
    endpoint: filled(endpoint.input, 'Type the endpoint’s address.').trim(),
    model: filled(model, 'Type the model’s name.').trim(),
    key: key.value.trim() || (dropKey.input.checked ? '' : undefined),
    ...optional.read(),
  });
  const keyHint = now.has_key ? 'Left empty, the stored one is kept for the same host.' : 'A local server needs none.';
  const body = [
    h('p', { class: 'muted' }, 'With a model on this computer, nothing leaves it. Start one with ',
      h('code', 'llama-server -m model.gguf'), ' or ', h('code', 'ollama serve'), '.'),
    h('div', { class: 'row', role: 'group', 'aria-label': 'Usual addresses' },
      h('span', { class: 'muted', 'aria-hidden': true }, 'Address of'), LOCAL.map(preset)),
    endpoint.node,
    field('Model', model, 'As the server names it. “ollama list” shows Ollama’s.'),
    field('Key', key, keyHint),
    now.has_key && dropKey.node,
    optional.node,
  ];
  const actions = [{ label: now.on ? 'Save' : 'Turn on', kind: 'primary', run }];
  return dialog({ title: 'Set up the assistant', body, actions });
}
