import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, type TestContext } from 'vitest';
import { toolCache } from '../../scripts/lib/dependencies.mjs';
import { commitAll, edit, git } from '../support/cli';
import { needComponent } from '../support/components';
import { scratch, write } from '../support/scratch';
import { environment, folderOnPath } from './real-runs';

const repository = join(import.meta.dirname, '../..');

function unproven(folder: string, ...args: string[]) {
  const options = { cwd: folder, encoding: 'utf8', env: environment() } as const;
  return spawnSync(process.execPath, [join(repository, 'dist/cli.js'), ...args], options);
}

function run(folder: string, ...args: string[]) {
  const { status, stdout, stderr } = unproven(folder, 'run', ...args);
  expect(status, stdout + stderr).toBe(0);
}

/** The places of the open findings of some kinds. Every report must be whole, placed and current. */
function places(folder: string, ...kinds: string[]) {
  const { findings, artifacts } = JSON.parse(unproven(folder, 'check', '--format', 'json').stdout);
  // The trials' own report is only for an export, since the store has the same results.
  const tools = artifacts.filter(({ format }) => format !== 'unproven-results');
  expect(tools.filter(({ status, unmatched }) => status !== 'ok' || unmatched.length > 0)).toEqual([]);
  expect(findings.filter(({ file, outdated }) => file === null || outdated)).toEqual([]);
  return [
    ...new Set(
      findings
        .filter(({ kind }) => kinds.includes(kind))
        .map(({ file, line }) => `${file.replace(/.*\//, '')}:${line}`),
    ),
  ];
}

function committed(context: TestContext, programs: string[], fill: (folder: string) => void) {
  for (const program of programs)
    needComponent(context, program, folderOnPath(program) !== undefined, 'npm run test:tools installs it');
  const folder = scratch({ '.gitignore': 'node_modules\n' });
  fill(folder);
  commitAll(folder);
  return folder;
}

const gradleBuild = {
  'settings.gradle': "rootProject.name = 'tolls'\n",
  'build.gradle': `plugins { id 'java'; id 'info.solidsoft.pitest' version '1.19.0' }
repositories { mavenCentral() }
dependencies {
  testImplementation 'org.junit.jupiter:junit-jupiter:5.13.4'
  testRuntimeOnly 'org.junit.platform:junit-platform-launcher'
}
test { useJUnitPlatform() }
pitest { junit5PluginVersion = '1.2.3' }
`,
};

const toll = 'src/main/java/com/example/tolls/Toll.java';

/** `change` rewrites one line and keeps what it does. `mutated` are the lines where mutants then go unnoticed. */
const cases = [
  {
    name: 'vitest and Stryker',
    project: 'js-parcel',
    programs: [],
    change: ['src/postage.js', 'grams > 500', '500 < grams'],
    uncovered: 'postage.js:8',
    mutated: ['postage.js:4'],
  },
  {
    name: 'pytest and mutmut',
    project: 'py-fines',
    programs: ['coverage', 'mutmut'],
    change: ['src/fines/late.py', 'age < 12', '12 > age'],
    uncovered: 'late.py:30',
    mutated: ['late.py:18'],
  },
  {
    name: 'Go and Gremlins',
    project: 'go-stock',
    programs: ['go', 'gremlins'],
    change: ['shelf/shelf.go', 'held >= minimum', 'minimum <= held'],
    uncovered: 'shelf.go:27',
    mutated: ['shelf.go:6'],
  },
  {
    name: 'Cargo and cargo-mutants',
    project: 'rust-tariff',
    programs: ['cargo-llvm-cov', 'cargo-mutants'],
    change: ['src/zone.rs', 'if weekend', 'if weekend == true'],
    uncovered: 'zone.rs:6',
    // The mutant that replaces the function's whole body touches the line too.
    mutated: ['zone.rs:2', 'zone.rs:4'],
  },
  {
    name: 'Maven and PIT',
    project: 'java-tolls',
    programs: ['mvn'],
    change: [toll, 'axles > 2', '2 < axles'],
    uncovered: 'Toll.java:8',
    mutated: ['Toll.java:5', 'Toll.java:8'],
  },
  {
    name: 'Gradle and PIT',
    project: 'java-tolls',
    programs: ['gradle'],
    change: [toll, 'axles > 2', '2 < axles'],
    uncovered: 'Toll.java:8',
    mutated: ['Toll.java:5', 'Toll.java:8'],
  },
];

