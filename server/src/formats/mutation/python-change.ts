import { detached } from '../input/utf8';
import type { PythonToken } from './python-functions';

/** What a mutant does to its function: it puts `replacement` in place of the tokens from `first` to `last`. */
export interface PythonChange {
  readonly first: number;
  readonly last: number;
  readonly replacement: string;
  /** mutmut names no mutators, so this is our word for the kind of change. */
  readonly mutator: string;
}

/** Null when the two do not differ. */
export function changeBetween(original: readonly PythonToken[], mutated: readonly PythonToken[]): PythonChange | null {
  const shorter = Math.min(original.length, mutated.length);
  let before = 0;
  while (before < shorter && original[before]?.key === mutated[before]?.key) before++;
  let after = 0;
  while (before + after < shorter && original.at(-1 - after)?.key === mutated.at(-1 - after)?.key) after++;
  if (before === original.length && before === mutated.length) return null;

  // `not in` and `is not` are one operator each, and an insertion must cover a token to have a range.
  const inserts = before + after === original.length;
  const negates = before + after === shorter && (inserts ? mutated : original)[before]?.text === 'not';
  if (negates && after > 0 && original.at(-after)?.text === 'in') after--;
  else if (before > 0 && (inserts || (negates && original[before - 1]?.text === 'is'))) before--;

  const removed = original.slice(before, original.length - after);
  const added = mutated.slice(before, mutated.length - after);
  if (removed.length === 0) return null;
  const replacement = detached(added.map(({ gap, text }, index) => (index === 0 ? text : gap + text)).join(''));
  const mutator = kindOf(removed.map(({ text }) => text).join(' '), replacement);
  return { first: before, last: before + removed.length - 1, replacement, mutator };
}

const operator = /^(?:[-+*/%&|^<>=!~]+|and|or|not|in|not in|is|is not)$/;

function kindOf(original: string, replacement: string): string {
  if (operator.test(original)) return 'Operator';
  if (replacement === '') return 'Removal';
  if (replacement === 'None') return 'None';
  if (/^\.?\d\S*$/.test(original)) return 'Number';
  if (/^[a-z]{0,2}["']/i.test(replacement)) return 'String';
  return /^(?:True|False|break|continue)$/.test(original) ? 'Keyword' : 'Expression';
}
