// Cheap text searches that let the scan pass over most files without parsing them.
import { mayDeclareInBranch } from './declared-if';

// Separate searches for rare substrings run several times faster than one combined regular expression.
const members = [/skip|only|fixme|runIf/g, /todo|ignore/g];
const calls = /pending\(|\.if\(/;
const prefixed = /\b(?:x(?:it|test|specify|describe|context)|f(?:it|describe))\b/;
const testCall = /(?:it|st|fy)\(/;
/** A call with nothing but a title, which Mocha reports as pending. */
export const testWithoutBody = /\b(?:it|test|specify)\((?<!\.\w+\()\s*(['"`])(?:(?!\1)[^\\\n]|\\.){0,500}\1[\s,]*\)/;

export function mayHoldSkip(file: string, text: string): boolean {
  return (
    members.some((words) => hasMemberOrKey(words, text)) ||
    prefixed.test(text) ||
    calls.test(text) ||
    (testCall.test(text) && testWithoutBody.test(text)) ||
    (isTestFile(file) && mayDeclareInBranch(text))
  );
}

function hasMemberOrKey(words: RegExp, text: string): boolean {
  for (const { 0: word, index } of text.matchAll(words))
    if (isMemberOrKey(text, index, index + word.length)) return true;
  return false;
}

/** These words are common in prose, so they count only as a member or a key: after punctuation or at a line's start. */
function isMemberOrKey(text: string, start: number, end: number): boolean {
  const isWhole = !/^(?!If)\w/.test(text.slice(end, end + 2));
  return isWhole && /^$|[.'"{,\n]$|\*\/$/.test(text.slice(Math.max(start - 40, 0), start).replace(/[ \t]+$/, ''));
}

export function isTestFile(file: string): boolean {
  return /(?:^|[/._-])(?:tests?|specs?|e2e|cy|cypress|testing|integration)[/._-]|(?:Test|Spec)s?\./.test(file);
}
