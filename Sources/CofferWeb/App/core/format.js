const locale = 'en-GB';
const day = { day: 'numeric', month: 'short', year: 'numeric' };
const dates = new Intl.DateTimeFormat(locale, day);
const times = new Intl.DateTimeFormat(locale, { ...day, hour: '2-digit', minute: '2-digit' });
const months = new Intl.DateTimeFormat(locale, { month: 'long', year: 'numeric' });

function formatted(format, value) {
  if (!value) return '';
  // A bare day would be read as UTC, and could show as the day before.
  const date = new Date(/^\d{4}-\d\d-\d\d$/.test(value) ? `${value}T12:00` : value);
  return Number.isNaN(date.getTime()) ? String(value) : format.format(date);
}

/** @type {(value?: string|number|Date) => string} */
export const formatDate = (value) => formatted(dates, value);

/** @type {(value?: string|number|Date) => string} The day and the time of day. */
export const formatTime = (value) => formatted(times, value);

/** @type {(month: string) => string} Takes a month such as `2024-07`. */
export const formatMonth = (month) => formatted(months, `${month}-15`);

/** @type {(bytes: number) => string} */
export function formatSize(bytes) {
  if (bytes < 1000) return counted(bytes, 'byte');
  const power = Math.min(4, Math.floor(Math.log10(bytes) / 3));
  const amount = bytes / 1000 ** power;
  return `${amount.toFixed(amount < 10 ? 1 : 0)} ${['kB', 'MB', 'GB', 'TB'][power - 1]}`;
}

/** @type {(seconds: number) => string} */
export function formatDuration(seconds) {
  const whole = Math.round(seconds);
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, '0')}`;
}

/** @type {(count: number, noun: string, plural?: string) => string} */
export function counted(count, noun, plural = noun.replace(/([^aeiou])y$/, '$1ie') + 's') {
  return `${count.toLocaleString(locale)} ${count === 1 ? noun : plural}`;
}
