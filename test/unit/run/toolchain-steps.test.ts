import { expect, test } from 'vitest';
import { toolchains } from '../../../server/src/toolchains/registry';
import { madePackage } from './made-package';

function stepOf(name: string, files: Record<string, string>) {
  return toolchains.find((one) => one.name.startsWith(name)).testStep(madePackage(files), { coverage: false });
}

const withScript = (script: string) => ({
  'package.json': JSON.stringify({ scripts: { test: script } }),
  'test/a.test.js': '',
  'node_modules/typescript/package.json': '{"bin": {"tsc": "bin/tsc"}}',
});

test.for([
  ['tsc -p test && node --test', [['node', 'node_modules/typescript/bin/tsc', '-p', 'test']]],
  ['tsc --noEmit && node --test', []],
] as const)('the script `%s` builds with %j', ([script, builds]) => {
  const { commands } = stepOf('JavaScript', withScript(script));
  expect(commands.slice(0, -1)).toEqual(builds.map((words) => ({ words, prepares: true })));
});

test("Playwright keeps the script's arguments, but opens no window and writes JSON", () => {
  const [{ words, env }] = stepOf(
    'JavaScript',
    withScript('playwright test --ui --reporter dot --project web'),
  ).commands;
  expect(words.slice(words.indexOf('test'))).toEqual(['test', '--project', 'web', '--reporter=line,json']);
  expect(env).toEqual({ PLAYWRIGHT_JSON_OUTPUT_NAME: '/p/pkg/playwright-results.json' });
});

test.for([
  ['poetry.lock', ['poetry', 'run', 'pytest']],
  ['Pipfile.lock', ['pipenv', 'run', 'pytest']],
  ['uv.lock', ['pytest']],
] as const)('with %s and no environment in the project, the tests start with %j', ([lock, start]) => {
  const [{ words }] = stepOf('Python', { [lock]: '', 'test_a.py': '' }).commands;
  expect(words.slice(0, start.length)).toEqual(start);
});

test.for([
  ['JavaScript', { 'package.json': '{"scripts": ', 'a.test.js': "import 'node:test';" }, 'node:test'],
  ['Rust', { 'src/lib.rs': 'pub fn f() {}' }, undefined],
  ['Rust', { 'src/lib.rs': 'pub fn f() {}', 'tests/gate.rs': 'made_by_a_macro!();' }, 'cargo test'],
] as const)('a %s package with %j is tested by %s', ([name, files, tool]) => {
  expect(stepOf(name, files)?.tool).toBe(tool);
});
