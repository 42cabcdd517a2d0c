import { describe, expect, test } from 'vitest';
import type { Change } from '../../../server/src/analysis/weakening/change';
import { editedSettings } from '../../../server/src/analysis/weakening/edited-settings';
import { memoryFiles } from '../../support/memory-files';

const reason = 'The importer is being replaced.';
const why = `# ${reason}`;

/** The root's settings before and after a change, with `|` for a line break. */
function edited(before: string, after: string) {
  const [old, files] = [before, after].map((text) => memoryFiles({ 'unproven.toml': text.replaceAll('|', '\n') }));
  const change = { files, byName: new Map(), textBefore: (file: string) => old.text(file) };
  return editedSettings('unproven.toml', change as unknown as Change);
}

describe('the reason for a changed line', () => {
  test.each([
    ['stands beside it', 'a = 1', `a = 2 ${why}`, 1],
    ['stands above it', 'a = 1', `${why}|a = 2`, 2],
    ['may take several lines', 'x = 0|a = 1', 'x = 0|# The importer|# is being replaced.|a = 2', 4],
    ['covers the changed lines under it', 'a = 1|b = 1', `${why}|a = 2|b = 2`, 3],
    ['is read without the old comment next to it', '# Floors.|a = 1', `${why}|# Floors.|a = 2`, 3],
    ['may repeat an old one', `x = 0 ${why}|a = 1`, `x = 0 ${why}|a = 2 ${why}`, 2],
    ['may be a line comment of a script', 'a: 1,', `a: 2, // ${reason}`, 1],
    ['follows a string with a comment mark', '', `"a#b" = 'c//d' ${why}`, 1],
    ['follows an escaped quote', '', String.raw`a = "b\"#\\" ${why}`, 1],
    ['follows a path', '', `- src/gen ${why}`, 1],
    ['follows a setting that is commented out', 'a = 1', `# a = 1 # ${reason}|a = 2`, 2],
  ])('%s', (_, before, after, line) => {
    expect(edited(before, after).at(line)).toMatchObject({ span: { start: { line } }, reason });
  });

  test.each([
    ['an old comment', `${why}|a = 1`, `${why}|a = 2`, 2],
    ['an old comment that is indented anew', `${why}|a = 1`, `  #   ${reason} |a = 2`, 2],
    ['a short comment', 'a = 1', 'a = 2 # For the time.', 1],
    ['above a blank line', 'a = 1', `${why}||a = 2`, 3],
    ['above a line that stays', 'x = 0|a = 1', `${why}|x = 0|a = 2`, 3],
    ['above a line that is only respelled', 'x = "0"|a = 1', `${why}|x  =  '0'|a = 2`, 3],
    ['beside the line above', 'x = 0|a = 1', `x = 1 ${why}|a = 2`, 2],
    ['below it', 'a = 1', `a = 2|${why}`, 1],
    ['a comment elsewhere that names the file', 'a = 1', '# The manual lists the keys of unproven.toml.||a = 2', 3],
    ['inside a string', 'a = 1', `a = "${why}"`, 1],
  ])('is not %s', (_, before, after, line) => {
    expect(edited(before, after).at(line).reason).toBeNull();
  });

  test.each([
    'packages-importer = 80',
    '"packages/old importer" = 80.5',
    "'packages/old importer' = { percent = 80 }",
    'exclude_tests = true',
    'skips.ran_elsewhere = false',
    'changed.weakening = "fail"',
    'artifacts = ["build/reports", "out"]',
    '"packages/old importer",',
    '[floors."packages/old importer"]',
    '- path: ^internal/importer',
    'threshold-of-package: 80',
  ])('is not the commented-out `%s`', (setting) => {
    expect(edited('a = 1', `# ${setting}|a = 2`).at(2).reason).toBeNull();
  });
});

