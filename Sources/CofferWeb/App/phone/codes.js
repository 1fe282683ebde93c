// The read-only list of codes.
const list = document.getElementById('code-list');
let shown = [];

const grouped = (code) => (/^\d+$/.test(code) ? code.replace(new RegExp(`^.{${code.length >> 1}}`), '$& ') : code);

// Text that has not changed is left alone, so that a selection in it lasts.
function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

function draw() {
  shown.forEach((code, position) => {
    const row = list.children[position];
    const ring = row.querySelector('.ring');
    const left = Math.max(0, Math.ceil((code.ends - Date.now()) / 1000));
    setText(row.querySelector('strong'), code.issuer || code.account);
    setText(row.querySelector('.muted'), code.issuer ? code.account : '');
    setText(row.querySelector('.code'), left > 0 ? grouped(code.code) : '··· ···');
    ring.hidden = code.ends === Infinity;
    if (ring.hidden) return;
    setText(ring, String(left));
    ring.setAttribute('aria-label', `${left} seconds left`);
    ring.style.setProperty('--left', left / code.period);
  });
}

/** @param {{issuer: string, account: string, code: string, period: ?number, seconds_left: ?number}[]} codes */
export function showCodes(codes) {
  shown = codes.map((code) => ({ ...code, ends: Date.now() + (code.seconds_left ?? Infinity) * 1000 }));
  if (list.children.length !== codes.length) {
    list.replaceChildren(...codes.map(() => document.getElementById('code-row').content.cloneNode(true)));
  }
  draw();
}

setInterval(draw, 500);
