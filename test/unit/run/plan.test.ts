import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { formats } from '../../../server/src/formats/registry';
import { invocationLine } from '../../../server/src/present/steps';
import { planSteps } from '../../../server/src/mutators/plan-run';
import { memoryFiles } from '../../support/memory-files';
import { scratch } from '../../support/scratch';
import { madeMachine } from './made-package';

/** Plans a run on a machine that has every program but those in `without`. */
function planned(
  files: Record<string, string>,
  { kinds = ['tests', 'coverage'], without = [], answers = {}, scope = '', ownArguments = [], ...wishes } = {},
) {
  const own = Object.fromEntries(
    Object.entries(files).filter(([file]) => !/node_modules|\.venv|^mutants\//.test(file)),
  );
  const machine = madeMachine(files, without, answers);
  const search = { files: memoryFiles(own), machine, scope, ownArguments, ignores: () => false };
  const choices = [{ folder: '', tools: ['stryker', 'mutmut', 'cargo-mutants', 'gremlins', 'pit'] }];
  return planSteps({ ...search, preferences: { choices } }, { kinds, own: [], into: '/out', ...wishes });
}

const plan = (...given: Parameters<typeof planned>) =>
  planned(...given).steps.map((step) => ({
    ...step,
    line: step.commands.map((command) => invocationLine(command, step)).join(' ; '),
  }));

/** What Stryker would read from a step's files. */
async function strykerOptions({ inputs }) {
  const folder = scratch(
    Object.fromEntries(Object.entries<string>(inputs).map(([path, text]) => [basename(path), text])),
  );
  return (await import(join(folder, 'stryker.config.mjs'))).default;
}

const installed = (...names: string[]) =>
  Object.fromEntries(
    names.map((name) => [`node_modules/${name}/package.json`, '{"version": "4.1.0", "bin": "cli.js"}']),
  );
const script = (test: string, more = {}) => ({
  'package.json': JSON.stringify({ scripts: { test }, ...more }),
  'test/a.js': '',
});

describe('packages', () => {
  const mixed = {
    'Cargo.toml': '[workspace]',
    'crates/a/Cargo.toml': '',
    'crates/a/src/lib.rs': '#[test] fn t() {}',
    'svc/go.mod': '',
    'svc/a_test.go': '',
    'svc/tools/go.mod': '',
    'svc/examples/hello/go.mod': '',
    'svc/examples/hello/a_test.go': '',
    'ml/pyproject.toml': '',
    'ml/tests/requirements.txt': '',
    'ml/tests/test_a.py': '',
    'package.json': '{"scripts": {"test": "pnpm -r test"}, "devDependencies": {"vitest": "4"}}',
    'web/package.json': '{"devDependencies": {"vitest": "4"}}',
    'web/a.test.ts': '',
    'api/package.json': '{"devDependencies": {"jest": "30"}}',
    'api/a.test.ts': '',
    'old/package.json': '{"devDependencies": {"ava": "6"}}',
    'old/test.js': '',
    'cli/package.json': '{"scripts": {"test": "node --test"}}',
    'cli/test/a.js': '',
    'jvm/pom.xml': '<module>core</module>',
    'jvm/core/pom.xml': '',
    'jvm/core/src/test/java/A.java': '',
    'app/settings.gradle.kts': '',
    'app/lib/build.gradle.kts': '',
    'app/lib/src/test/kotlin/A.kt': '',
  };
  const places = (wishes = {}) =>
    plan(mixed, { kinds: ['tests'], ...wishes }).map(({ folder, tool }) => `${folder}: ${tool}`);

  test('each toolchain runs where one run takes in its tests, and not in examples or packages without any', () => {
    expect(places()).toEqual([
      ': cargo test',
      'svc: go test',
      'ml: pytest',
      ': npm test',
      'api: jest',
      'cli: npm test',
      'old: ava',
      'web: vitest',
      'jvm: Maven',
      'app: Gradle',
    ]);
  });

  test('an example runs when it is the opened folder, and a path chooses its package', () => {
    expect(places({ scope: 'svc/examples/hello' })).toContain('svc/examples/hello: go test');
    expect(places({ paths: ['web/a.test.ts'] }).filter((place) => !place.includes('cargo'))).toEqual(['web: vitest']);
  });

  test('every other package is named, with the reason', () => {
    expect(planned(mixed).leftOut.map(({ folder, reason }) => `${folder}: ${reason}`)).toEqual([
      expect.stringMatching(/^svc\/examples\/hello: it lies among examples/),
      'svc/tools: no tests were found there',
    ]);
  });

  test('a crate that Cargo does not count to the workspace, and a module that no POM lists, run by themselves', () => {
    const answers = { cargo: '{"packages": []}' };
    const steps = plan({ ...mixed, 'jvm/old/pom.xml': '', 'jvm/old/src/test/java/A.java': '' }, { answers });
    expect(steps.map(({ folder }) => folder)).toEqual(expect.arrayContaining(['crates/a', 'jvm/old']));
  });

  test("a Go workspace is one run, in which a module's tests cover the others, and a module outside it runs alone", () => {
    const modules = Object.fromEntries(['go.mod', 'tests/go.mod', 'old/go.mod'].map((file) => [file, '']));
    const files = { ...modules, 'go.work': '', 'tests/a_test.go': '', 'old/a_test.go': '' };
    expect(plan(files, { answers: { go: '/p\n/p/tests\n' } }).map(({ line }) => line)).toEqual([
      'go test -json -coverprofile=OUT/coverage.out -coverpkg=./...,./tests/... ./... ./tests/... > OUT/go-test.json',
      'GOWORK=off go test -json -coverprofile=OUT/coverage.out ./... > OUT/go-test.json',
    ]);
  });

  test.for([
    ['cargo', '--all-features'],
    ['go', '-tags=slow'],
    ['pytest', '--doctest-modules'],
    ['maven', '-Pfast'],
    ['gradle', '-Pfast'],
  ])('[run.args] for %s reaches its tests and its mutants', ([taker, word]) => {
    const ownArguments = [{ folder: '', taker, words: [word] }];
    const steps = plan(mixed, { kinds: ['tests', 'mutation'], ownArguments }).filter(({ line }) => line.includes(word));
    expect(steps.map(({ kinds }) => kinds.join())).toEqual(['tests', 'mutation']);
  });

  test("a project's own command replaces ours for its kind and folder, and runs once for two kinds", () => {
    const own = ['tests', 'coverage'].map((kind) => ({ folder: 'svc', kind, words: ['make', 'check'] }));
    const steps = plan(mixed, { own }).filter(({ folder }) => folder === 'svc');
    expect(steps.map(({ line, kinds }) => [line, kinds])).toEqual([['make check', ['tests', 'coverage']]]);
  });
});

describe('JavaScript', () => {
  test.for([
    [{}, 'npm test', 'npm install --save-dev c8'],
    [{ 'yarn.lock': '' }, 'yarn test', 'yarn add --dev c8'],
    [{ 'bun.lock': '' }, 'bun run test', 'bun add --dev c8'],
    [{ 'pnpm-lock.yaml': '', 'pnpm-workspace.yaml': '' }, 'pnpm test', 'pnpm add --save-dev --workspace-root c8'],
  ] as const)('with %j, the command is `%s` and the advice `%s`', ([files, line, advice]) => {
    const [step] = plan({ ...script('xo && ava'), ...files });
    expect([step.line, step.adviceFor('c8')]).toEqual([line, `c8 is not installed. Run: ${advice}`]);
  });

  test('Stryker starts the script of a runner that it has no plug-in for, with linters passed over', () => {
    const [step] = plan({ ...script('xo && ava'), ...installed('ava') }, { kinds: ['mutation'] });
    expect([Object.values(step.inputs)[0], step.observation.trial]).toEqual([
      expect.stringContaining('"command":"npm test"'),
      true,
    ]);
  });

  test.for([
    ['v18.20.0', '@8'],
    ['v20.19.0', '@9'],
    ['v24.0.0', ''],
  ])('Stryker is never fetched, and on Node %s the advice names the release %j', ([node, release]) => {
    const [step] = plan({ ...script('jest'), ...installed('jest') }, { kinds: ['mutation'], answers: { node } });
    expect(step.obstacle.replace(/.*Run: /, '')).toBe(
      `npm install --save-dev @stryker-mutator/core${release} @stryker-mutator/jest-runner${release}`,
    );
    expect(Object.values(step.inputs)[0]).toContain('"testRunner":"jest"');
  });

  test("Stryker never mutates the user's own files, whatever its settings say", async () => {
    const files = { ...script('jest'), 'stryker.config.json': '{"inPlace": true, "timeoutMS": 9}' };
    expect(await strykerOptions(plan(files, { kinds: ['mutation'] })[0])).toMatchObject({
      inPlace: false,
      timeoutMS: 9,
    });
  });
});

describe('Python', () => {
  const files = { 'pyproject.toml': '', 'fines/late.py': '', 'docs/conf.py': '', 'tests/test_a.py': 'def test_a(): 0' };
  const venv = { '.venv/pyvenv.cfg': '', '.venv/bin/pytest': '' };

  test("it uses the virtual environment, measures product code, and leaves out mutmut's copy of the tests", () => {
    expect(plan({ ...files, ...venv })[0]).toMatchObject({
      line: '.venv/bin/python -m unproven_observer pytest',
      observation: { sources: ['fines'], ignore: ['mutants'] },
    });
  });

  test.for([
    [{ 'manage.py': 'import django' }, 'manage.py test'],
    [{ 'runtests.py': 'import django' }, 'runtests.py'],
    [{ 'manage.py': 'import django', 'pytest.ini': '' }, 'pytest'],
    [
      { 'tests/test_a.py': 'import unittest\n  def test_a(self):', 'tox.ini': 'python -m unittest' },
      'unittest discover -s tests',
    ],
  ] as const)('with %j it starts `%s`', ([more, words]) => {
    expect(plan({ ...files, ...venv, ...more })[0].line.replace(/.*unproven_observer /, '')).toBe(words);
  });

  test.for([
    [{ 'uv.lock': '' }, [], 'uv add --dev coverage'],
    [{ '.venv/bin/pip': '' }, [], '.venv/bin/python -m pip install coverage'],
    [{}, [], 'uv pip install --python .venv/bin/python coverage'],
    [{}, ['uv'], '.venv/bin/python -m ensurepip && .venv/bin/python -m pip install coverage'],
  ] as const)('with %j and without %j, the advice is `%s`', ([more, without, advice]) => {
    expect(plan({ ...files, ...venv, ...more }, { without })[0].adviceFor('coverage')).toBe(
      `coverage is not installed in .venv. Run: ${advice}`,
    );
  });

  test('mutmut is told the sources that it would not guess, and what else the tests need', () => {
    const { texts } = plan({ ...files, 'pytest.ini': '' }, { kinds: ['mutation'] })[0].inCopy;
    expect(texts['setup.cfg']).toMatch(/source_paths =\n +fines\n[^]*also_copy =[^]* pytest\.ini\n/);
  });
});

describe('a narrow run', () => {
  const narrowed = (files, file: string, functions = [], changedSince = null) =>
    plan(files, {
      kinds: ['mutation'],
      narrowing: {
        changedSince,
        targets: [{ file, lines: [{ first: 2, last: 2 }], functions }],
      },
    });
  const functions = (...names: string[]) =>
    names.map((name, at) => ({ name, first: 2 * at + 1, last: 2 * at + 2, isWanted: at === 0 }));

  test("leaves out a changed file that Stryker's own list does", async () => {
    const files = { ...script('vitest'), 'stryker.config.json': '{"mutate": ["src/**/*.js", "!src/gen/**"]}' };
    const listFor = async (file: string) => (await strykerOptions(narrowed(files, file, [], 'abc')[0])).mutate;
    expect(await Promise.all(['src/[id].js', 'src/gen/a.js', 'tools/a.js'].map(listFor))).toEqual([
      ['src/[[]id].js:2-2'],
      ['!**'],
      ['!**'],
    ]);
  });
  test('names the method to mutmut', () => {
    const files = { 'pyproject.toml': '', 'src/p/__init__.py': '', 'tests/test_a.py': '' };
    expect(narrowed(files, 'src/p/__init__.py', functions('Cart.add', 'other'))[0].line).toMatch(
      /mutmut run 'p\.xǁCartǁadd__mutmut_\*'$/,
    );
  });

  test("gives PIT the class without its other methods, in its module, and asks for JUnit 5's plug-in", () => {
    const files = {
      'pom.xml': '<module>core</module>',
      'core/pom.xml': '',
      'core/src/main/java/a/B.java': 'package a;',
      'core/src/test/java/BTest.java': 'import org.junit.jupiter.api.Test;',
    };
    const [step] = narrowed(files, 'core/src/main/java/a/B.java', functions('B.fee', 'B.tax', 'B.fee'));
    expect(step.line).toContain("--projects core --also-make '-DtargetClasses=a.B,a.B$*' -DexcludedMethods=tax ");
    expect(step.obstacle).toContain('<artifactId>pitest-junit5-plugin</artifactId>');
  });

  test("runs Gremlins in the file's package, without the files beside it", () => {
    const [step] = narrowed({ 'go.mod': '', 'a/x.go': '', 'a/y.go': '', 'a/x_test.go': '' }, 'a/x.go', [], 'abc');
    expect([step.folder, step.line]).toEqual([
      'a',
      expect.stringContaining("--dry-run --exclude-files '/|^y.go$' --output OUT/"),
    ]);
  });
});

test('the manual has every format', () => {
  const manual = readFileSync(join(import.meta.dirname, '../../../docs/formats.md'), 'utf8');
  expect(formats.map(({ id }) => id).filter((id) => !manual.includes(`\`${id}\``))).toEqual([]);
});