describe('a removed line is shown', () => {
  test.each([
    ['on the line above', 'a = 1|b = 1|gone = 1|c = 1|d = 1', 'a = 1|b = 1|c = 1|d = 1', 3, 2, null],
    ['on what took its place', 'a = 1|gone = 1|b = 1', 'a = 1||new = 2|b = 1', 2, 3, null],
    ['on the reason in its place', 'a = 1|gone = 1|b = 1', `a = 1|${why}|b = 1`, 2, 2, reason],
    ['on the reason at the end', 'a = 1|gone = 1', `a = 1||${why}`, 2, 3, reason],
    ['on the reason at the start', 'gone = 1|a = 1', `${why}|a = 1`, 1, 1, reason],
    ['with its removed neighbours', 'a = 1|x = 7|gone = 8|y = 9|b = 1', `a = 1|${why}|b = 1`, 3, 2, reason],
    [
      'where lines above have moved it',
      '[t]|a = 1|gone = 1|b = 1',
      `# One.|# Two.|[t]|a = 1|${why}|b = 1`,
      3,
      5,
      reason,
    ],
    ['without a reason from above', 'a = 1|gone = 1|b = 1', `${why}|a = 1|b = 1`, 2, 2, null],
    ['without a reason from below', 'a = 1|gone = 1|b = 1|c = 1', `a = 1|b = 1 ${why}|c = 1`, 2, 1, null],
  ])('%s', (_, before, after, oldLine, line, found) => {
    expect(edited(before, after).whereWas(oldLine)).toMatchObject({ span: { start: { line } }, reason: found });
  });

  test('on all of the first line when none is above', () => {
    const span = { start: { line: 1, column: 1 }, end: { line: 1, column: 6 } };
    expect(edited('gone = 1|a = 1', 'a = 1').whereWas(1).span).toEqual(span);
  });

  test('on its reason when the lines around it have changed places', () => {
    const [floors, skips] = ['[floors]|src = 80|lib = 70', '[skips]|helpers = ["test/a.ts", "test/b.ts"]'];
    const settings = edited(`${floors}|gone = 90|${skips}`, `${skips}|${floors}|${why}`);
    expect(settings.whereWas(4)).toMatchObject({ span: { start: { line: 6 } }, reason });
  });
});

describe('the first new line of a setting', () => {
  const before = '[a]|x = 1|y = 1|[b]|z = 1';
  test.each([
    ['is its own line', '[a]|x = 2|y = 2|[b]|z = 1', 2, 2],
    ['is not the line after it', '[a]|x = 1|y = 2|[b]|z = 1', 2, null],
    ['lies anywhere in its table', '[a]|x = 1||y = 2|[b]|z = 1', 1, 4],
    ['may be its heading', '[c]|x = 2|y = 1|[b]|z = 1', 1, 1],
    ['does not lie in the next table', '[a]|x = 1|y = 1|[c]|z = 2', 1, null],
    ['is no comment', `[a]|x = 1|y = 1|[b]|${why}|z = 1`, 4, null],
  ])('%s', (_, after, first, line) => {
    expect(edited(before, after).firstNewLine(first, 'table')).toBe(line);
  });
});

describe('a comment that names a file', () => {
  const named = 'lib/a.ts is written by the compiler.';
  test.each([
    ['is its reason', '', `# ${named}`, named],
    ['goes on over the next lines', '', `a = 1|# lib/a.ts is written|# by the compiler.||${why}`, named],
    ['may spell it with `./`', '', '# The compiler writes ./lib/a.ts.', 'The compiler writes ./lib/a.ts.'],
    ['needs more than the name', '', '# See lib/a.ts for it.', null],
    ['must be new', `# ${named}`, `# ${named}|${why}`, null],
    ['is not one that names none', '', why, null],
    ['is not one that names a file in another folder', '', `# src/${named}`, null],
    ['is not one that names a longer folder', '', `# std${named}`, null],
    ['is not one that names a longer file', '', `# ${named.replace('.ts', '.tsx')}`, null],
  ])('%s', (_, before, after, found) => {
    expect(edited(before, after).reasonNaming('lib/a.ts')).toBe(found);
  });
});
