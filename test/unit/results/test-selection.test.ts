import { expect, test } from 'vitest';
import { selectionIn } from '../../../server/src/results/test-selection';

test.for([
  ...['yarn.lock', 'x/go.mod', 'requirements-dev.txt', 'stryker.conf.js', '.gremlins.yaml'].map((file) => [file, '']),
  ...['.cargo/mutants.toml', 'libs.versions.toml', 'tsconfig.json', 'jsconfig.json'].map((file) => [file, '']),
  ...['cargo.js', 'no-requirements.js', 'mutants.toml.js'].map((file) => [file, '[test]a=1']),
  ...['my-libs.versions.js', 'vitest.tsconfig.js', 'lock/vite.config.js'].map((file) => [file, '[test]a=1']),
  ['my-mutants.toml', 'a=1'],
])('of %s, what can choose tests is "%s"', ([file, expected]) => {
  expect(selectionIn(file, '[test]\na = 1')).toBe(expected);
});

test('of package.json, only the test scripts, the settings of runners and the workspaces choose tests', () => {
  const scripts = { test: 'node', ci: 'npx ava', ava: 'node', build: 'javac' };
  const manifest = { version: '1.0.0', scripts, jest: 1, mocha: 2, ava: 3, workspaces: 4 };
  expect(selectionIn('a/package.json', JSON.stringify(manifest))).toBe(
    '[[["test","node"],["ci","npx ava"],["ava","node"]],1,2,3,4]',
  );
  expect(selectionIn('package.json', '{')).toBe('[[],null,null,null,null]');
});

test.for([
  ['pyproject.toml', '[project]\nname = "a"\n[tool.pytest]\nopts = ["-k", \'a\'];\nb = 1', 'opts=[-ka]b=1'],
  ['Cargo.toml', '[workspace]\na = 1\n[features]\nb = 2\n[workspace.package]\nc = 3', 'a=1b=2'],
  ['Cargo.toml', '[lib]\ntest=false\n  autotests  = false\nx = { test = 1 }\ntester = 1', 'test=falseautotests=false'],
  ['Cargo.toml', 'x = "[test]"\nname = "a"', ''],
  ['setup.cfg', '[metadata]\nname = a', ''],
  ['tox.ini', '[tox]\nname = a', ''],
  ['a.toml.js', '[tox]\nname = a', '[tox]name=a'],
  ['jest.config.js', '// One.\n  # Two.\na: 1, // b\nc: "#"', 'a:1//bc:#'],
  ['pom.xml', '<version>1</version>\n<junit.version>5</junit.version>\n<skip>true</skip>', '<skip>true</skip>'],
  ['build.gradle', 'use "a:1.22.3"\nuse "b>=1"\nuse "c == 2"\nretry 1.5', 'retry1.5'],
])('in %s, versions, comments and other sections choose no tests: %j', ([file, text, expected]) => {
  expect(selectionIn(file, text)).toBe(expected);
});
