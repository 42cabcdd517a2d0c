import { describe, expect, test } from 'vitest';
import { changesIn, factsOf, projectFiles, summaryOf, verdictOf } from './reading';

const project = projectFiles('rust-tariff');
const [outcomesPath, listPath] = ['mutants.out/outcomes.json', 'mutants.out/mutants.json'];
const source = project['src/lib.rs'];

/** The recorded run, with its two files changed by hand. A change that returns null removes the file. */
function changed(changeOutcomes: (report) => unknown, changeList = (list): unknown => list, keepDiffs = true) {
  const edited = {
    [outcomesPath]: changeOutcomes(JSON.parse(project[outcomesPath])),
    [listPath]: changeList(JSON.parse(project[listPath])),
  };
  const kept = Object.entries(edited).filter(([, value]) => value !== null);
  const files = {
    ...Object.fromEntries(Object.entries(project).filter(([file]) => keepDiffs && file.endsWith('.diff'))),
    ...Object.fromEntries(kept.map(([file, value]) => [file, JSON.stringify(value)])),
  };
  const path = outcomesPath in files ? outcomesPath : listPath;
  return [path, files[path], files] as const;
}
const same = (value: unknown) => value;
const libOf = async (...run: ReturnType<typeof changed>) =>
  (await factsOf(...run)).files.find((file) => file.path === 'src/lib.rs');

test('columns count code points, and a mutant has its name and description', async () => {
  const file = await libOf(...changed(same));
  expect(changesIn(file, source)).toEqual(
    expect.arrayContaining(['26: || → &&', '26: < → <=', '32: ! → ', '31: cents, → ']),
  );
  expect(file.mutants[4]).toMatchObject({
    name: 'src/lib.rs:19:14: replace > with >= in fare',
    description: 'replace > with >= in fare',
    mutator: 'BinaryOperator',
    status: 'survived',
  });
});

describe('the diffs tell whether a text fits', () => {
  const boundary = async (text: string) => changesIn(await libOf(...changed(same)), text)[4];

  test.each([
    ['with CRLF', source.replaceAll('\n', '\r\n'), '19: > → >='],
    ['moved down', `// one\n// two\n${source}`, '21: > → >='],
    ['with a neighbour changed', source.replace('return 900', 'return 950'), '19: > → >='],
    ['with its own line changed', source.replace('stops > 10', 'stops > 12'), null],
    ['with only its own line the same', `${'other\n'.repeat(18)}    if stops > 10 {\n${'other\n'.repeat(9)}`, null],
    ['moved, and there twice', `\n${source}${source}`, null],
  ])('%s', async (_, text, expected) => {
    expect(await boundary(text)).toBe(expected);
  });
});

test('an older version, without names and inline diffs, gives the same from its diff files', async () => {
  const aged = (value: unknown) =>
    JSON.parse(JSON.stringify(value, (key, member) => (key === 'name' || key === 'diff' ? undefined : member)));
  const [old, current] = [await libOf(...changed(aged, aged)), await libOf(...changed(same))];
  expect(old.checksText).toBe(true);
  expect(old.mutants.map(({ name }) => name)).toEqual(current.mutants.map(({ name }) => name));
  expect(changesIn(old, source)).toEqual(changesIn(current, source));
});

test('outcomes.json alone is enough, and an operator is still checked', async () => {
  const file = await libOf(...changed(same, () => null, false));
  expect([file.checksText, changesIn(file, source)[4]]).toEqual([false, '19: > → >=']);
  expect(changesIn(file, source.replace('stops > 10', 'stops < 10'))[4]).toBeNull();
});

describe('a run that has not ended', () => {
  const after = (amount: number) => (report) => ({ outcomes: report.outcomes.slice(0, amount + 1), end_time: null });

  test('shows its survivors so far, with its progress', async () => {
    const facts = await factsOf(...changed(after(5)));
    expect([summaryOf(facts), facts.progress]).toEqual(['3 killed, 19 pending, 2 survived', { done: 5, total: 24 }]);
  });

  test.each([
    ['before the baseline', () => null, 'partial: 0 of 24 mutants tested'],
    ['without an end time', after(24), 'partial: 24 of 24 mutants tested: the run is still going or was interrupted'],
    [
      'after a failed baseline',
      () => ({ outcomes: [{ scenario: 'Baseline', summary: 'Failure' }] }),
      'partial: the baseline failed',
    ],
  ])('does not pass %s', async (_, change, verdict) => {
    expect(await verdictOf(...changed(change))).toContain(verdict);
  });
});

test('any run may be a shard, and one with no mutants is whole', async () => {
  expect(
    await factsOf(
      ...changed(
        () => null,
        () => [],
      ),
    ),
  ).toMatchObject({ mayBePart: true, partial: null, files: [] });
});

test('lost outcomes and a damaged list are noticed', async () => {
  const withoutMissed = (report) => ({
    ...report,
    outcomes: report.outcomes.filter(({ summary }) => summary !== 'MissedMutant'),
  });
  expect(await verdictOf(...changed(withoutMissed, () => null))).toBe(
    'partial: `missed` counts 11 missed mutants, but `outcomes` lists 0',
  );
  expect(await verdictOf(outcomesPath, project[outcomesPath], { [listPath]: '[{"file":' })).toMatch(
    /^unreadable: in mutants.json beside it: line 1/,
  );
});

test('a diff path cannot lead out of the folder', async () => {
  const astray = (report) => ({
    ...report,
    outcomes: report.outcomes.map((outcome) => ({ ...outcome, diff_path: 'diff/../../a.diff' })),
  });
  const [path, text] = changed(astray, () => null, false);
  const file = await libOf(path, text, { 'a.diff': `@@ -1,99 +1,99 @@\n${' quoted\n'.repeat(99)}` });
  expect(file.checksText).toBe(false);
});

test('before 24.11 the names and diffs come from the logs', async () => {
  const logs = {};
  const asOld = ({ name: _name, diff: _diff, ...mutant }) => mutant;
  const [path, text, files] = changed(
    (report) => ({
      ...report,
      outcomes: report.outcomes.map(({ diff_path: diff, scenario, ...outcome }, index) => {
        if (!diff) return { ...outcome, scenario };
        logs[`mutants.out/log/${index}.log`] =
          `\n*** mutation diff:\n${project[`mutants.out/${diff}`]}\n\n*** cargo test\n   Compiling\n`;
        return {
          ...outcome,
          scenario: { Mutant: asOld(scenario.Mutant) },
          log_path: `/ci/mutants.out/log/${index}.log`,
        };
      }),
    }),
    (list) => list.map(asOld),
    false,
  );
  const file = await libOf(path, text, { ...files, ...logs });
  expect([file.checksText, file.mutants[4].name]).toEqual([true, 'src/lib.rs:19:14: replace > with >= in fare']);
  expect(changesIn(file, `\n${source}`)[4]).toBe('20: > → >=');
});
