/**
 * Whether the start of a JSON text, which may be cut anywhere, has one of these member names at this depth.
 * The members of the outermost object are at depth 1; arrays count as a level too.
 */
export function hasKey(head: string, depth: number, ...names: readonly string[]): boolean {
  if (head !== scannedHead) {
    scannedHead = head;
    scannedKeys = keysOf(head);
  }
  return names.some((name) => scannedKeys.has(`${depth} ${name}`));
}

// The last scan is kept, because every JSON format asks about the same text in turn.
let scannedHead = '';
let scannedKeys = new Set<string>();

function keysOf(head: string): Set<string> {
  const keys = new Set<string>();
  if (!/^\s*[{[]/.test(head)) return keys;
  let depth = 0;
  let start = 0;
  let end = 0;
  for (let at = 0; at < head.length; at++) {
    const character = head[at];
    if (character === '"') {
      start = at + 1;
      for (at++; at < head.length && head[at] !== '"'; at++) if (head[at] === '\\') at++;
      end = at;
    } else if (character === ':' && end - start < 40) keys.add(`${depth} ${head.slice(start, end)}`);
    else if (character === '{' || character === '[') depth++;
    else if (character === '}' || character === ']') depth--;
  }
  return keys;
}
