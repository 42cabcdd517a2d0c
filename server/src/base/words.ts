import { distance } from 'fastest-levenshtein';

/** `1 line`, `2 lines`. */
export function count(amount: number, noun: string, plural = `${noun}s`): string {
  return `${amount < 1000 ? amount : String(amount).replace(/\B(?=(?:\d{3})+$)/g, ',')} ${amount === 1 ? noun : plural}`;
}

/** Text on one line, cut to at most `limit` characters. */
export function excerpt(text: string, limit = 60): string {
  const line = text.replace(/\s+/g, ' ').trim();
  return line.length <= limit ? line : `${line.slice(0, limit - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}

/** `just now`, `5 minutes ago`, `3 days ago`. */
export function age(then: number, now: number): string {
  const minutes = Math.floor((now - then) / 60_000);
  if (minutes < 1) return 'just now';
  if (minutes < 60) return `${count(minutes, 'minute')} ago`;
  if (minutes < 48 * 60) return `${count(Math.floor(minutes / 60), 'hour')} ago`;
  return `${count(Math.floor(minutes / (24 * 60)), 'day')} ago`;
}

/** With a full stop, unless it has its own ending. */
export function sentence(text: string): string {
  return /[.!?…]$/.test(text) ? text : `${text}.`;
}

/** Of a name with dots. */
export function lastPart(name: string): string {
  return name.slice(name.lastIndexOf('.') + 1);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The name with the smallest edit distance from `wrong`, ignoring case. */
export function nearestName(wrong: string, names: readonly string[]): string | undefined {
  const typed = wrong.toLowerCase().slice(0, 64);
  return names.toSorted((a, b) => distance(typed, a.toLowerCase()) - distance(typed, b.toLowerCase()))[0];
}

/** The first few names, and how many more there are. */
export function someOf(names: readonly string[]): string {
  const shown = names.slice(0, 3).map((name) => excerpt(name, 80));
  return names.length > shown.length ? `${shown.join(', ')} and ${names.length - shown.length} more` : shown.join(', ');
}
