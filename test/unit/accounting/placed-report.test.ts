import { describe, expect, it } from 'vitest';
import { reportPlacer } from '../../../server/src/analysis/placement/placed-report';
import { reportedTest, testFacts } from '../../../server/src/formats/tests/test-facts';
import { memoryFiles } from '../../support/memory-files';

const writtenAt = 100;
const empty = (files: string[]) => Object.fromEntries(files.map((file) => [file, '']));
const coverage = (...paths: string[]) => ({
  kind: 'coverage',
  roots: [],
  pathStyle: 'file',
  files: paths.map((path) => ({ path })),
});
const tests = (...all) =>
  testFacts({ tests: all.map((test) => reportedTest({ outcome: 'passed', name: 'works', ...test })) });
const reportOf = (facts, folder = '') =>
  ({ path: `${folder}/report`.replace(/^\//, ''), folder, writtenAt, facts }) as never;

/** A project in memory to which files can be added, and which counts how often it is asked for one. */
function project(contents: Record<string, string>, renames = []) {
  let layers = [memoryFiles(contents)];
  let listing = Object.keys(contents);
  let asked = 0;
  const files = {
    has: (file) => {
      asked++;
      return listing.includes(file);
    },
    text: (file) => layers.find((layer) => layer.has(file))?.text(file) ?? null,
    named: (name) => layers.flatMap((layer) => layer.named(name)),
    all: () => listing,
    inScope: () => listing,
  };
  return {
    place: reportPlacer(files as never, renames, { rootPaths: ['/home/shop'], mappings: [] }),
    add: (more: Record<string, string>) => {
      layers = [...layers, memoryFiles(more)];
      listing = [...listing, ...Object.keys(more)];
    },
    questionsOf: (work: () => unknown) => {
      asked = 0;
      work();
      return asked;
    },
  };
}

const placed = (files: string[], facts, folder = '', renames = []) =>
  project(empty(files), renames).place(reportOf(facts, folder));

describe('a report is placed again', () => {
  it('only when a file that it asked about has come', () => {
    const { place, add } = project(empty(['a.ts']));
    const report = reportOf(coverage('a.ts', 'b.ts'));
    const first = place(report);
    add({ 'c.ts': '' });
    expect(place(report)).toBe(first);
    add({ 'b.ts': '' });
    expect(place(report).resolve('b.ts')).toBe('b.ts');
  });

  it('when a Go module has come', () => {
    const { place, add } = project({ 'go.mod': 'module shop\n' });
    const report = reportOf(tests());
    expect(place(report).goPackageFolder('shop/till')).toBe('till');
    add({ 'tools/go.mod': 'module shop/till\n' });
    expect(place(report).goPackageFolder('shop/till')).toBe('tools');
  });
});

it('a Go package has no folder outside the modules, or in two of them', () => {
  const report = project({ 'a/go.mod': 'module shop\n', 'b/go.mod': 'module shop\n' }).place(reportOf(tests()));
  expect([report.goPackageFolder('kit/till'), report.goPackageFolder('shop/till')]).toEqual([null, null]);
});

describe('a file that was renamed in the editor', () => {
  const rename = (from: string, to: string, at = writtenAt + 1) => ({ from, to, at });

  it.each([
    ['is found under its new name', [rename('src/a.ts', 'lib/b.ts')], 'lib/b.ts'],
    ['with its folder, and then again', [rename('src', 'lib'), rename('lib/a.ts', 'lib/b.ts')], 'lib/b.ts'],
    ['unless that was before the report', [rename('src/a.ts', 'lib/b.ts', writtenAt)], 'src/a.ts'],
    ['or the new name is gone', [rename('src/a.ts', 'lib/c.ts')], 'src/a.ts'],
    ['and takes no other file along', [rename('src/c.ts', 'lib/b.ts')], 'src/a.ts'],
  ])('%s', (_, renames, today) => {
    const report = placed(['src/a.ts', 'lib/b.ts'], coverage('src/a.ts'), '', renames);
    expect([report.resolveToday('src/a.ts'), report.formerNameOf(today)]).toEqual([today, 'src/a.ts']);
  });

  it('keeps its former name when it is also asked for by the new one', () => {
    const report = placed(['b.ts'], coverage('a.ts'), '', [rename('a.ts', 'b.ts')]);
    expect([report.resolveToday('b.ts'), report.formerNameOf('b.ts')]).toEqual(['b.ts', 'a.ts']);
  });

  it('a path of no file has no name today', () => {
    expect(placed(['b.ts'], coverage('c.ts'), '', [rename('a.ts', 'b.ts')]).resolveToday('c.ts')).toBeNull();
  });
});

describe('the paths of a test report', () => {
  const logged = (...paths: string[]) => paths.map((path) => ({ path, line: 1, message: '' }));

  it("are its tests' files, and the full paths that they logged", () => {
    const facts = tests(
      {},
      { group: 'a.test.ts' },
      { group: 'a.test.ts', path: 'b.test.ts' },
      { group: 'Cart', logged: logged('C:\\ci\\helper.ts', 'helper_test.go') },
    );
    expect(placed([], facts).resolution.unmatched.map(({ path }) => path)).toEqual([
      'a.test.ts',
      'b.test.ts',
      'C:\\ci\\helper.ts',
    ]);
  });

  it.each([
    ['one test has a path that names no file', [{}, { path: 'z.test.ts' }], true],
    ['another has one that does', [{ path: 'a.test.ts' }, { path: 'z.test.ts' }], false],
    ['only a logged path names no file', [{ logged: logged('/opt/kit/helper.ts') }], false],
  ])('resolve to nothing if %s: %j', (_, all, expected) => {
    expect(placed(['a.test.ts'], tests(...all)).resolvesNothing).toBe(expected);
  });

  it.each([
    ['stands for its source', ['a.test.ts'], tests({ path: 'a.test.js' }), 'a.test.ts'],
    ['of either kind', ['a.test.tsx'], tests({ path: 'a.test.js' }), 'a.test.tsx'],
    ['unless it is here itself', ['a.test.ts', 'a.test.js'], tests({ path: 'a.test.js' }), 'a.test.js'],
    ['or its lines matter, as in coverage', ['a.test.ts'], coverage('a.test.js'), null],
  ])('a compiled file %s', (_, files, facts, expected) => {
    expect(placed(files, facts).resolve('a.test.js')).toBe(expected);
  });
});

it('a report of no file has no paths that fail to resolve', () => {
  expect(placed([], coverage()).resolvesNothing).toBe(false);
});

describe("a path that turns up later, as a covering test's does", () => {
  const numbered = (folder: string, amount: number) => Array.from({ length: amount }, (_, at) => `${folder}/${at}.ts`);

  it("is read by the rule of the report's other paths", () => {
    const report = placed(['app/a.ts', 'app/t.ts', 'lib/t.ts'], coverage('/ci/a.ts'), 'app');
    expect([report.resolve('/ci/t.ts'), report.resolve('/ci/none.ts')]).toEqual(['app/t.ts', null]);
    expect(placed(['app/a.ts', 'app/t.ts', 'lib/t.ts'], coverage('a.ts')).resolve('t.ts')).toBe('app/t.ts');
  });

  it.each([
    ['relative among absolute ones', '/ci/', 'test/t.ts'],
    ['absolute among relative ones', '', '/ci/test/t.ts'],
  ])('is read by itself when it is %s', (_, start, path) => {
    const sources = numbered('src', 3);
    const report = placed([...sources, 'test/t.ts'], coverage(...sources.map((file) => start + file)));
    expect(report.resolve(path)).toBe('test/t.ts');
  });

  it('takes no longer in a long report, and no time when it is asked for again', () => {
    const questions = (amount: number) => {
      const { place, questionsOf } = project(empty([...numbered('src', amount), 't.ts']));
      const report = place(reportOf(coverage(...numbered('src', amount), 'gone.ts')));
      return ['t.ts', 't.ts', 'src/0.ts', 'gone.ts'].map((path) => questionsOf(() => report.resolve(path)));
    };
    expect(questions(200)).toEqual([questions(50)[0], 0, 0, 0]);
  });

  const mutation = (...paths) => ({ ...coverage('a.ts'), kind: 'mutation', tests: paths.map((path) => ({ path })) });

  it("is read together with a mutation report's other tests, at no cost for those without a file", () => {
    const { place, questionsOf } = project(empty(['a.ts', 't.ts', 'u.ts']));
    const questions = (...more) => {
      const report = place(reportOf(mutation('t.ts', 'u.ts', 'gone.ts', ...more)));
      const asked = ['t.ts', 'u.ts', 'gone.ts'].map((path) => questionsOf(() => report.resolve(path)));
      expect(['t.ts', 'u.ts', 'gone.ts'].map((path) => report.resolve(path))).toEqual(['t.ts', 'u.ts', null]);
      return asked;
    };
    expect(questions(null)).toEqual([questions()[0], 0, 0]);
  });

  it('but not with those that are absolute where it is relative', () => {
    const report = placed(['a.ts', 't.ts', 'test/u.ts'], mutation('t.ts', '/ci/test/u.ts'));
    expect([report.resolve('t.ts'), report.resolve('/ci/test/u.ts')]).toEqual(['t.ts', 'test/u.ts']);
  });

  it('is not lost for another path that names no file', () => {
    expect(placed(['a.ts', 't.ts'], coverage('a.ts', 'gone.ts')).resolve('t.ts')).toBe('t.ts');
  });
});

it.each([
  ['src/a.ts', 'src/a.ts', 'reports', ''],
  ['.\\src\\a.ts', 'libs/app/src/a.ts', '', 'libs/app'],
  ['/ci/src/a.ts', 'app/src/a.ts', 'app/reports', 'app'],
  ['src/a.ts', 'app/websrc/a.ts', 'app/reports', 'app'],
  ['/ci/src/a.ts', 'src/a.ts', 'app/reports', ''],
  ['src/a.ts', null, 'app/reports', ''],
])('the tool that calls %s what is %s, and wrote to "%s", ran in "%s"', (path, file, folder, expected) => {
  expect(placed([], coverage(), folder).toolFolder(path, file)).toBe(expected);
});
