import { SourceText } from '../../../server/src/base/source-text';
import { createSyntax } from '../../../server/src/workspace/disk/grammars';
import { expect } from 'vitest';
import { mayHoldSkip } from '../../../server/src/languages/registry';

export const syntax = createSyntax();

export function outlineOf(file: string, source: string) {
  return syntax.outline(file, new SourceText(source));
}

/** Expects these constructs, each as `pattern[?] code | titles[ | reason]`, where `?` marks a conditional one. */
export async function checkConstructs(file: string, source: string, expected: string[]) {
  const { constructs } = await outlineOf(file, source);
  const described = constructs.map(({ pattern, conditional, range, titles, reason }) =>
    [
      `${pattern}${conditional ? '?' : ''} ${source.slice(range.start, range.end)}`,
      titles.join(' > '),
      ...(reason === null ? [] : [reason]),
    ]
      .join(' | ')
      .trim(),
  );
  expect(described).toEqual(expected);
  expect(expected.length === 0 || mayHoldSkip(file, source), 'the cheap search finds it').toBe(true);
}

export async function functionNames(file: string, source: string) {
  return (await outlineOf(file, source)).functions.map(({ name }) => name);
}
