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
  expect(toolchains.find(({ name }) => name === 'Rust').hasTests(home, home.files)).toBe(expected);
});
