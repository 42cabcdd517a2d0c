import { describe, expect, test } from 'vitest';
import { readChange } from '../../../server/src/analysis/weakening/change';
import { stableHash } from '../../../server/src/base/hash';
import { lcov } from '../../support/made-reports';
import { afterChange, checkEach, effectsOf, fail } from './source-change';

const hidden = '/* v8 ignore file */\npay();\n';
const oneTest = "it('pays', () => expect(pay()).toBe(1));\n";
const breakAt = (score: number) => `{ "thresholds": { "break": ${score} } }\n`;
const excluding = `exclude = ["gen"]\n${fail}`;

describe('a change is looked for', () => {
  checkEach('found', [
    ['in a component', {}, { 'a.vue': `<script>\n${hidden}</script>\n` }, 'a.vue:2 fails'],
    [
      'in a file of another language that a report names',
      { 'a.c': 'pay();\n', 'coverage/lcov.info': lcov({ 'a.c': [1] }) },
      { 'a.c': 'pay(); // LCOV_EXCL_LINE\n' },
      'a.c:1 fails',
    ],
    [
      "in Stryker's JSON",
      { 'stryker.conf.json': breakAt(80) },
      { 'stryker.conf.json': breakAt(8) },
      'stryker.conf.json:1 fails',
    ],
    ["not in another tool's settings", { 'lint.config.js': breakAt(80) }, { 'lint.config.js': breakAt(8) }],
    ["not in Stryker's other files", { 'stryker.js': breakAt(80) }, { 'stryker.js': breakAt(8) }],
    ['not in a file whose name only ends like our settings', {}, { 'not-unproven.toml': excluding }],
  ]);

  test("in the opened folder and the root's settings, and not in other folders", async () => {
    const before = { 'lib/a.test.ts': oneTest, 'app/b.test.ts': oneTest };
    const after = { 'lib/a.test.ts': null, 'app/b.test.ts': null, 'unproven.toml': excluding };
    expect((await effectsOf(before, after, { opened: 'lib' })).found).toEqual([
      'lib/a.test.ts:null fails',
      'unproven.toml:1 fails',
    ]);
  });

  test('not in source that git ignores, which is no part of any change', async () => {
    const after = { 'api/client.ts': hidden, 'api/client.test.ts': oneTest };
    expect(await effectsOf({}, after, { gitIgnored: Object.keys(after) })).toMatchObject({ found: [], better: [] });
  });

  test.each([
    ['lib/unproven.toml', 'exclude = ["z.ts"]\n', { found: ['lib/unproven.toml:1 fails'] }],
    ['skip-allowlist.toml', '[[skip]]\n', { reviews: [{ file: 'skip-allowlist.toml' }] }],
  ])('in %s though git ignores it, since it still applies', async (file, text, expected) => {
    expect(await effectsOf({}, { [file]: text }, { gitIgnored: [file] })).toMatchObject(expected);
  });

  test('nowhere when git does not know the ref', async () => {
    expect(await effectsOf({}, { 'a.ts': hidden }, { since: 'mian' })).toMatchObject({
      found: [],
      blockers: [expect.stringContaining('git knows no ref named mian')],
    });
  });

  test('in source, but not in settings that have a mistake', async () => {
    const after = { 'unproven.toml': 'exclude_tests = tru\n', 'a.ts': hidden };
    const { findings } = await effectsOf({ 'unproven.toml': 'exclude_tests = true\n' }, after);
    expect(findings.map(({ file }) => file)).toEqual(['a.ts']);
  });
});

test("the base's policy has each package that the base had, once", async () => {
  const project = await afterChange(
    { 'kept/unproven.toml': '', 'edited/unproven.toml': '', 'gone/unproven.toml': '' },
    { 'edited/unproven.toml': fail, 'gone/unproven.toml': null, 'new/unproven.toml': fail },
  );
  const analysis = await project.analysis();
  const { basePolicy } = await readChange(analysis, await analysis.evidence(), await project.changes);
  expect(basePolicy).toMatchObject({ configuredFolders: ['edited', 'gone', 'kept'], problems: [] });
});

describe('a weakening', () => {
  const reason = 'It went when the package joined the core.';
  const inPackage = { 'lib/unproven.toml': 'exclude_tests = true\n' };

  test.each([
    ['at its place', {}, { 'unproven.toml': excluding }, 'at this place'],
    [
      'at the root for JSON',
      { 'stryker.conf.json': breakAt(80) },
      { 'stryker.conf.json': breakAt(8) },
      'in unproven.toml that names stryker.conf.json',
    ],
    [
      'at the root for a deleted file',
      inPackage,
      { 'lib/unproven.toml': null },
      'in unproven.toml that names lib/unproven.toml',
    ],
  ])('asks for a comment %s', async (_, before, after, where) => {
    const { messages } = await effectsOf(before, after);
    expect(messages.map((message) => message.replace(/^This change .*?\. /, ''))).toEqual([
      `Undo it, or give a reason of 15 characters or more in a new comment ${where}.`,
    ]);
  });

  test('with a reason is reviewed at its line', async () => {
    const { findings } = await effectsOf({}, { 'unproven.toml': `# ${reason}\n${excluding}` });
    expect(findings.map(({ review }) => review)).toEqual([
      { source: 'tool', reason, owner: null, runsForReal: null, file: 'unproven.toml', line: 2 },
    ]);
  });

  test('has an id made of its file and what it does, which a twin does not share', async () => {
    const { findings } = await effectsOf({}, { 'a.py': 'a()  # pragma: no cover\nb()  # pragma: no cover\n' });
    const id = stableHash('weakening', 'a.py', 'adds an ignore comment: `pragma: no cover` hides a line from coverage');
    expect(findings.map((finding) => finding.id)).toEqual([id, stableHash(id, '1')]);
  });

  checkEach('found', [
    [
      'is judged by the unchanged settings of a package when those of the root change',
      { 'p/unproven.toml': 'exclude = ["gen"]\n', 'p/a.ts': 'pay();\n' },
      { 'unproven.toml': `${fail}floor = 0\n`, 'p/a.ts': null, 'p/gen/a.ts': 'pay();\n' },
      'p/gen/a.ts:1 fails',
    ],
    [
      'fails by the setting of the package that its file has left',
      { 'unproven.toml': '', 'p/unproven.toml': fail, 'p/a.ts': 'pay();\n' },
      { 'p/a.ts': null, 'a.ts': hidden },
      'a.ts:1 fails',
    ],
  ]);
});
