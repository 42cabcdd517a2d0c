import { RE2JS } from 're2js';
import { messageOf } from '../../base/words';

/** What one `exclude_re` string means. cargo-mutants searches `path:line:column: description` for it. */
export type Pattern =
  | { readonly kind: 'usable'; readonly matches: (name: string) => boolean }
  | { readonly kind: 'invalid'; readonly cause: string }
  /** Valid for Rust's `regex`, but RE2 would reject it or read it differently. */
  | { readonly kind: 'beyond-us'; readonly cause: string }
  | { readonly kind: 'everything' }
  /** An operator of the description, such as `+`, acts as an operator of the pattern. */
  | { readonly kind: 'unescaped'; readonly operator: string };

/** The pattern that matches this name and no other. */
export function exactPattern(name: string): string {
  return `^${escapePattern(name)}$`;
}

export function escapePattern(text: string): string {
  return text.replace(/[\\.+*?()|[\]{}^$]/g, '\\$&');
}

/** The text of a pattern in which nothing but a dot is special, or else null. */
export function plainText(pattern: string): string | null {
  return /[\\+*?()|[\]{}^$]/.test(pattern.replace(/\\[^\w<>]/g, '')) ? null : pattern.replace(/\\(.)/g, '$1');
}

/** Matching takes linear time, whatever the pattern. */
export function readPattern(source: string): Pattern {
  const name = plainText(source.slice(1, -1));
  if (name !== null && exactPattern(name) === source) return { kind: 'usable', matches: (other) => other === name };
  const difference = dialectDifference(source);
  if (difference !== null) return difference;
  let compiled: RE2JS;
  try {
    compiled = RE2JS.compile(source);
  } catch (error) {
    const cause = messageOf(error).replace('error parsing regexp: ', '');
    return { kind: /nested repetition|repeat count|too large|too deep/.test(cause) ? 'beyond-us' : 'invalid', cause };
  }
  // Rust's word classes know all of Unicode, and ours only ASCII.
  const asciiOnly = /\\[wWbB]/.test(source);
  const matches = (other: string): boolean =>
    !(asciiOnly && /\P{ASCII}/u.test(other)) && compiled.matcher(other).find();
  if (unlikeNames.every(matches)) return { kind: 'everything' };
  const operator = source.match(bareOperator)?.[0];
  return operator === undefined ? { kind: 'usable', matches } : { kind: 'unescaped', operator };
}

/** The same pattern with the operators of its description escaped. */
export function escapeOperators(source: string): string {
  return source.replace(bareOperator, escapePattern);
}

const bareOperator = /(?<=(?:replace|with) )(?:[+*^]=?|\|[|=]?)(?= |\$?$)/g;
const unlikeNames = [
  'src/a.rs:1:5: replace f -> u8 with 0',
  'x/y.rs:23:46: delete ! in G::h',
  'q.rs:7:9: delete match arm 8',
];

const piece = /\\[pPx]\{[^{}]*\}|\\b\{|\\[^]|\[:\^?[a-z]+:\]|\(\?[A-Za-z-]*|\{\d+(?:,\d*)?\}|\[\^?\]?|&&|--|~~|[^]/gu;

/** Finds syntax on which Rust's `regex` and RE2 disagree. */
function dialectDifference(source: string): Pattern | null {
  let inClass = false;
  for (const { 0: token, index } of source.matchAll(piece)) {
    const beyond = inClass ? /^(?:\[(?!:)|&&|--|~~)/.test(token) : /^\(\?.*[xuR]/.test(token);
    const spacedCount = !inClass && token === '{' && /^\{[\d, ]*\d[\d, ]*\}/.test(source.slice(index, index + 32));
    if (beyond || spacedCount || /^\\(?:[<>uU]|[bpP]\{)/.test(token))
      return { kind: 'beyond-us', cause: `it uses ${token}` };
    if (/^\\[\dCQE]/.test(token)) return { kind: 'invalid', cause: `Rust has no ${token}` };
    if (!inClass && token === '{') return { kind: 'invalid', cause: 'a literal { must be escaped' };
    inClass = inClass ? token !== ']' : token.startsWith('[') && !token.endsWith(':]');
  }
  return null;
}
