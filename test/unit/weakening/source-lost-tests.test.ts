import { describe, expect, test } from 'vitest';
import { readChange, tokensIn } from '../../../server/src/analysis/weakening/change';
import { pairTests } from '../../../server/src/analysis/weakening/test-pairs';
import { changedTests, lostTests } from '../../../server/src/analysis/weakening/tests';
import { SourceText } from '../../../server/src/base/source-text';
import { afterChange, checkEach, effectsOf, fail, fileNamed } from './source-change';

const a = fileNamed('a.test.ts');
const it = (name: string) => `it('${name}', () => ${name}());`;
const textOf = (text: string | null) => (text === null ? null : new SourceText(text));

describe('a test whose file is renamed', () => {
  function isLost(formerly: string, file: string, filesWithResults: Set<string> | null = null) {
    const one = { words: [], changed: { file, formerly, today: textOf('') } };
    const pairs = { today: new Map([[one, one]]), deleted: [] };
    return lostTests(pairs, { changed: [], evidence: { filesWithResults } }).length > 0;
  }

  test.each([
    ['is kept under a name that pytest or Go takes', 'test_fee.py fee_test.py fee_test.go', false],
    ['is kept under a name that a JavaScript runner takes', 'a.test.ts a.spec.mjs a.test.tsx', false],
    ['is kept under a name that JUnit takes', 'TestFee.java FeeTest.java FeeTests.kt', false],
    ['is lost behind a prefix', 'old_test_fee.py OldTestFee.java', true],
    ['is lost before a suffix', 'test_fee.py.off fee_test.go.off a.test.ts.off FeeTest.java.off', true],
  ])('%s', (_, names, lost) => {
    for (const name of names.split(' ')) expect(isLost('test_a.py', `tests/${name}`), name).toBe(lost);
  });

  test.each([
    ['is kept when a report has results from the new file', 'test_a.py', 'tests/fee.py', false],
    ['is lost when the reports have only other files', 'test_a.py', 'tests/test_b.py', true],
    ['is not lost when no runner took its old name', 'tests/a.py', 'tests/test_b.py', false],
  ])('%s', (_, formerly, reported, lost) => {
    expect(isLost(formerly, 'tests/fee.py', new Set([reported]))).toBe(lost);
  });
});

describe('a deleted test', () => {
  type Edit = [file: string, before: string | null, today: string | null, formerly?: string];

  /** The test calls `fee`, and its file imports `price-list`. */
  function goesWithItsCode(edits: Edit[], restOfItsFile: string | null = '') {
    const changed = edits.map(([file, before, today, formerly = file]) => ({
      file,
      formerly: before === null ? null : formerly,
      before: textOf(before),
      today: textOf(today),
    }));
    const one = {
      words: tokensIn('a.test.ts', it('fee')),
      text: textOf(`import './price-list';\n${it('fee')}`),
      changed: { today: textOf(restOfItsFile) },
    };
    return lostTests({ today: new Map(), deleted: [one] }, { changed, evidence: {} }).length === 0;
  }

  test.each([
    'function fee<T>(total: T) {}',
    'function* fee<T>(total: T) {}',
    'export const fee = 1;',
    'def  fee(total):',
    'func fee[T any](total T) {}',
    'func (s *Shop) fee(round func()) {}',
    'int fee(int total) throws Late {}',
  ])('goes with `%s`', (code) => {
    expect(goesWithItsCode([['shop.ts', code, '']])).toBe(true);
  });

  const fee = 'class fee {}';
  const deleted: Edit = ['shop.ts', fee, null];
  test.each<[string, boolean, ...Edit[]]>([
    ['goes with the file of its code', true, deleted],
    ['goes with code that another test still names', true, deleted, ['b.test.ts', '', it('fee')]],
    ['goes with code that a comment elsewhere names', true, deleted, ['cart.ts', '', '// No fee.']],
    ['is lost when its code moves', false, deleted, ['cart.ts', null, fee]],
    ['is lost when its code gets a longer name', false, ['shop.ts', fee, 'class feeRule {}']],
    ['is lost when only a call goes', false, ['shop.ts', 'fee(1); if (late) {}', '']],
    ['is lost when only a helper of the tests goes', false, ['test/help.ts', fee, null]],
    ['is lost when that helper goes as its file joins the product', false, ['help.ts', fee, '', 'test/help.ts']],
    ['is lost when only a module that its file imports goes', false, ['price-list.ts', '', null]],
  ])('%s', (_, goes, ...edits) => {
    expect(goesWithItsCode(edits)).toBe(goes);
  });

  test.each([
    ['goes with a module that the file imports', 'price-list.ts', null, true],
    ['is lost when that module is only edited', 'price-list.ts', '', false],
    ['is lost when another module goes', 'price.ts', null, false],
  ])('in a deleted file %s', (_, module, today, goes) => {
    expect(goesWithItsCode([[module, 'run();', today]], null)).toBe(goes);
  });

  checkEach('worse', [
    [
      'is counted in the summary when its code has gone',
      { ...a(it('fee'), it('tax'), it('tip')), 'shop.ts': 'function fee() {}\nfunction tax() {}\n' },
      { ...a(), 'shop.ts': '' },
      'deletes 2 tests of code that has gone',
    ],
  ]);
});

