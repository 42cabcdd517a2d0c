import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  anyPlan,
  checkPlan,
  type Entry,
  hasNewerRun,
  nameOf,
  pathOf,
  type Plan,
  type PlannedReport,
  placeOf,
  withDistinctNews,
} from './projects';
import { formats } from './reports';

const kindsOfNews = ['failed-test', 'skip', 'survivor', 'missed-line'] as const;

test('every piece of bad news that is read is shown, or set aside for a true reason', async () => {
  const plans = fc
    .tuple(anyPlan().map(withDistinctNews), fc.boolean())
    .map(([plan, rerun]) => (rerun ? withReruns(plan) : plan));
  const seen = new Set<string>();
  await fc.assert(
    fc.asyncProperty(plans, async (plan) => {
      const result = await checkPlan(plan);
      const setAside = result.setAside ?? [];
      const read = plan.reports.filter((report, index) => {
        const path = pathOf(plan, report, index);
        const unread = setAside.some((entry) => entry.what === 'report' && entry.report === path);
        expect(path in result.statuses, `${path} is either listed or set aside`).toBe(!unread);
        return !unread;
      });
      if (result.outcome === 'cannot-judge') return;

      for (const entry of setAside) {
        expect(entry.count, `a true reason: ${JSON.stringify(entry)}`).toBeLessThanOrEqual(mostFor(plan, entry));
        seen.add(entry.reason);
      }
      const shown = {
        'failed-test': result.tests?.failed ?? 0,
        skip: result.of('skip').filter(({ message }) => !message.includes('never ran')).length,
        survivor: result.of('survivor').length + result.of('uncovered-mutant').length,
        'missed-line':
          sum(result.coverage, ({ total, covered }) => total - covered) + (result.unplacedMissedLines ?? 0),
      };
      for (const what of kindsOfNews) {
        const told = sum(read, (report) => sum(report.entries, (entry) => countOf(what, report, entry)));
        const aside = sum(setAside, (entry) => (entry.what === what ? entry.count : 0));
        expect(shown[what] + aside, `${what}: ${shown[what]} shown and ${aside} set aside`).toBe(told);
        if (shown[what] > 0) seen.add(what);
      }
    }),
    { numRuns: 200 },
  );
  // A command that never judges, or a generator that never gets this far, would pass all of the above.
  expect([...seen]).toEqual(expect.arrayContaining([...kindsOfNews, 'newer-run', 'ignore', 'exclude', 'gone']));
});

/** Follows each report from hours ago with a fresh one, in which all is well. */
function withReruns(plan: Plan): Plan {
  if (plan.found !== 'discovered') return plan;
  const reruns = plan.reports
    .filter(({ age }) => age === 'old' || age === 'earlier')
    .map((report): PlannedReport => {
      const entries = report.entries.map(({ slot, news }) => ({ slot, news: news.map(() => 'good' as const) }));
      return { ...report, age: 'fresh', ignored: false, entries };
    });
  return { ...plan, reports: [...plan.reports, ...reruns] };
}

function countOf(what: string, { format }: PlannedReport, { news }: Entry) {
  const { kind } = formats[format];
  const names = {
    coverage: { bad: 'missed-line', idle: 'missed-line' },
    mutation: { bad: 'survivor', idle: 'survivor' },
    tests: { bad: 'failed-test', idle: 'skip' },
  }[kind];
  return news.filter((said) => said !== 'good' && names[said] === what).length;
}

/** How much news of the project an entry of `setAside` can be true of. */
function mostFor(plan: Plan, { reason, what, report: reportPath, path }) {
  const report = plan.reports.find((one, index) => pathOf(plan, one, index) === reportPath);
  if (report === undefined) return 0;
  if (what === 'report') return Number(reason === 'ignore' && report.ignored);
  return sum(report.entries, (entry) => {
    const place = placeOf(plan, entry);
    const isTrue = {
      'newer-run': hasNewerRun(plan, report),
      // The skips and survivors of excluded source still count. A mutant that no test reached is a gap in coverage.
      exclude: place === 'excluded' && (what === 'missed-line' || what === 'survivor'),
      // An import path names one folder, so namesakes elsewhere do not make it ambiguous.
      gone: place === 'deleted' || place === 'unknown' || (place === 'ambiguous' && report.format.startsWith('go-')),
      generated: place === 'generated',
      // A file that was never part of the project may as well be a library's.
      dependency: place === 'dependency' || place === 'unknown',
      'other-package': place === 'other-package' && plan.checked === 'app',
    }[reason];
    const news =
      reason === 'exclude' && what === 'survivor' ? entry.news.filter((said) => said === 'idle') : entry.news;
    const isAbout = path === null || path.includes(nameOf(report, entry));
    return isTrue && isAbout ? countOf(what, report, { ...entry, news }) : 0;
  });
}

function sum(list, count) {
  return list.reduce((total, one) => total + count(one), 0);
}
