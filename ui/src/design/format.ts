/** Numbers, ages and names as the window writes them. */

const NUMBER = new Intl.NumberFormat('en-US');
const MINUTE = 60_000;

export const number = (value: number): string => NUMBER.format(value);

/** `1 test`, `1,774 tests`. */
export const count = (value: number, noun: string): string =>
  `${number(value)} ${noun}${value === 1 ? '' : 's'}`;

/** `12d`, `5mo`, `2.4y`. */
export function age(days: number): string {
  if (days < 100) return `${Math.max(days, 0)}d`;
  if (days < 730) return `${Math.floor((days * 12) / 365)}mo`;
  return `${(days / 365.25).toFixed(1)}y`;
}

export function ago(time: string, now: number): string {
  const minutes = Math.floor((now - Date.parse(time)) / MINUTE);
  if (minutes < 1) return 'just now';
  if (minutes < 60) return `${minutes}m ago`;
  if (minutes < 24 * 60) return `${Math.floor(minutes / 60)}h ago`;
  return `${age(Math.floor(minutes / (24 * 60)))} ago`;
}

/** The UTC date of an RFC 3339 time. */
export const date = (time: string): string => time.slice(0, 10);

export const shortCommit = (id: string): string => id.slice(0, 8);

export const fileName = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

export function initials(name: string): string {
  const words = name.match(/[\p{L}\p{N}]+/gu) ?? [];
  const letters = words.length > 1 ? [words[0], words.at(-1)].map((word) => word?.[0]) : words;
  return letters.join('').slice(0, 2).toUpperCase();
}

export const capital = (text: string): string => text.replace(/^./, (it) => it.toUpperCase());

/** The engine's messages begin in lower case, to follow `error:`. Names and paths keep theirs. */
export const sentence = (message: string): string => message.replace(/^[a-z]+ /, capital);
