import { describe, expect, test } from 'vitest';
import {
  isOtherToolsComment,
  readInstruction,
  writeInstruction,
} from '../../../server/src/mutators/stryker/comment-syntax';

describe('reading a comment', () => {
  test.for([
    ['// Stryker disable all: one\n  // two', 'one two'],
    ['/* Stryker disable all: one\n * two\n see http://a/b and 2*3\nend */', 'one two see http://a/b and 2*3 end'],
    ['// Stryker disable all: one\n//two', 'one two'],
    ['// Stryker disable all (a well-known case: none)', '(a well-known case: none)'],
    ['// Stryker disable all -- why', 'why'],
  ])('%j has the reason %j', ([comment, reason]) => {
    expect(readInstruction(comment).reason).toBe(reason);
  });

  test.for([
    [':   ', true],
    [': ', true],
    [':', false],
    [': because: ', false],
  ])('%j is blank: %j', ([rest, blank]) => {
    expect(readInstruction(`// Stryker disable all${rest}`).blank).toBe(blank);
  });
});

describe('writing a comment', () => {
  test.for([
    ['line', '// Stryker disable next-line Regex,StringLiteral: a */ @\\__PURE__ #\\jsx */'],
    ['block', '/* Stryker disable next-line Regex,StringLiteral: a *\\/ @\\__PURE__ #\\jsx *\\/ */'],
  ])('as a %s keeps the reason from acting as code, and it reads back', ([form, expected]) => {
    const mutators = ['Regex', 'StringLiteral'];
    const instruction = { action: 'disable', nextLine: true, mutators, reason: 'a */ @__PURE__ #jsx */' };
    expect(writeInstruction(instruction, form)).toBe(expected);
    expect(readInstruction(expected)).toEqual({ ...instruction, blank: false });
  });
});

test.for([
  ['  // @ts-expect-error', true],
  ['//@ts-ignore', true],
  ['/**  c8 ignore next */', true],
  ['f(); // @ts-ignore', false],
  ['// see the @ts-ignore below', false],
])("%j is another tool's comment: %j", ([line, expected]) => {
  expect(isOtherToolsComment(line)).toBe(expected);
});