describe('the reason for a lost test', () => {
  const reason = 'The contract tests check it now.';
  const why = `// ${reason}`;
  const [one, two, lost, three, four] = ['one', 'two', 'lost', 'three', 'four'].map(it);
  const before = a(one, two, lost, three, four);

  test.each([
    ['stands in its place', [one, two, why, three, four], reason],
    ['stands two lines above', [one, why, two, three, four], reason],
    ['stands on the line below', [one, two, three, why, four], reason],
    ['may be indented, and start without a space', [one, two, `  //${reason}`, three, four], reason],
    ['may take two lines', [one, two, '// Checked', '// by e2e.', three, four], 'Checked by e2e.'],
    ['is not further above', [why, one, two, three, four], undefined],
    ['is not further below', [one, two, three, four, why], undefined],
    ['is not beside other code', [one, two, `${three} ${why}`, four], undefined],
    ['is not a short comment', [one, two, '// Gone.', three, four], undefined],
    ['is not the test, commented out', [one, two, `// ${lost} `, three, four], undefined],
  ])('%s', async (_, lines, found) => {
    expect((await effectsOf(before, a(...lines))).findings.map(({ review }) => review?.reason)).toEqual([found]);
  });

  const asks = (where: string) =>
    `The code that it tests is still there. Restore the test, show with \`unproven prove\` that no kill is lost, or give a reason of 15 characters or more in a new comment ${where}.`;
  const hidden = { 'a.test.ts': null, 'test/a.ts': `${lost}\n` };
  const renames = 'This change renames a.test.ts to test/a.ts, a name that no runner takes, with 1 test: "lost".';
  checkEach('messages', [
    ['is asked for at its place', a(lost), a(), `This change deletes the test "lost". ${asks('at this place')}`],
    [
      'is asked for at the root after a rename',
      a(lost),
      hidden,
      `${renames} ${asks('in unproven.toml that names a.test.ts')}`,
    ],
    [
      'is asked for at its place in a renamed file that still runs',
      before,
      { 'a.test.ts': null, 'b.test.ts': `${[one, two, three, four].join('\n')}\n` },
      `This change deletes the test "lost". ${asks('at this place')}`,
    ],
    ['names the file as it was', a(lost), { ...hidden, 'unproven.toml': `${fail}# a.test.ts: ${reason}\n` }, renames],
  ]);

  const proof = '`unproven prove` found that no kill was lost.';
  const proved = { provedSince: ['base'] };
  const survivor = (outcome: string) => ({ state: 'open', mutant: { atBase: { commit: 'base', outcome } } });
  test.each([
    ['is a proof that leaves only old survivors', proved, survivor('missed'), proof],
    ['is a proof that leaves a new skip', proved, { state: 'open', newSinceBaseline: true }, proof],
    [
      'is a proof that leaves a reviewed survivor',
      proved,
      { state: 'reviewed', mutant: {}, newSinceBaseline: true },
      proof,
    ],
    ['is not a proof that finds a kill lost', proved, survivor('killed'), null],
    ['is not a proof since another commit', { provedSince: ['older'] }, survivor('missed'), null],
    ['is missing where no run is recorded', undefined, survivor('missed'), null],
  ])('%s', async (_, runs, finding, found) => {
    const project = await afterChange(a(lost), a());
    const analysis = await project.analysis();
    const change = await readChange(analysis, await analysis.evidence(), await project.changes);
    const evidence = { runs, files: [{ findings: [] }, { findings: [survivor('missed'), finding] }] };
    const { weakenings } = changedTests(await pairTests(change), { ...change, evidence }, 'base');
    expect(weakenings).toMatchObject([{ reason: found }]);
  });
});
