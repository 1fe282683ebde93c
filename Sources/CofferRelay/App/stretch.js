// The worker that stretches a passphrase, so that the page stays alive meanwhile.
import { argon2id } from './argon2id.js';

onmessage = ({ data: { passphrase, salt, cost } }) => postMessage(argon2id(passphrase, salt, cost));
