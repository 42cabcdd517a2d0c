import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { formats } from '../../../server/src/formats/registry';
import { invocationLine } from '../../../server/src/present/steps';
import { planSteps } from '../../../server/src/tools/plan-run';
import { memoryFiles } from '../../support/memory-files';

/** Plans a run on a machine that has every program but those in `without`. */
function plan(
  files: Record<string, string>,
  { kinds = ['tests', 'coverage'], without = [], scope = '', ...wishes } = {},
) {
  const inside = (path: string) => path.replace(/^\/p\//, '');
  const machine = {
    root: '/p',
    exists: (path) => Object.keys(files).some((file) => `${file}/`.startsWith(`${inside(path)}/`)),
    readText: (path) => files[inside(path)] ?? null,
    findProgram: (name) => (without.includes(name) ? null : `/bin/${name}`),
    variable: () => undefined,
  };
  const own = Object.fromEntries(
    Object.entries(files).filter(([file]) => !/node_modules|\.venv|^mutants\//.test(file)),
  );
  return planSteps({ files: memoryFiles(own), machine, scope }, { kinds, own: [], ...wishes }).map((step) => ({
    ...step,
    line: step.commands.map(invocationLine).join(' ; '),
  }));
}

const installed = (...names: string[]) =>
  Object.fromEntries(
    names.map((name) => [`node_modules/${name}/package.json`, '{"version": "4.1.0", "bin": "cli.js"}']),
  );
const script = (test: string, more = {}) => ({
  'package.json': JSON.stringify({ scripts: { test, ...more } }),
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
    'jvm/pom.xml': '<modules>',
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
      'api: jest',
      'cli: node:test',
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

  test('a root that starts vitest itself takes in the packages that use it too', () => {
    const root = { ...mixed, 'package.json': '{"scripts": {"test": "vitest"}}' };
    expect(plan(root, { kinds: ['tests'] }).flatMap(({ tool, folder }) => (tool === 'vitest' ? [folder] : []))).toEqual(
      [''],
    );
  });

  test("a project's own command replaces ours for its kind and folder, and runs once for two kinds", () => {
    const own = ['tests', 'coverage'].map((kind) => ({ folder: 'svc', kind, words: ['make', 'check'] }));
    const steps = plan(mixed, { own }).filter(({ folder }) => folder === 'svc');
    expect(steps.map(({ line, kinds }) => [line, kinds])).toEqual([['make check', ['tests', 'coverage']]]);
  });
});

describe('JavaScript', () => {
  test("the test script's variables, arguments and build are kept, and its linter, watcher and reporter are not", () => {
    const files = script('npm run lint && npm run unit -- --timeout 9', {
      pretest: 'npm run build',
      lint: 'eslint .',
      build: 'rollup -c',
      unit: 'cross-env TZ=UTC nyc mocha --watch -R dot --require "./set up.js" test/*.js',
    });
    expect(plan({ ...files, ...installed('mocha') }, { kinds: ['tests'] })[0].line).toBe(
      "npm run build ; TZ=UTC node node_modules/mocha/cli.js --require './set up.js' 'test/*.js' --timeout 9 --reporter=xunit --reporter-option=output=junit.xml",
    );
  });

  test("node:test gets its loader, and the files of the script's glob", () => {
    expect(plan(script('node --import tsx --test test/*.js'))[0].line).toMatch(
      /^node --test --experimental-test-coverage .* --import tsx test\/a\.js$/,
    );
  });

  test("a missing coverage provider is named with the project's manager and vitest's version, and the tests still run", () => {
    const steps = plan({ ...script('vitest'), ...installed('vitest'), 'pnpm-lock.yaml': '' });
    expect(steps.map(({ kinds, obstacle }) => [kinds, obstacle])).toEqual([
      [['tests'], undefined],
      [['coverage'], '@vitest/coverage-v8 is not installed. Run: pnpm add --save-dev @vitest/coverage-v8@4.1.0'],
    ]);
  });

  test('Stryker starts a runner that it has no plug-in for, and not the linter before it', () => {
    const [step] = plan({ ...script('xo && ava'), ...installed('ava') }, { kinds: ['mutation'] });
    expect(Object.values(step.inputs)[0]).toContain('"command":"node node_modules/ava/cli.js --tap"');
  });

  test('Stryker is never fetched, and is given the runner when it has no configuration', () => {
    const [step] = plan({ ...script('jest'), ...installed('jest') }, { kinds: ['mutation'] });
    expect(step.obstacle).toContain('npm install --save-dev @stryker-mutator/core @stryker-mutator/jest-runner');
    expect(Object.values(step.inputs)[0]).toContain('"testRunner":"jest"');
  });
});

describe('Python', () => {
  const files = { 'pyproject.toml': '', 'fines/late.py': '', 'docs/conf.py': '', 'tests/test_a.py': '' };

  test("it uses the virtual environment, measures product code, and leaves out mutmut's copy of the tests", () => {
    const venv = {
      '.venv/pyvenv.cfg': '',
      '.venv/bin/pytest': '',
      '.venv/bin/coverage': '',
      'mutants/tests/test_a.py': '',
    };
    expect(plan({ ...files, ...venv })[0].line).toMatch(
      /^\.venv\/bin\/coverage run --branch --source=fines -m pytest --junitxml=junit.xml --ignore=mutants /,
    );
  });

  test("coverage.py's own list of sources stands, unless it lacks the product code", () => {
    const lineWith = (list) => plan({ ...files, 'pyproject.toml': `[tool.coverage.run]\nsource = ${list}\n` })[0].line;
    expect(lineWith('["fines", "tests"]')).not.toContain('--source');
    expect(lineWith('["other", "tests"]')).toContain('--source=fines ');
  });

  test('a tool that the environment lacks is missing, whatever is on the PATH', () => {
    const venv = { '.venv/pyvenv.cfg': '', '.venv/bin/pytest': '', 'uv.lock': '' };
    expect(plan({ ...files, ...venv })[1].obstacle).toBe(
      'coverage is not installed in .venv. Run: uv add --dev coverage',
    );
  });

  test('mutmut gets settings to paste where it cannot guess the source', () => {
    expect(plan(files, { kinds: ['mutation'] })[0].obstacle).toContain('[tool.mutmut]\nsource_paths = ["fines"]');
  });
});

describe('a narrow run', () => {
  const narrowed = (files, file: string, functions = [], changedSince = null) =>
    plan(files, {
      kinds: ['mutation'],
      narrowing: {
        into: 'n',
        changedSince,
        targets: [{ file, lines: [{ first: 2, last: 2 }], isInBase: true, functions }],
      },
    });
  const functions = (...names: string[]) =>
    names.map((name, at) => ({ name, first: 2 * at + 1, last: 2 * at + 2, isWanted: at === 0 }));

  test("leaves out a changed file that Stryker's own list does", () => {
    const files = { ...script('vitest'), 'stryker.config.json': '{"mutate": ["src/**/*.js", "!src/gen/**"]}' };
    expect(narrowed(files, 'src/[id].js', [], 'abc')[0].line).toMatch(/--mutate 'src\/\[\[\]id\]\.js:2-2'$/);
    expect(narrowed(files, 'src/gen/a.js', [], 'abc')).toEqual([]);
    expect(narrowed(files, 'tools/a.js', [], 'abc')).toEqual([]);
  });

  test('names the method to mutmut', () => {
    const files = { 'pyproject.toml': '', 'src/p/__init__.py': '', 'tests/test_a.py': '' };
    expect(narrowed(files, 'src/p/__init__.py', functions('Cart.add', 'other'))[0].line).toMatch(
      /mutmut run 'p\.xǁCartǁadd__mutmut_\*'$/,
    );
  });

  test("gives PIT the class without its other methods, in its module, and asks for JUnit 5's plug-in", () => {
    const files = {
      'pom.xml': '<modules>',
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
      expect.stringContaining("--exclude-files '/|^y.go$' --diff abc --output /p/reports/unproven/"),
    ]);
  });
});

test('the manual has every format', () => {
  const manual = readFileSync(join(import.meta.dirname, '../../../docs/formats.md'), 'utf8');
  expect(formats.map(({ id }) => id).filter((id) => !manual.includes(`\`${id}\``))).toEqual([]);
});
