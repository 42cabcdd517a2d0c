import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { judged, unproven } from '../../support/cli';
import { cobertura, lcov, lines, stryker } from '../../support/made-reports';
import { scratch, write } from '../../support/scratch';

/** The files that get a mark when `report` says that line 2 of each of `paths` never ran. */
async function marked(sources: string[], report: string, paths: string[], extra = {}) {
  const files = Object.fromEntries(sources.map((file) => [file, lines(2)]));
  const result = await judged(
    scratch({ ...files, [report]: lcov(Object.fromEntries(paths.map((path) => [path, [1, 0]]))), ...extra }),
  );
  return result.of('uncovered').map(({ file }) => file);
}

describe('a mark goes in the right file', () => {
  it('in the package of its own report', async () => {
    const folder = scratch({
      'src/index.ts': lines(2),
      'packages/a/src/index.ts': lines(2),
      'packages/b/src/index.ts': lines(2),
      'packages/a/coverage/lcov.info': lcov({ 'src/index.ts': [1, 1] }),
      'packages/b/coverage/lcov.info': lcov({ 'src/index.ts': [1, 0] }),
    });
    expect((await judged(folder)).places('uncovered')).toEqual(['packages/b/src/index.ts:2']);
  });

  it('by exact case', async () => {
    const folder = scratch({ 'Foo.c': lines(1), 'foo.c': lines(1), 'lcov.info': lcov({ 'Foo.c': [1], 'foo.c': [0] }) });
    expect((await judged(folder)).places('uncovered')).toEqual(['foo.c:1']);
  });

  it.each([
    ['from a build folder', ['src/a.c'], 'build/lcov.info', ['../src/a.c'], ['src/a.c']],
    ['from a CI checkout', ['src/a.ts'], 'lcov.info', ['/home/runner/work/app/app/src/a.ts'], ['src/a.ts']],
    ['from a Windows agent', ['src/a.ts'], 'lcov.info', ['D:\\a\\app\\src\\a.ts'], ['src/a.ts']],
    ['with backslashes', ['src/a.ts'], 'coverage/lcov.info', ['src\\a.ts'], ['src/a.ts']],
    ['from a file URL', ['src/é b.ts'], 'lcov.info', ['file:///ci/src/%C3%A9%20b.ts'], ['src/é b.ts']],
    ['from a container', ['app/a.py', 'a.py'], 'lcov.info', ['/app/app/a.py'], ['app/a.py']],
    [
      'from a container that held one service',
      ['services/api/src/a.ts', 'services/web/src/b.ts'],
      'lcov.info',
      ['/app/src/a.ts'],
      ['services/api/src/a.ts'],
    ],
    [
      'by the report, when the mount point is also a folder',
      ['app/src/a.ts', 'api/src/a.ts'],
      'api/coverage/lcov.info',
      ['/app/src/a.ts'],
      ['api/src/a.ts'],
    ],
    [
      'by the longest matching ending',
      ['src/a.ts', 'packages/a/src/a.ts', 'packages/b/src/a.ts'],
      'lcov.info',
      ['/ci/packages/b/src/a.ts'],
      ['packages/b/src/a.ts'],
    ],
    [
      'by the other files of the report',
      ['rain/util.py', 'wind/util.py', 'wind/gust.py'],
      'lcov.info',
      ['util.py', 'gust.py'],
      ['wind/gust.py', 'wind/util.py'],
    ],
    [
      "never in a dependency's namesake",
      ['src/index.js', 'src/a.js'],
      'lcov.info',
      ['/ci/app/src/a.js', '/usr/lib/dep/src/index.js'],
      ['src/a.js'],
    ],
    [
      "never in a stranger's namesake",
      ['src/index.js', 'a.js', 'b.js'],
      'lcov.info',
      ['/ci/a.js', '/ci/b.js', '/opt/dep/src/index.js'],
      ['a.js', 'b.js'],
    ],
    [
      'never in the namesake of a deleted file',
      ['src/gone.ts', 'src/a.ts', 'b/src/a.ts'],
      'b/coverage/lcov.info',
      ['src/a.ts', 'src/gone.ts'],
      ['b/src/a.ts'],
    ],
    [
      'never in the namesake of a deleted package',
      ['packages/b/src/a.ts'],
      'lcov.info',
      ['/ci/packages/gone/src/a.ts'],
      [],
    ],
    ['never by a base name alone', ['rain/util.py'], 'lcov.info', ['/other/lib/util.py'], []],
    [
      'never by one stray namesake',
      ['src/index.js'],
      'lcov.info',
      ['a', 'b', 'c', 'index'].map((name) => `/other/src/${name}.js`),
      [],
    ],
    [
      'in neither, when the path and the report point at different packages',
      ['shop/src/a.ts', 'copy/src/a.ts'],
      'copy/lcov.info',
      ['/ci/shop/src/a.ts'],
      [],
    ],
  ])('%s', async (_, sources, report, paths, expected) => {
    expect(await marked(sources, report, paths)).toEqual(expected);
  });

  it('in neither of two equal candidates, and says how to choose', async () => {
    const folder = scratch({
      'rain/util.py': lines(2),
      'wind/util.py': lines(2),
      'lcov.info': lcov({ 'util.py': [1, 0] }),
    });
    const result = await judged(folder);
    expect(result.findings).toEqual([]);
    expect(result.artifacts[0].unmatched).toEqual(['util.py']);
    expect(result.artifacts[0].message).toMatch(
      /ambiguous.*rain\/util\.py or wind\/util\.py.*\[paths\].*"\." = "rain"/,
    );
    expect(result.status).toBe(2);
    write(folder, { 'unproven.toml': '[paths]\n"." = "wind"\n' });
    expect((await judged(folder)).places('uncovered')).toEqual(['wind/util.py:2']);
  });

  it('by the longest mapping in [paths]', async () => {
    const config = { 'unproven.toml': '[paths]\n"/app" = "a"\n"/app/lib" = "b"\n\'C:\\w\' = "c"\n' };
    const sources = ['a/x.py', 'a/lib/y.py', 'b/x.py', 'b/y.py', 'c/x.py'];
    expect(await marked(sources, 'lcov.info', ['/app/x.py', '/app/lib/y.py', 'c:\\w\\x.py'], config)).toEqual([
      'a/x.py',
      'b/y.py',
      'c/x.py',
    ]);
  });

  it.each([
    ['two foreign roots', ['/ci/rain', '/ci/wind']],
    ['two relative roots', ['rain', 'wind']],
  ])('under %s of Cobertura', async (_, roots) => {
    const report = cobertura({ 'drop.py': [0], 'gust.py': [0], 'util.py': [0] }, roots);
    const sources = ['rain/drop.py', 'wind/gust.py', 'rain/util.py', 'wind/util.py'].map((file) => [file, lines(1)]);
    const result = await judged(scratch({ ...Object.fromEntries(sources), 'coverage.xml': report }));
    expect(result.places('uncovered')).toEqual(['rain/drop.py:1', 'wind/gust.py:1']);
    expect(result.artifacts[0].unmatched).toEqual(['util.py']);
  });

  it('by a foreign root, though the root folder has a namesake', async () => {
    const report = cobertura({ 'src/a.py': [0] }, ['/ci/packages/a']);
    const folder = scratch({ 'src/a.py': lines(1), 'packages/a/src/a.py': lines(1), 'coverage.xml': report });
    expect((await judged(folder)).places('uncovered')).toEqual(['packages/a/src/a.py:1']);
  });

  it('by the longest Go module, whatever its folder is called', async () => {
    const folder = scratch({
      'go.mod': 'module example.com/m/v2\n',
      'a.go': lines(2),
      'tools/a.go': lines(2),
      'elsewhere/go.mod': 'module example.com/m/v2/tools\n',
      'elsewhere/a.go': lines(2),
      'coverage.out': 'mode: set\nexample.com/m/v2/a.go:1.1,1.9 1 0\nexample.com/m/v2/tools/a.go:2.1,2.9 1 0\n',
    });
    expect((await judged(folder)).places('uncovered')).toEqual(['a.go:1', 'elsewhere/a.go:2']);
  });

  it('by the name that `replace` gives a Go module', async () => {
    const folder = scratch({
      'toml/go.mod': 'module example.com/m/toml/v2\n',
      'toml/a.go': lines(2),
      'tests/go.mod': 'module example.com/m/tests\n\nreplace (\n\texample.com/old/toml => ../toml\n)\n',
      'toml/b.go': lines(2),
      'coverage.out':
        'mode: set\nexample.com/old/toml/a.go:1.1,1.9 1 0\nexample.com/m/toml/v2/a.go:2.1,2.9 1 1\nexample.com/m/toml/v2/b.go:2.1,2.9 1 1\n',
    });
    expect((await judged(folder)).places('uncovered')).toEqual(['toml/a.go:1']);
  });

  it('in the Java module of its report', async () => {
    const report =
      '<report name="r"><package name="p"><sourcefile name="A.java"><line nr="1" mi="1" ci="0"/></sourcefile></package></report>';
    const folder = scratch({
      'a/src/main/java/p/A.java': lines(1),
      'b/src/main/java/p/A.java': lines(1),
      'b/pom.xml': '',
      'b/target/site/jacoco/jacoco.xml': report,
    });
    expect((await judged(folder)).places('uncovered')).toEqual(['b/src/main/java/p/A.java:1']);
  });

  it('never outside the workspace, by a path or through a link', async () => {
    const outside = scratch({ 'secret.ts': 'const secret = 1 > 2;\n' });
    const paths = [
      join(outside, 'secret.ts'),
      `../${outside.split('/').at(-1)}/secret.ts`,
      'link.ts',
      'linked/secret.ts',
    ];
    const folder = scratch({
      'a.ts': lines(1),
      'lcov.info': lcov({ 'a.ts': [1], ...Object.fromEntries(paths.map((path) => [path, [0]])) }),
    });
    symlinkSync(join(outside, 'secret.ts'), join(folder, 'link.ts'));
    symlinkSync(outside, join(folder, 'linked'));
    const result = await judged(folder);
    expect(result.findings).toEqual([]);
    expect(result.artifacts[0].unmatched).toEqual(paths);
  });
});

it('a mutant that cannot be placed still counts, and doctor gives the remedy', async () => {
  const report = stryker({
    'a.ts': ['a > 1', ['a > 1', 'a >= 1', 'Killed']],
    'gone.ts': ['b > 1', ['b > 1', 'b >= 1', 'Survived']],
  });
  const folder = scratch({ 'a.ts': 'a > 1', 'reports/mutation.json': report });
  const result = await judged(folder);
  expect(result.findings).toMatchObject([{ kind: 'survivor', file: null, line: null, mutant: { original: 'b > 1' } }]);
  expect([result.status, result.mutation.score]).toEqual([1, 50]);
  expect((await unproven(folder, 'doctor')).stdout).toMatch(
    /1 of 2 paths placed.*\n.*gone\.ts is not a file of this project.*\[paths\]/,
  );
});
