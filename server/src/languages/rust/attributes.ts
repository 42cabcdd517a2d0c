import type { Range } from '../../base/source-text';
import { depthChange, type Token } from '../comments';

export interface Attribute {
  readonly range: Range;
  /** What stands between its brackets, without space, and with `""` for each string. */
  readonly code: string;
  /** The item that it is on, from its first attribute to its end. For `#![…]`, the rest of the enclosing item. */
  readonly item: Range;
}

/**
 * The attributes whose code matches. It uses tokens and not the parser, since it runs on every Rust file in a report.
 */
export function attributesMatching(pattern: RegExp, tokens: readonly Token[]): Attribute[] {
  const found: Attribute[] = [];
  let stack = { start: 0, next: -1 };
  for (const [index, { word, start }] of tokens.entries()) {
    if (word !== '#') continue;
    const isInner = tokens[index + 1]?.word === '!';
    const open = index + (isInner ? 2 : 1);
    if (tokens[open]?.word !== '[') continue;
    const close = lastOf(tokens, open, (token) => token.word === ']');
    stack = { start: stack.next === index && !isInner ? stack.start : start, next: isInner ? -1 : close + 1 };
    const words = tokens.slice(open + 1, close).map((token) => (token.word.includes('"') ? '""' : token.word));
    const code = words.join('');
    if (!pattern.test(code)) continue;
    const last = isInner ? lastOf(tokens, close + 1, () => false) : endOfItem(tokens, close + 1);
    const endOf = (at: number): number => tokens[at]?.end ?? start;
    found.push({ range: { start, end: endOf(close) }, code, item: { start: stack.start, end: endOf(last) } });
  }
  return found;
}

/** A comma ends a field or a match arm, but not an item, whose generics and bounds have commas too. */
function endOfItem(tokens: readonly Token[], first: number): number {
  let isItem = false;
  return lastOf(tokens, first, ({ word }) => {
    isItem ||= /^(?:fn|impl|struct|enum|trait|type|const|static|let)$/.test(word);
    return word === ';' || word === '}' || (word === ',' && !isItem);
  });
}

/** The first token outside all brackets that `ends`, or else the last one before the enclosing bracket closes. */
function lastOf(tokens: readonly Token[], first: number, ends: (token: Token) => boolean): number {
  let depth = 0;
  for (let index = first; index < tokens.length; index++) {
    const token = tokens[index] as Token;
    depth += depthChange(token);
    if (depth < 0) return index - 1;
    if (depth === 0 && ends(token)) return index;
  }
  return tokens.length - 1;
}
