// Why a link did not open, in words for someone who has never used Coffer.

const ASK_AGAIN = 'Ask the sender for a new link.';

/** `canRetry` says whether pressing Open again could help. */
export class Problem extends Error {
  constructor(title, advice, canRetry = false) {
    super(advice);
    Object.assign(this, { title, canRetry });
  }
}

export const problems = {
  missing: () => new Problem('This address has no key',
    'The key is the part of a link after “#”, which this page removes once it has opened the link. Go back to the '
      + 'message that you were sent, and use the whole link.'),
  malformed: () => new Problem('This link is cut short or altered',
    'Copy the whole link from the message, with nothing after it, or ask the sender for it again.'),
  version: () => new Problem('This link is of a newer kind',
    'This page cannot read its version. Open it with an up-to-date “coffer link open”.'),
  insecure: () => new Problem('This page is not on a secure connection',
    'A browser decrypts only on an https address. Tell the sender, since others on the network may have changed '
      + 'this page.'),
  wrongPassphrase: (left) => new Problem('Wrong passphrase',
    `${left === 1 ? '1 try is' : `${left} tries are`} left before the link locks for good.`, true),
  locked: () => new Problem('This link is locked', `It had too many wrong passphrases. ${ASK_AGAIN}`),
  gone: () => new Problem('This link no longer works',
    `It has expired, was revoked, or has been opened as often as it allows. ${ASK_AGAIN}`),
  damaged: () => new Problem('The files are damaged',
    `What the relay sent is not what the sender sealed, so none of it is shown. ${ASK_AGAIN}`),
  unreadable: () => new Problem('This link does not hold a share',
    `It was decrypted, but what is inside is not what Coffer writes. ${ASK_AGAIN}`),
  unreachable: () => new Problem('The relay cannot be reached', 'Check your connection, and try again.', true),
  interrupted: () => new Problem('The download broke off',
    'Check your connection, and try again. If the link has a limit on opens, this counted as one.', true),
  tooMany: (seconds) => new Problem('Too many requests',
    `The relay asks you to wait ${seconds > 1 ? `${seconds} seconds` : 'a moment'}. Then try again.`, true),
  refused: (status) => new Problem('The relay has a problem', `It answered with status ${status}. Try later.`, true),
  browser: () => new Problem('This browser could not finish',
    'It may be short of memory or out of date. Try again, or use another browser or “coffer link open”.', true),
};
