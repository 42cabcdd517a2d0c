import { describe, expect, it } from 'vitest';
import { onChangedLines } from '../../../server/src/analysis/gate/changed-lines';
import { changedWithoutGit } from '../../support/change';
import { judged, unproven } from '../../support/cli';
import { junit, lcov, lines, stryker } from '../../support/made-reports';
import { memoryFiles } from '../../support/memory-files';
import { write } from '../../support/scratch';
import { changesOf } from './changed-support';

const check = (base, change, ...flags) => judged(changedWithoutGit(base, change), '--changed', 'HEAD', ...flags);

describe('a survivor', () => {
  const old = 'const low = a > 1;\nconst high = pick(\n  b > 2,\n  c,\n);\nlast();\n';
  const report = (source) => ({
    'reports/mutation.json': stryker({
      'a.ts': [source, ['a > 1', 'a >= 1', 'Survived'], ['b > 2', 'b >= 2', 'Survived']],
    }),
  });

  it.each([
    ['is hidden in an unchanged file', old, []],
    ['is hidden when other code changes', old.replace('last', 'other'), []],
    ['is hidden when its line gains a comment', old.replace('1;', '1; // Why.'), []],
    ['is kept when its line changes', old.replace('low', 'least'), ['a.ts:1']],
    ['is kept when another line of its statement changes', old.replace('  c,', '  d,'), ['a.ts:3']],
  ])('%s', async (_, today, kept) => {
    const result = await check({ 'a.ts': old }, { 'a.ts': today, ...report(today) });
    expect([result.places('survivor'), result.status]).toEqual([kept, kept.length]);
  });

  it('is kept in a new file', async () => {
    expect((await check({}, { 'a.ts': old, ...report(old) })).places('survivor')).toEqual(['a.ts:1', 'a.ts:3']);
  });

  it('is kept when any of the statements in it changes', async () => {
    const today = 'function all() {\n  one();\n  other();\n}\n';
    const mutants = stryker({ 'a.ts': [today, [today.slice(today.indexOf('{'), -1), '{}', 'Survived']] });
    const base = { 'a.ts': today.replace('other', 'two') };
    expect((await check(base, { 'a.ts': today, 'reports/mutation.json': mutants })).places('survivor')).toEqual([
      'a.ts:1',
    ]);
  });

  it.each([
    ['kept when code changes anywhere in its file', 'more();\n', ['a.ts:1?']],
    ['hidden when only a comment changes', '// More.\n', []],
  ])('that is outdated is %s', async (_, added, kept) => {
    const base = old.replace('a > 1', 'a > 7');
    const result = await check({ 'a.ts': base }, { 'a.ts': base + added, ...report(old) });
    expect(result.places('survivor')).toEqual(kept);
  });

  it('is kept when it has no place', async () => {
    const mutants = stryker({ 'lost.ts': [old, ['a > 1', 'a >= 1', 'Survived']], 'a.ts': [old] });
    const result = await check({ 'a.ts': old }, { 'reports/mutation.json': mutants });
    expect(result).toMatchObject({ status: 1, findings: [{ kind: 'survivor', file: null }] });
  });

  it('is kept on old code when it is new since the baseline', async () => {
    const folder = changedWithoutGit(
      { 'a.ts': old },
      {
        'reports/mutation.json': stryker({
          'a.ts': [old, ['a > 1', 'a >= 1', 'Killed'], ['b > 2', 'b >= 2', 'Survived']],
        }),
      },
    );
    await unproven(folder, 'baseline', '--write');
    write(folder, report(old));
    expect((await judged(folder, '--changed', 'HEAD')).places('survivor')).toEqual(['a.ts:1']);
  });
});

describe('an uncovered run', () => {
  const missed = { 'reports/lcov.info': lcov({ 'a.ts': [0, 0, 0, 0] }) };
  const commented = 'one();\n// Why.\ntwo();\nthree();\n';

  it.each([
    ['is hidden in an unchanged file', { 'a.ts': lines(4) }, {}, []],
    [
      'is cut to what changed',
      { 'a.ts': lines(4) },
      { 'a.ts': lines(4).replace(/step([134])/g, 'other$1') },
      ['a.ts:1', 'a.ts:3-4'],
    ],
    [
      'keeps the whole of a changed statement',
      { 'a.ts': 'one();\ntwo(\n  a);\nthree();\n' },
      { 'a.ts': 'one();\ntwo(\n  b);\nthree();\n' },
      ['a.ts:2-3'],
    ],
    ['stays whole in a new file, comments and all', {}, { 'a.ts': commented }, ['a.ts:1-4']],
  ])('%s', async (_, base, change, kept) => {
    expect((await check(base, { ...change, ...missed })).places('uncovered')).toEqual(kept);
  });
});

