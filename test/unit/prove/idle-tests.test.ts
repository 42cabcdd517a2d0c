import { expect, test } from 'vitest';
import { coverageOfTest, testsOfFunction, tracedTests } from '../../../server/src/service/reaching-tests';
import { commitAll, edit, judged, unproven } from '../../support/cli';
import { openLive } from '../../support/live';
import { useRealTools } from '../../support/real-tools';
import { scratch, write } from '../../support/scratch';
import { proved } from '../../support/story';
import { go, node, python } from './tellers';

const [big, small] = [
  ['big', 'n', 'n > 9'],
  ['small', 'n', 'n < 2'],
] as [string, string, string][];
const cases = { big: [[9], [10]], small: [[2], [1]] } as Parameters<typeof node.tests>[0];

function withChange(teller: typeof node, more: string) {
  const settings = { 'unproven.toml': '[mutation]\ntool = "unproven"\n' };
  const folder = scratch({
    ...settings,
    ...teller.files,
    ...teller.source([big]),
    ...teller.tests({ big: cases.big }),
  });
  commitAll(folder, 10);
  const [[file, text]] = Object.entries(teller.tests(cases));
  write(folder, { ...teller.source([big, small]), [file]: text + more });
  return { folder, file };
}

test('a new test that runs the change and fails on none of its mutants is idle until it is edited', async () => {
  const { folder, file } = withChange(
    node,
    `test('gives something', () => equal(shop.small(1) !== null, true));
test('agrees', () => equal(shop.small(0), true));
test('is about other code', () => equal(shop.big(20), true));
test('does not throw', () => equal(shop.small(1) !== null, true));\n`,
  );
  const { status, stdout } = await unproven(folder, 'prove');
  expect([status, stdout.match(/^test\/.*/gm)]).toEqual([
    0,
    [expect.stringContaining('"gives something" runs changed code in `small`, and passes with each of its 3 mutants.')],
  ]);
  expect((await judged(folder, '--changed', 'main')).of('idle-test')).toHaveLength(1);
  edit(folder, file, (text) => text.replace('shop.small(1) !== null', 'shop.small(1)'));
  expect((await judged(folder)).of('idle-test')).toEqual([]);
});

test('a warm runner finds such a test too, and a function on one line that nothing calls', async (context) => {
  useRealTools(context, 'pytest');
  const { folder } = withChange(python, '\n\ndef test_vague():\n    assert shop.small(1) != 7\n');
  expect((await unproven(folder, 'prove')).stdout).toContain('"test_vague" runs changed code in `small`');
  edit(folder, 'shop/__init__.py', (text) => `${text}def unused(n): return n + 1\n`);
  await unproven(folder, 'run');
  expect((await judged(folder)).places('uncovered')).toEqual(['shop/__init__.py:9']);
});

test('the tests of a function come with their kills, in hovers, in explain and as coverage by test', async (context) => {
  useRealTools(context, 'go');
  const weak = { ...cases, small: [[5], [1]] } as typeof cases;
  const { folder } = withChange(go, '');
  write(folder, go.tests(weak));
  expect((await proved(folder)).status).toBe(1);
  const [[source, text]] = Object.entries(go.source([big, small]));
  const line = text.split('\n').findIndex((one) => one.includes('n < 2')) + 1;
  const { live, hover } = await openLive(folder);
  const analysed = await live.analysed();
  expect(await testsOfFunction(analysed, source, line)).toMatchObject({
    mutants: 3,
    tests: [{ name: expect.stringMatching(/small/i), kills: 2, line: expect.any(Number) }],
  });
  expect(await testsOfFunction(analysed, source, 1)).toHaveProperty('refused');
  expect(await hover(source, '< 2')).toMatch(/is run by: \[Test(?:\\_)?small\]/i);
  expect((await unproven(folder, 'explain')).stdout).toMatch(/Tests that run this code today:\n +Test_?small/i);
  const { id } = (await tracedTests(analysed)).find(({ name }) => /small/i.test(name));
  expect(await coverageOfTest(analysed, source, id)).toMatchObject({
    functions: [{ ran: false }, { ran: true }],
    lines: expect.arrayContaining([line]),
  });
});
