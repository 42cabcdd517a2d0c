import { describe, expect, it } from 'vitest';
import { isGoneForGood, ranDeletedTests } from '../../../server/src/analysis/placement/gone';
import { unplacedKey } from '../../../server/src/analysis/skips/test-report';
import { reportedTest } from '../../../server/src/formats/tests/test-facts';
import { junit, lcov, lines } from '../../support/made-reports';
import { checked, code, jacoco, mutated, since } from './small-project';

const shallow = { holdsReport: false, changes: null };

describe('a survivor whose file is not there', () => {
  const project = (path: string) => ({
    'src/a.ts': code,
    'reports/m.json': mutated({ 'src/a.ts': 'Killed', [path]: 'Survived' }),
  });

  it.each([
    ['under the same path', 'src/b.ts', since({ 'src/b.ts': code, 'src/z.ts': code })],
    ['under a longer path', 'src/b.ts', since({ 'app/src/b.ts': code })],
    ['under a shorter path', '/ci/src/b.ts', since({ 'src/b.ts': code })],
    ['and only new files of other kinds', 'src/b.ts', since({ 'src/b.ts': code }, ['notes.md', 'b.py', 'B.kt'])],
    ['of a class, and a new build script', 'src/B.kt', since({ 'src/B.kt': code }, ['build.gradle.kts'])],
    ['of a language that we do not know', 'src/b.rb', since({ 'src/b.rb': code }, ['notes.md', 'c.erb'])],
  ])('is set aside when git shows the deletion %s', async (_, path, git) => {
    const result = await checked(project(path), { git });
    expect([result.outcome, result.aside, result.outdatedReports]).toEqual([
      'holds',
      [`${path} gone`],
      ['reports/m.json'],
    ]);
  });

  it.each([
    ['there is no git', null],
    ['the history does not reach back', shallow],
    ['other files were deleted', since({ 'lib/b.ts': code, 'websrc/b.ts': code, 'rc/b.ts': code })],
  ])('counts, and outdates nothing, when %s', async (_, git) => {
    const result = await checked(project('src/b.ts'), { git });
    expect([result.outcome, result.aside, result.outdatedReports]).toEqual(['fails', [], []]);
  });

  it.each([
    ['src/b.ts', 'lib/c.ts'],
    ['src/b.js', 'src/b.ts'],
    ['src/b.ts', 'src/b.tsx'],
    ['src/B.java', 'src/B.kt'],
    ['src/B.groovy', 'src/B.java'],
    ['src/b.old.rb', 'lib/c.rb'],
    ['v1.0/tool', 'bin/tool'],
  ])('counts when %s may live on as %s', async (path, added) => {
    const result = await checked(project(path), { git: since({ [path]: code }, ['notes.md', added]) });
    expect([result.outcome, result.aside, result.outdatedReports]).toEqual(['fails', [], ['reports/m.json']]);
  });

  it('is never gone for good where git knows nothing', () => {
    expect([isGoneForGood(null, 'src/b.ts'), isGoneForGood(shallow, 'src/b.ts')]).toEqual([false, false]);
  });

  it("counts in a set, since what git shows depends on the report's time", async () => {
    const result = await checked(project('src/b.ts'), { git: since({ 'src/b.ts': code }), named: ['reports'] });
    expect([result.outcome, result.outdatedReports]).toEqual(['fails', ['reports/m.json']]);
  });

  it('counts when its path still fits two files, though a third was deleted', async () => {
    const files = { 'a/b.ts': code, 'c/b.ts': code, 'reports/m.json': mutated({ 'b.ts': 'Survived' }) };
    const result = await checked(files, { git: since({ 'd/b.ts': code }) });
    expect([result.outcome, result.outdatedReports]).toEqual(['fails', []]);
  });
});

describe('a missed line of a deleted file', () => {
  const java = { 'src/p/A.java': lines(1), 'jacoco.xml': jacoco({ 'p/A.java': true, 'p/B.java': false }) };

  it('is gone, though the file looks generated', async () => {
    const files = { 'a.ts': lines(1), 'lcov.info': lcov({ 'a.ts': [1], 'b.gen.ts': [0] }) };
    expect((await checked(files, { git: since({ 'b.gen.ts': '' }, ['c.ts']) })).aside).toEqual(['b.gen.ts gone']);
  });

  it('is gone in Java too, where it would else pass for generated code', async () => {
    const git = since({ 'src/p/B.java': '' }, ['src/p/C.java']);
    expect((await checked(java, { git })).aside).toEqual(['p/B.java gone']);
  });

  it('counts when its class may have moved to another package', async () => {
    const git = since({ 'src/p/B.java': '' }, ['src/q/B.java']);
    const result = await checked({ ...java, 'src/q/B.java': lines(1) }, { git });
    expect([result.unplacedMissedLines, [...result.unclear.coverage.keys()]]).toEqual([1, ['src/q/B.java']]);
  });
});

