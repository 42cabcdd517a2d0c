import fc from 'fast-check';
import { expect, test } from 'vitest';
import { anyNews, anyPlan, anyReport, anySlot, checkPlan, hasNewerRun, type Plan, withDistinctNews } from './projects';
import type { News } from './reports';

const testFormats = ['vitest-junit', 'pytest-junit', 'go-test'] as const;
const good = fc.constant<News>('good');

test('adding a failed test or a survivor to a run never turns the gate green', async () => {
  const news = fc.oneof(good, good, anyNews);
  const reports = fc
    .tuple(
      anyReport(news, [...testFormats, 'stryker', 'gremlins']),
      fc.array(anyReport(news), { maxLength: 2 }),
      fc.boolean(),
    )
    // A report that is empty before the news is added tells "no test ran" from "a failed test was dropped".
    .map(([first, others, empty]) => [empty ? { ...first, entries: [] } : first, ...others]);
  await fc.assert(
    fc.asyncProperty(anyPlan({ reports }), anySlot, fc.boolean(), async (drawn, slot, misrooted) => {
      const plan = misrooted ? { ...drawn, places: drawn.places.with(slot, 'misrooted') } : drawn;
      const worse = withBadNews(plan, slot);
      if ((await checkPlan(worse)).outcome !== 'holds') return;
      expect((await checkPlan(plan)).outcome, 'the outcome before the bad news was added').toBe('holds');
    }),
    { numRuns: 100, examples: testFormats.flatMap(emptyBesideCoverage) },
  );
});

test('a run with a failed test of an existing test file never holds', async () => {
  const reports = fc
    .tuple(anyReport(good, [...testFormats]), fc.array(anyReport(good), { maxLength: 2 }))
    .map(([first, others]) => [{ ...first, ignored: false }, ...others]);
  const existing = fc.constantFrom('plain', 'misrooted', 'ambiguous', 'excluded', 'build-folder');
  await fc.assert(
    fc.asyncProperty(anyPlan({ reports }), anySlot, existing, async (drawn, slot, place) => {
      const plan = withDistinctNews(withBadNews({ ...drawn, places: drawn.places.with(slot, place) }, slot));
      // An import path names one folder, so where that is missing the test is gone.
      fc.pre(!(place === 'ambiguous' && plan.reports[0]!.format === 'go-test'));
      // Only a report whose paths cannot be followed yields to a newer run about other files.
      fc.pre(!(['misrooted', 'ambiguous'].includes(place) && hasNewerRun(plan, plan.reports[0]!)));
      expect((await checkPlan(plan)).outcome).not.toBe('holds');
    }),
    { numRuns: 80 },
  );
});

/** A run of no tests, which does not hold, beside coverage that would. It takes thousands of runs to draw. */
function emptyBesideCoverage(format): [Plan, number, boolean][] {
  const report = { age: 'fresh', ignored: false } as const;
  const reports = [
    { ...report, format, entries: [] },
    { ...report, format: 'lcov', entries: [{ slot: 1, news: ['good'] }] },
  ] as const;
  const plan = { places: ['plain', 'plain', 'plain'], reports, checked: '.', git: false, floors: false } as const;
  return (['discovered', 'artifact-folder'] as const).map((found) => [{ ...plan, found }, 0, true]);
}

/** The plan with one more failed test or survivor in its first report. */
function withBadNews(plan: Plan, slot: number): Plan {
  const report = plan.reports[0]!;
  const known = report.entries.find((entry) => entry.slot === slot);
  const entry = { slot, news: [...(known?.news ?? []), 'bad' as const] };
  const entries = [...report.entries.filter((other) => other !== known), entry];
  return { ...plan, reports: plan.reports.with(0, { ...report, entries }) };
}