test.for(cases)('$name: from no reports to marks, and then the changed line is mutated', (one, context) => {
  const folder = committed(context, one.programs, (copy) => {
    cpSync(join(import.meta.dirname, 'projects', one.project), copy, { recursive: true });
    if (existsSync(join(copy, 'package.json')))
      symlinkSync(join(repository, 'node_modules'), join(copy, 'node_modules'), 'junction');
    if (!one.programs.includes('gradle')) return;
    rmSync(join(copy, 'pom.xml'));
    write(copy, gradleBuild);
  });
  const [file, before, after] = one.change;
  edit(folder, file, (text) => text.replace(before, after));
  run(folder);
  expect(places(folder, 'uncovered')).toContain(one.uncovered);
  run(folder, 'mutation', '--changed', 'HEAD');
  expect(places(folder, 'survivor', 'uncovered-mutant')).toEqual(one.mutated);
  expect(git(folder, ['diff', '--name-only'])).toBe(`${file}\n`);
});

test('a narrow run leaves the whole report as it is, and a whole run replaces the narrow one', (context) => {
  const folder = committed(context, ['mutmut'], (copy) =>
    cpSync(join(import.meta.dirname, 'projects/py-fines'), copy, { recursive: true }),
  );
  const reports = () =>
    JSON.parse(unproven(folder, 'check', '--format', 'json').stdout).artifacts.filter(
      ({ format }) => format === 'mutmut',
    ).length;
  run(folder, 'mutation');
  const [survivors, count] = [places(folder, 'survivor'), reports()];
  run(folder, '--path', 'src/fines/late.py:8');
  expect([places(folder, 'survivor'), reports()]).toEqual([survivors, count + 1]);
  run(folder, 'mutation');
  expect(reports()).toBe(count);
  expect(git(folder, ['status', '--short'])).toBe('');
});

const source = 'exports.fee = (total) => {\n  if (total > 50) {\n    return 0;\n  }\n  return 5;\n};\n';
const tests = (test: string, opening = '') => `${opening}
const { fee } = require('../src/fee.js');
${test}('is free', (t) => ${opening.includes('ava') ? 't.is' : "require('node:assert').equal"}(fee(60), 0));
${test}.skip('costs 5', () => {});
`;

test.for([
  ['jest', tests('test').replace('(t) =>', '() =>')],
  ['c8 mocha', tests('it').replace('(t) =>', '() =>')],
  ['mocha', tests('it').replace('(t) =>', '() =>')],
  ['ava', tests('test', "const test = require('ava');")],
  ['node --test', tests('test', "const test = require('node:test');")],
])('%s: from no reports to marks', ([script, text], context) => {
  const folder = committed(context, ['c8'], (copy) => {
    write(copy, {
      'package.json': JSON.stringify({ scripts: { test: script } }),
      'src/fee.js': source,
      // A configuration that takes its files from the command line must not be given ours.
      '.mocharc.cjs': "exports.spec = require('node:util').parseArgs({ strict: false }).positionals;",
      'test/fee.test.js': text,
    });
    symlinkSync(join(toolCache, 'test-runners/node_modules'), join(copy, 'node_modules'), 'junction');
  });
  run(folder);
  expect(places(folder, 'uncovered', 'skip')).toEqual(['fee.js:5', 'fee.test.js:4']);
});

test.for(['--cov=.', '--cov'])("pytest-cov's threshold with %s counts none of our files", (flag, context) => {
  const folder = committed(context, ['coverage'], (copy) =>
    write(copy, {
      'pytest.ini': `[pytest]\naddopts = ${flag} --cov-fail-under=100\n`,
      'test_a.py': 'def test_a():\n    assert True\n',
    }),
  );
  expect(unproven(folder, 'run')).toMatchObject({ status: 0, stdout: expect.stringContaining('100% (2/2') });
});

test.for([
  ['jest', {}, 0],
  ['jest', { collectCoverage: true }, 1],
  ['jest --coverage', {}, 1],
] as const)(
  '`%s` with %j ends with %i under a threshold that it misses, as by itself',
  ([script, more, status], context) => {
    const jest = { coverageThreshold: { global: { lines: 100 } }, ...more };
    const folder = committed(context, ['c8'], (copy) => {
      write(copy, {
        'package.json': JSON.stringify({ scripts: { test: script }, jest }),
        'src/fee.js': source,
        'test/fee.test.js': tests('test').replace('(t) =>', '() =>'),
      });
      symlinkSync(join(toolCache, 'test-runners/node_modules'), join(copy, 'node_modules'), 'junction');
    });
    const { status: ended, stdout } = unproven(folder, 'run');
    expect([ended, stdout]).toEqual([status, expect.stringMatching(status ? /threshold was missed/ : /Coverage is/)]);
  },
);
