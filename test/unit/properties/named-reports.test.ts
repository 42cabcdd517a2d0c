import fc from 'fast-check';
import { expect, test } from 'vitest';
import { type Age, anyAge, anyPlan, anyReport, checkPlan } from './projects';
import { type FormatName, formats } from './reports';

const most = 4;
const indexes = Array.from({ length: most }, (_, index) => index);

/** Often several of one format, so that they disagree about a file. */
const reports = fc
  .uniqueArray(fc.constantFrom(...(Object.keys(formats) as FormatName[])), { minLength: 1, maxLength: 3 })
  .chain((names) => fc.array(anyReport(undefined, names), { minLength: 2, maxLength: most }));
const plans = anyPlan({ reports, found: fc.constantFrom('artifact-files', 'artifact-folder') });

test.each([
  { flags: [], age: anyAge },
  { flags: ['--strict'], age: fc.constantFrom<Age>('fresh', 'recent', 'earlier', 'future') },
])(
  'the order and the times of named reports never change the verdict, with the flags $flags',
  async ({ flags, age }) => {
    const times = fc.array(age, { minLength: most, maxLength: most });
    const orders = fc.shuffledSubarray(indexes, { minLength: most });
    await fc.assert(
      fc.asyncProperty(plans, times, orders, async (plan, ages, order) => {
        const dated = (ageOf: (index: number) => Age) => ({
          ...plan,
          reports: plan.reports.map((report, index) => ({ ...report, age: ageOf(index) })),
        });
        const level = await checkPlan(
          dated(() => 'fresh'),
          { flags },
        );
        const shuffled = await checkPlan(
          dated((index) => ages[index]!),
          { flags, order },
        );
        expect(verdictOf(shuffled)).toEqual(verdictOf(level));
      }),
      { numRuns: 40 },
    );
  },
);

/** Messages are left out, because a report from before the source is rightly called outdated. */
function verdictOf({ outcome, findings, tests, coverage, mutation, floors }) {
  // Whether a test is missing from a report does depend on when that was written. It never fails the gate.
  const reported = findings.filter(({ message }) => !message.includes('never ran'));
  const marks = reported.map(({ kind, file, line, state, fails }) => `${kind} ${file}:${line} ${state} ${fails}`);
  return { outcome, findings: marks.toSorted(), tests, coverage, mutation, floors };
}
