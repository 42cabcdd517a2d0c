import type { Range } from '../base/source-text';

/** A place in a TOML text where a key or a table's name stands. */
interface KeySite {
  readonly name: string;
  /** A header's range includes its brackets. */
  readonly range: Range;
  readonly kind: 'header' | 'key';
  readonly group: KeyGroup;
}

/** The keys under one header, or in one inline table. */
export interface KeyGroup {
  /** The header's name, then the keys whose values hold this group. */
  readonly path: readonly string[];
  readonly inline: boolean;
}

const token = /"""[^]*?(?:"{3,5}|$)|'''[^]*?(?:'{3,5}|$)|"(?:[^"\\\n]|\\.)*"?|'[^'\n]*'?|#[^\n]*|[\w-]+|[^ \t\r]/g;
const deepest = 8;

/** Finds keys without parsing, since a file does not parse while a key is being typed. */
export function keySites(text: string): KeySite[] {
  const sites: KeySite[] = [];
  let section: KeyGroup = { path: [], inline: false };
  // Null stands for an array.
  const open: { group: KeyGroup | null; path: readonly string[] }[] = [];
  let valuePath: readonly string[] = [];
  let expectsKey = true;
  let headerEnd = 0;
  for (const { 0: word, index: start } of text.matchAll(token)) {
    if (start < headerEnd || word.startsWith('#')) continue;
    const group = open.length === 0 ? section : (open.at(-1)?.group ?? null);
    if (word === '\n') {
      expectsKey ||= open.length === 0;
    } else if (word === '[' && expectsKey && open.length === 0) {
      const header = /\[\[?[ \t]*([^\]\s#]*)(?:[ \t]*\]\]?)?/y;
      header.lastIndex = start;
      const name = unquoted(header.exec(text)?.[1] ?? '');
      headerEnd = header.lastIndex;
      section = { path: [name], inline: false };
      sites.push({ name, range: { start, end: headerEnd }, kind: 'header', group: section });
      expectsKey = false;
    } else if (word === '[' || word === '{') {
      const path = group === null ? (open.at(-1)?.path ?? []) : valuePath;
      open.push({ group: word === '{' ? { path, inline: true } : null, path });
      expectsKey = word === '{';
    } else if (word === ']' || word === '}') {
      open.pop();
      expectsKey = false;
    } else if (word === ',') {
      expectsKey = group?.inline === true;
    } else if (expectsKey && group !== null) {
      const name = unquoted(word);
      sites.push({ name, range: { start, end: start + word.length }, kind: 'key', group });
      valuePath = [...group.path, name].slice(0, deepest);
      expectsKey = false;
    }
  }
  return sites;
}

function unquoted(word: string): string {
  return word.replace(/^["']|["']$/g, '');
}
