import { excerpt } from '../../base/words';
import { difference } from '../change-words';
import { type Explanation, families } from './explanations';

/** Explains a mutant from its code, which reads the same whichever tool made it. Null when the code does not tell. */
export function explainChange(original: string, replacement: string, mutator: string): Explanation | null {
  if (mutator === 'FnValue') return explainBody(replacement);
  if (mutator === 'EmptiedFunction') return explainBody(/^\{ (?:return ?)?(.*?);? ?\}$/.exec(replacement)?.[1] || '()');
  if (mutator === 'DroppedCall' && replacement === '') return families.call;
  const [before, after] = [words(original), words(replacement)];
  const { from, to, at } = difference(before, after);
  return (
    explainWhole(before.join(' '), after.join(' '), mutator) ??
    explainSwap(from.join(' '), to.join(' '), before[at - 1]) ??
    explainLoss(from, to)
  );
}

const word =
  /"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|[\p{L}\p{N}_$]+|\?\.|=>|[=!]==?|(?:<<|>>|&&|\|\||\?\?|\*\*|\/\/|&\^)=?|\+\+|--|[-+*/%&|^<>]=?|\S/gu;
const longestCode = 4000;

/** Tokenises code, dropping parentheses and normalising quotes, since Stryker reprints a replacement in its own style. */
function words(code: string): string[] {
  const bare = code.slice(0, longestCode).replace(/\/\* ?Stryker .*?\*\/|\/\/ ?Stryker .*/g, '');
  return (bare.match(word) ?? [])
    .filter((one) => one !== '(' && one !== ')')
    .map((one) => one.replace(/^'(.*)'$/, '"$1"'));
}

function explainBody(replacement: string): Explanation {
  if (/^(?:Ok\(\(\)\)|\(\))$/.test(replacement)) return families.emptyFunction;
  return {
    missed: `No test noticed that the function only returns ${excerpt(replacement)}.`,
    hint: 'Call it with an input for which it should return something else, and assert on the result.',
  };
}

/** Changes that replace a whole expression or block by a constant. */
function explainWhole(before: string, after: string, mutator: string): Explanation | null {
  const isBoolean = (code: string): boolean => /^(?:true|false)$/i.test(code);
  if (isBoolean(after) && !isBoolean(before)) return /^t/i.test(after) ? families.alwaysTrue : families.alwaysFalse;
  if (after === '{ }') return /object/i.test(mutator) ? families.object : families.block;
  if (after === '[ ]' || after === '[ "Stryker was here" ]') return families.array;
  if (after === '=> undefined') return families.callback;
  if (/^(?:case |default :)/.test(before) && (after === '' || after.endsWith(':'))) return families.arm;
  if (/regex/i.test(mutator)) return families.regex;
  if (/^(?:"|` ?)(?:Stryker was here ?! ?)?["`]$/.test(after)) return families.string;
  return null;
}

const comparison = /^(?:[<>]=?|[=!]==?|is|is not|in|not in)$/;
const oppositeComparisons = ['< >=', '> <=', '== !=', '=== !=='];
const swaps: readonly (readonly [RegExp, Explanation])[] = [
  [/^(?:&&|\|\||and|or)$/, families.logic],
  [/^(?:\?\?|&&)=?$|^\|\|=$/, families.fallback],
  [/^(?:\+\+|--)$/, families.step],
  [/^(?:[-+*/%]|\*\*|\/\/)$/, families.arithmetic],
  [/^(?:[&|^]|<<|>>|&\^)$/, families.bits],
  [/^(?:[-+*/%&|^]|\*\*|\/\/|<<|>>|&\^)?=$/, families.assignment],
  [/^(?:true|false)$/i, families.flag],
  [/^(?:break|continue|return)$/, families.loop],
  [/^\d\w*(?: \. \w+)?$/, families.number],
  [/^"[^]*"$/, families.string],
  [/^(?:deep)?copy$/, families.copy],
];

/** Changes of one operator, literal or name for another. */
function explainSwap(from: string, to: string, previous: string | undefined): Explanation | null {
  if (comparison.test(from) && comparison.test(to)) {
    if (from === `${to}=` || to === `${from}=`) return families.boundary;
    const opposite = oppositeComparisons.includes(`${from} ${to}`) || oppositeComparisons.includes(`${to} ${from}`);
    return opposite ? families.negation : families.comparison;
  }
  if (/^(?:!|not)$/.test(from + to)) return families.negation;
  if (from === '?.') return families.optional;
  if (/^[-~]$/.test(from) && to === '') return families.sign;
  const swap = swaps.find(([pattern]) => pattern.test(from) && pattern.test(to))?.[1];
  if (swap !== undefined) return swap;
  // mutmut's mutant is the method's name alone.
  const isMethod = previous === undefined ? /^[a-z]{4,} [a-z]{4,}$/ : /^\w+ \w+$/;
  if (previous?.endsWith('.') === false || !isMethod.test(`${from} ${to}`)) return null;
  return {
    missed: `No test noticed that ${to} was called in place of ${from}.`,
    hint: `Test with an input for which ${from} and ${to} give different results.`,
  };
}

/** Changes that remove code, or neutralise it, as with `None` or `or True`. */
function explainLoss(from: readonly string[], to: readonly string[]): Explanation | null {
  const added = to.join(' ');
  if (from.length === 0 && added === 'or True') return families.alwaysTrue;
  if (from.length === 0 && added === 'and False') return families.alwaysFalse;
  if (added === 'None' || from.join(' ') === 'None') return families.value;
  if (added !== '') return added.endsWith('XX') ? families.argument : null;
  if (from[0] === '.' || from[0] === '?.') {
    return {
      missed: `No test noticed that the call to ${from[1] ?? ''} was left out.`,
      hint: `Test with an input that ${from[1] ?? ''} changes, and assert on the result.`,
    };
  }
  if (from.includes('=>') || from.includes('case')) return families.arm;
  return !from.includes(':') && (from[0] === ',' || from.at(-1) === ',') ? families.argument : null;
}