describe('a test report is outdated once a file of its tests is gone', () => {
  const passing = junit('a.test.ts', { works: 'passed' });
  const project = (attributes: string) => ({
    'a.test.ts': "it('works', () => {});\n",
    'junit.xml': passing.replace(
      '</testsuites>',
      `<testsuite name="s"><testcase name="by_macro"/><testcase ${attributes}/></testsuite>$&`,
    ),
  });
  const isOutdated = async (files, options = {}) => (await checked(files, options)).outdatedReports.length > 0;

  it.each([
    ['names no file', 'name="b" file="b.test.ts"', true],
    ["is a dependency's", 'name="b" file="node_modules\\kit\\b.test.js"', false],
  ])('by a path that %s', async (_, attributes, outdated) => {
    expect(await isOutdated(project(attributes))).toBe(outdated);
  });

  it('not by a path that fits two files', async () => {
    const files = { 'a/x.test.ts': '', 'b/x.test.ts': '', 'junit.xml': junit('x.test.ts', { works: 'passed' }) };
    expect(await isOutdated(files)).toBe(false);
  });

  it('not by a skip that a later run has replaced', async () => {
    const { 'junit.xml': report, ...source } = project('name="b" file="b.test.ts"');
    const old = report.replace('file="b.test.ts"/>', 'file="b.test.ts"><skipped/></testcase>');
    const files = {
      ...source,
      'c.test.ts': '',
      'old/junit.xml': old,
      'junit.xml': junit('c.test.ts', { c: 'passed' }),
    };
    expect(await isOutdated(files, { ages: { 'a.test.ts': 900 } })).toBe(false);
  });

  it.each([
    ['rounds', 'tests/fee.rs', 'fn rounds() {}', true],
    ['fee::tests::rounds', 'src/fee.rs', '#[test] fn rounds() {}', true],
    ['TestFee/at_zero', 'fee_test.go', 'func TestFee(t *testing.T) {}', true],
    ['test_fee[0-1]', 'test_fee.py', 'def test_fee(): pass', true],
    ['rounds(int)', 'src/test/java/FeeTest.java', 'void rounds() {}', true],
    ['rounds', 'tests/fee.rs', 'fn adds() {}', false],
    ['rounds', 'src/fee.rs', 'fn rounds() {}', false],
    ['rounds', 'tests/rounds.png', null, false],
    ['[1] 50', 'tests/fee.rs', 'fn rounds() {}', false],
  ])('without a path, by the name %s in the deleted %s with %j: %s', async (name, file, text, outdated) => {
    const git = since({ 'tests/other.rs': '', [file]: text });
    expect(await isOutdated(project(`name="${name}"`), { git })).toBe(outdated);
  });

  it('not by a test that has moved out of the deleted file', async () => {
    const git = since({ 'b.test.ts': "it('works', () => {});" });
    expect(await isOutdated(project('name="works"'), { git })).toBe(false);
  });

  const withUnplaced = (fields) => {
    const test = reportedTest({ outcome: 'passed', name: 'cart fee rounds', ...fields });
    const placed = { resolution: { unmatched: [] } };
    return { results: { placed, reached: new Map([[unplacedKey(test), [test]]]) }, tests: [test] } as never;
  };

  it('not by a test that was not found, while its file is there', () => {
    expect(ranDeletedTests(withUnplaced({ group: 'a.test.ts' }), null)).toBe(false);
  });

  it('by its own title, where the report keeps the titles apart', () => {
    const git = since({ 'b.test.ts': "it('rounds', () => {});" }) as never;
    expect(ranDeletedTests(withUnplaced({ titles: ['cart', 'fee', 'rounds'] }), git)).toBe(true);
  });

  it.each([null, shallow])('not by a name where git knows nothing: %j', async (git) => {
    expect(await isOutdated(project('name="rounds"'), { git })).toBe(false);
  });
});