describe('a comment that hides code from coverage', () => {
  const old = '/* v8 ignore next */\none();\ntwo();\n';

  it.each([
    ['is hidden in an unchanged file', old, []],
    ['is hidden when only the code under it changes', old.replace('one', 'other'), []],
    ['is kept when it is new', old.replace('two', '/* c8 ignore next */\ntwo'), ['a.ts:3']],
  ])('%s', async (_, today, kept) => {
    const result = await check({ 'a.ts': old }, { 'a.ts': today, 'reports/lcov.info': lcov({ 'a.ts': ['DA:2,1'] }) });
    expect(result.places('ignored')).toEqual(kept);
  });
});

describe('never hidden:', () => {
  const entry =
    '[[skip]]\ncomponent = "db"\nreason = "The unit jobs start no server."\nowner = "core"\nruns_for_real = "nightly"\n';

  it.each([
    ['a floor', { 'unproven.toml': '[floors]\n"." = 90\n' }, 1, ['floor']],
    ['a failed test', { 'a.test.ts': '', 'junit.xml': junit('a.test.ts', { adds: 'failed' }) }, 1, ['run']],
    ['an unreadable report', { 'junit.xml': '' }, 2, []],
    ['an expired entry', { 'skip-allowlist.toml': `${entry}expires = "2020-01-01"\n` }, 1, ['review']],
    [
      'a suppression without a reason',
      { 'b.ts': '// Stryker disable next-line all\nconst a = b > 1;\n' },
      1,
      ['review'],
    ],
  ])('%s', async (_, more, status, kinds) => {
    const result = await check({ 'a.ts': lines(2), ...more }, { 'reports/lcov.info': lcov({ 'a.ts': [1, 0] }) });
    expect([result.status, result.findings.map(({ kind }) => kind)]).toEqual([status, kinds]);
  });

  it.each([
    ['a.test.ts', "it('stores', () => {});\n", 'stores', 'a.test.ts'],
    ['test_a.py', 'def test_stores():\n    pass\n', 'test_stores', 'test_a'],
  ])('the skip of a required component in %s', async (file, text, name, group) => {
    const skipped = `<skipped message="CI-SKIP component=db test=${name} reason=no server"/>`;
    const base = { [file]: text, 'skip-allowlist.toml': entry };
    const report = {
      'reports/junit.xml': `<testsuite name="${file}"><testcase file="${file}" classname="${group}" name="${name}">${skipped}</testcase><testcase classname="${group}" name="other"/></testsuite>`,
    };
    expect(await check(base, report)).toMatchObject({ status: 0, findings: [] });
    const required = await check(base, report, '--require', 'db');
    expect([required.status, required.places('skip')]).toEqual([1, [`${file}:1`]]);
  });
});

describe('a finding that cannot be shown to lie on unchanged code', () => {
  const base = { 'a.ts': 'one();\n', 'helper.ts': 'skip();\n' };
  const keeps = async (finding, today) => {
    const [kept] = await onChangedLines([[finding]], changesOf(base, today), memoryFiles(today), () => undefined);
    return kept.length > 0;
  };

  it('is kept when it has no line, and code in its file has changed', async () => {
    const finding = { kind: 'survivor', file: 'a.ts', span: null };
    expect(await keeps(finding, { 'a.ts': 'other();\n' })).toBe(true);
    expect(await keeps(finding, { 'a.ts': 'one(); // Why.\n' })).toBe(false);
  });

  it('is kept when the helper that skipped it can no longer be read', async () => {
    const constructs = [{ file: 'helper.ts', construct: { range: { start: 0, end: 6 } } }];
    const finding = { kind: 'skip', file: 'a.ts', span: null, skip: { constructs } };
    expect(await keeps(finding, { 'a.ts': base['a.ts'] })).toBe(true);
    expect(await keeps(finding, base)).toBe(false);
  });
});

it.each([
  ['kept when its last line changes', 'two', true],
  ['hidden when the code after it changes', 'three', false],
  ['hidden in an unchanged file', 'none', false],
])('an idle test is %s', async (_, word, isKept) => {
  const base = { 'a.test.ts': 'one();\ntwo();\nthree();\n' };
  const today = { 'a.test.ts': base['a.test.ts'].replace(word, 'other') };
  const idle = { kind: 'idle-test', file: 'a.test.ts', span: null, test: { name: 'adds', first: 1, last: 2 } };
  const kept = await onChangedLines([[idle]], changesOf(base, today), memoryFiles(today), () => undefined);
  expect(kept).toEqual([isKept ? [idle] : []]);
});
