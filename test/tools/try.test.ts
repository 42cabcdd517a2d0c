import { appendFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, type TestContext } from 'vitest';
import { findProgram } from '../../server/src/workspace/process/processes';
import { commitAll, edit } from '../support/cli';
import { needComponent } from '../support/components';
import { scratch, write } from '../support/scratch';
import { contents, run, unproven } from './suppress-support';
import { cargo, go, lendVitest, pytest, vitest } from './try-projects';

function projectOf(context: TestContext, program: string, files: Record<string, string>) {
  needComponent(context, program, findProgram(program, []) !== null, 'npm run test:tools installs it');
  const folder = scratch(files);
  if ('package.json' in files) lendVitest(folder);
  return folder;
}

/** No trial may change a byte of the project. */
function checkTry(folder: string, args: string[], status: number, ...words: (string | RegExp)[]) {
  const before = contents(folder);
  const result = unproven(folder, 'try', ...args);
  expect(result.status, result.output).toBe(status);
  for (const word of words) expect(result.output).toMatch(word);
  expect(contents(folder)).toEqual(before);
}

describe.for(Object.entries({ go, pytest, vitest, cargo }))('%s', ([, project]) => {
  const { program, files, source, testFile } = project;
  const fault = (code: string) => [source, '--replace', 'total > 50', '--with', code];

  test('a fault is noticed, is not, or gets no verdict', (context) => {
    const folder = projectOf(context, program, files);
    // The first two have the size of the original, and follow within a second, which stale build output would hide.
    checkTry(folder, fault('total < 50'), 0, 'Noticed: 1 test fails', `  ${project.noticedBy}\n`);
    checkTry(folder, fault('total > 51'), 1, 'Not noticed');
    checkTry(folder, fault(project.unbuildable), 2, /No verdict.*(build or parse|not parse|do not load)/);
    checkTry(folder, [project.unused, '--replace', '7', '--with', '8'], 2, 'cannot be shown to load');
    edit(folder, testFile, (text) => text.replace('90', '10'));
    checkTry(folder, fault('total > 51'), 2, 'fail without any fault', project.noticedBy);
  });

  test('a first fault that is not noticed comes with proof that the file is loaded', (context) => {
    checkTry(projectOf(context, program, files), fault('total >= 50'), 1, `They do load ${source}`);
  });

  test('new tests are red, green or unable to load on the old code', (context) => {
    const folder = projectOf(context, program, files);
    commitAll(folder);
    const revert = ['--revert', 'main'];
    checkTry(folder, revert, 2, 'No test was added or changed');
    edit(folder, source, (text) => text.replace('total > 50', 'total >= 50'));
    edit(folder, testFile, (text) => text.replace('90', '91'));
    checkTry(folder, revert, 1, /large: passes anyway/i);
    appendFileSync(join(folder, testFile), project.newTests);
    write(folder, project.newFeature);
    checkTry(
      folder,
      revert,
      0,
      /limit: fails on the old code/i,
      /small: passes anyway/i,
      /rate: cannot load.*weaker/i,
      '1 of 4 new',
    );
  });
});

test.for([
  ['a path file', 'src/fee', ''],
  ['a finder', 'lib', '[tool.setuptools]\npackages = ["fee"]\npackage-dir = { fee = "lib" }\n'],
])('an editable install through %s loads the copy', ([, home, settings], context) => {
  const folder = projectOf(context, 'python3', {
    'pyproject.toml': `${pytest.files['pyproject.toml']}${settings}`,
    [`${home}/__init__.py`]: pytest.files[pytest.source],
    'tests/test_fee.py': pytest.files[pytest.testFile],
  });
  const environment = scratch();
  run(folder, 'python3', ['-m', 'venv', environment]);
  const python = join(environment, process.platform === 'win32' ? 'Scripts/python' : 'bin/python');
  expect(run(folder, python, ['-m', 'pip', 'install', '-q', '-e', '.', 'pytest==9.2.0']).status).toBe(0);
  const fault = (code: string) => [
    `${home}/__init__.py`,
    '--replace',
    '> 50',
    '--with',
    code,
    '--',
    python,
    '-m',
    'pytest',
  ];
  checkTry(folder, fault('< 50'), 0, 'exit status is known');
  checkTry(folder, fault('> 51'), 1, 'They do load');
});

test("a linked workspace package is the copy's, and its dependents' tests count", (context) => {
  const manifest = (name: string, more = {}) => JSON.stringify({ name, type: 'module', ...more });
  const scripts = { test: 'vitest run' };
  const folder = projectOf(context, 'node', {
    'package.json': manifest('shop', { workspaces: ['packages/*'] }),
    'packages/fee/package.json': manifest('fee', { main: 'fee.js', scripts }),
    'packages/fee/fee.js': vitest.files[vitest.source],
    'packages/fee/fee.test.js': "import { test } from 'vitest';\nimport './fee.js';\ntest('loads', () => {});\n",
    'packages/cart/package.json': manifest('cart', { scripts, dependencies: { fee: '*' } }),
    'packages/cart/cart.test.js': vitest.files[vitest.testFile].replace('../src/fee.js', 'fee'),
  });
  symlinkSync(join(folder, 'packages/fee'), join(folder, 'node_modules/fee'), 'junction');
  checkTry(folder, ['packages/fee/fee.js', '--replace', '> 50', '--with', '< 50'], 0, 'cart.test.js > large');
});

test("a faulty build never reaches the user's own target folder", (context) => {
  const folder = projectOf(context, 'cargo', cargo.files);
  const target = scratch();
  write(folder, { '.cargo/config.toml': `[build]\ntarget-dir = ${JSON.stringify(target)}\n` });
  expect(run(folder, 'cargo', ['test']).status).toBe(0);
  const built = contents(target);
  checkTry(folder, [cargo.source, '--replace', '> 50', '--with', '< 50'], 0, 'Noticed');
  expect(contents(target)).toEqual(built);
});
