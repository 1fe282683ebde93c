const circle = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;
const box = (x, y, w, h) =>
  `M${x + 2} ${y}h${w - 4}a2 2 0 0 1 2 2v${h - 4}a2 2 0 0 1-2 2h${4 - w}a2 2 0 0 1-2-2v${4 - h}a2 2 0 0 1 2-2z`;
const sheet = 'M14 3H7a2 2 0 0 0-2 2v14a2 2 0 0 0 2 2h10a2 2 0 0 0 2-2V8zM14 3v5h5';
const tray = 'M4 15v3a2 2 0 0 0 2 2h12a2 2 0 0 0 2-2v-3';
const anticlockwise = 'M4 12a8 8 0 1 0 2.5-5.8L4 8.5M4 4v4.5h4.5';

const paths = {
  library: box(3, 4, 18, 5) + 'M5 9v9a2 2 0 0 0 2 2h10a2 2 0 0 0 2-2V9M10 13h4',
  photo: box(3, 4, 18, 16) + circle(9, 10, 1.5) + 'M21 16l-5-5-9 9',
  note: box(5, 3, 14, 18) + 'M9 8h6M9 12h6M9 16h3',
  code: circle(12, 13, 8) + 'M12 9v4l2.5 2M10 2h4',
  card: box(2, 5, 20, 14) + 'M2 10h20M6 15h4',
  settings: 'M4 7h9M19 7h1M4 17h1M11 17h9' + circle(16, 7, 3) + circle(8, 17, 3),
  lock: box(5, 11, 14, 10) + 'M8 11V7a4 4 0 0 1 8 0v4M12 15v2',
  unlock: box(5, 11, 14, 10) + 'M8 11V7a4 4 0 0 1 7.8-1.3M12 15v2',
  search: circle(11, 11, 7) + 'M16 16l5 5',
  upload: tray + 'M12 15V4M7.5 8.5L12 4l4.5 4.5',
  download: tray + 'M12 4v11M7.5 10.5L12 15l4.5-4.5',
  trash: 'M4 7h16M9 7V4h6v3M6 7l1 12a2 2 0 0 0 2 2h6a2 2 0 0 0 2-2l1-12M10 11v6M14 11v6',
  restore: anticlockwise,
  history: anticlockwise + 'M12 8v4l3 2',
  turn: 'M20 12a8 8 0 1 1-2.5-5.8L20 8.5M20 4v4.5h-4.5',
  edit: 'M4 20l1-4L16.5 4.5a2.1 2.1 0 0 1 3 3L8 19zM14.5 6.5l3 3',
  copy: box(9, 9, 12, 12) + 'M5 15a2 2 0 0 1-2-2V5a2 2 0 0 1 2-2h8a2 2 0 0 1 2 2',
  plus: 'M12 5v14M5 12h14',
  minus: 'M5 12h14',
  close: 'M6 6l12 12M18 6L6 18',
  check: 'M5 12.5l4.5 4.5L19 7.5',
  star: 'M12 3.5l2.6 5.4 5.9.8-4.3 4.1 1 5.9-5.2-2.8-5.2 2.8 1-5.9L3.5 9.7l5.9-.8z',
  folder: 'M3 7a2 2 0 0 1 2-2h4l2 3h8a2 2 0 0 1 2 2v8a2 2 0 0 1-2 2H5a2 2 0 0 1-2-2z',
  tag: 'M3.5 3.5h8l9 9-8 8-9-9zM8 8h.01',
  camera: 'M3 9a2 2 0 0 1 2-2h2l2-3h6l2 3h2a2 2 0 0 1 2 2v9a2 2 0 0 1-2 2H5a2 2 0 0 1-2-2z' + circle(12, 13, 3.5),
  phone: box(6, 2, 12, 20) + 'M11 18h2',
  sync: 'M20 11A8 8 0 0 0 6 6.5L4 9M4 4v5h5M4 13a8 8 0 0 0 14 4.5l2-2.5M20 20v-5h-5',
  shield: 'M12 3l8 3v6c0 4.5-3.3 7.7-8 9-4.7-1.3-8-4.5-8-9V6z',
  key: circle(8, 15, 4.5) + 'M11.5 11.5L20 3M16 7l3 3',
  print: 'M7 8V3h10v5M7 17H4V8h16v9h-3M7 13h10v8H7z',
  next: 'M9 5l7 7-7 7',
  back: 'M15 5l-7 7 7 7',
  more: circle(5, 12, 0.8) + circle(12, 12, 0.8) + circle(19, 12, 0.8),
  menu: 'M4 6h16M4 12h16M4 18h16',
  warning: 'M12 3.5l9.5 16.5h-19zM12 10v4M12 17h.01',
  eye: 'M2 12s3.5-7 10-7 10 7 10 7-3.5 7-10 7S2 12 2 12z' + circle(12, 12, 3),
  file: sheet,
  document: sheet + 'M9 13h6M9 17h4',
  video: box(2, 6, 14, 12) + 'M16 10.5l6-3.5v10l-6-3.5',
  mail: box(3, 5, 18, 14) + 'M3.5 7l8.5 6 8.5-6',
  link: 'M10 14a4.2 4.2 0 0 0 6 0l3.5-3.5a4.2 4.2 0 0 0-6-6l-1 1'
    + 'M14 10a4.2 4.2 0 0 0-6 0l-3.5 3.5a4.2 4.2 0 0 0 6 6l1-1',
  verified: circle(12, 12, 9) + 'M8 12.3l2.8 2.8L16 9.5',
  question: circle(12, 12, 9) + 'M9.5 9.5a2.5 2.5 0 1 1 3.6 2.2c-.7.4-1.1 1-1.1 1.8M12 17h.01',
  inbox: 'M3 13l3-8h12l3 8v4a2 2 0 0 1-2 2H5a2 2 0 0 1-2-2zM3 13h5l1.5 3h5l1.5-3h5',
  grid: box(4, 4, 6, 6) + box(14, 4, 6, 6) + box(4, 14, 6, 6) + box(14, 14, 6, 6),
  list: 'M9 6h11M9 12h11M9 18h11M4 6h1M4 12h1M4 18h1',
  keyboard: box(2, 6, 20, 12) + 'M6 10h.01M10 10h.01M14 10h.01M18 10h.01M8 14h8',
  spark: 'M10 5l1.9 5.6L17.5 12.5l-5.6 1.9L10 20l-1.9-5.6-5.6-1.9 5.6-1.9zM19 3v5M16.5 5.5h5',
  chat: 'M6 4h12a2 2 0 0 1 2 2v8a2 2 0 0 1-2 2H9l-5 4V6a2 2 0 0 1 2-2zM8 8.5h8M8 12h5',
  globe: circle(12, 12, 9) + 'M3 12h18M12 3c-5 5-5 13 0 18 5-5 5-13 0-18',
  barred: circle(12, 12, 9) + 'M5.6 5.6l12.8 12.8',
  info: circle(12, 12, 9) + 'M12 11v5M12 8h.01',
};

/**
 * A decorative icon, which screen readers pass over.
 * @param {string} name
 * @returns {SVGElement}
 */
export function icon(name) {
  const namespace = 'http://www.w3.org/2000/svg';
  const svg = document.createElementNS(namespace, 'svg');
  svg.setAttribute('viewBox', '0 0 24 24');
  svg.setAttribute('class', 'icon');
  svg.setAttribute('aria-hidden', 'true');
  svg.appendChild(document.createElementNS(namespace, 'path')).setAttribute('d', paths[name] ?? paths.file);
  return svg;
}
