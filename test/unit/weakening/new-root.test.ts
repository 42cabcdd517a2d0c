import { join } from 'node:path';
import { expect, test } from 'vitest';
import { changedProject } from '../../support/change';
import { judged } from '../../support/cli';
import { lcov } from '../../support/made-reports';
import { type Files, fail, why } from './settings-support';

const project = { 'apps/shop/a.ts': 'step();\n', 'apps/shop/coverage/lcov.info': lcov({ 'a.ts': [1] }) };
const own = 'apps/shop/unproven.toml';

async function checkedAlone(base: Record<string, string>, change: Files) {
  const result = await judged(join(changedProject({ ...project, ...base }, change), 'apps/shop'), '--changed', 'HEAD');
  return { status: result.status, found: result.of('weakening') };
}

test('a folder that is checked by itself cannot escape the settings above it with a file of its own', async () => {
  expect(await checkedAlone({ 'unproven.toml': fail }, { [own]: '\nexclude_tests = true\n' })).toMatchObject({
    status: 1,
    found: [{ file: 'unproven.toml', line: 2, message: expect.stringContaining('`../../unproven.toml` no longer') }],
  });
});

test.each([
  ['an empty file fails too', { 'unproven.toml': fail }, '', 1, ['open']],
  ['a comment excuses it', { 'unproven.toml': fail }, `${why}\nexclude_tests = true\n`, 0, ['reviewed']],
  ['a comment alone excuses it', { 'unproven.toml': fail }, `${why}\n`, 0, ['reviewed']],
  ['the nearest settings say whether it fails', { 'unproven.toml': fail, 'apps/unproven.toml': '' }, fail, 0, ['open']],
  ['first settings replace none', {}, fail, 0, []],
  ['nor do edited ones', { 'unproven.toml': fail, [own]: '' }, fail, 0, []],
])('%s', async (_, base, text, status, states) => {
  const result = await checkedAlone(base, { [own]: text });
  expect([result.status, result.found.map(({ state }) => state)]).toEqual([status, states]);
});

test('settings that move up from a folder below do not decide for the ones that they replace', async () => {
  const below = 'apps/shop/lib/unproven.toml';
  const result = await checkedAlone({ 'unproven.toml': '', [below]: fail }, { [below]: null, [own]: fail });
  const replaced = result.found.filter(({ message }) => message.includes('makes this folder a root'));
  expect(replaced).toMatchObject([{ fails: false }]);
});
