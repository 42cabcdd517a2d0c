import { expect, test } from 'vitest';
import { toolchains } from '../../../server/src/toolchains/registry';
import { madePackage } from './made-package';

function stepOf(name: string, files: Record<string, string>) {
  return toolchains
    .find((one) => one.name.startsWith(name))
    .testStep(madePackage(files), { coverage: false, into: '/out' });
}

test.for([
  ['poetry.lock', ['poetry', 'run', 'python']],
  ['Pipfile.lock', ['pipenv', 'run', 'python']],
  ['uv.lock', ['pytest']],
] as const)('with %s and no environment in the project, the tests start with %j', ([lock, start]) => {
  const [{ words }] = stepOf('Python', { [lock]: '', 'test_a.py': '' }).commands;
  expect(words.slice(0, start.length)).toEqual(start);
});

test('a JavaScript package whose manifest is broken still runs its node:test files', () => {
  expect(stepOf('JavaScript', { 'package.json': '{"scripts": ', 'a.test.js': "import 'node:test';" }).tool).toBe(
    'node:test',
  );
});

test.for([
  [{ 'src/lib.rs': 'pub fn f() {}' }, false],
  [{ 'src/lib.rs': 'pub fn f() {}', 'tests/gate.rs': 'made_by_a_macro!();' }, true],
] as const)('whether a crate with %j has tests', ([files, expected]) => {
  const home = madePackage(files);
  expect(toolchains.find(({ name }) => name === 'Rust').hasTests(home)).toBe(expected);
});

test.for([
  [
    { 'pyproject.toml': '[project]\noptional-dependencies = { docs = [], "test" = ["pytest"] }\n' },
    "--editable '.[test]' coverage",
  ],
  [{ 'pyproject.toml': '# [project]\n[dependency-groups]\ndev = []\ntests = []\n' }, 'install --group tests coverage'],
  [{ 'setup.py': '', 'requirements-dev.txt': '' }, '--editable . --requirement requirements-dev.txt coverage'],
  [{ 'pyproject.toml': '[project', 'uv.lock': '' }, 'pipx run uv pip install coverage'],
] as const)('in CI, Python with %j installs %s', ([files, words]) => {
  const python = toolchains.find(({ name }) => name === 'Python');
  const last = python.inCi(madePackage({ ...files, 'test_a.py': '' }), ['mutmut']).commands.at(-1);
  expect([last.includes(words), last.endsWith(' mutmut')], last).toEqual([true, true]);
});
