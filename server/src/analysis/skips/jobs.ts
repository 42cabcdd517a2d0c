// In which jobs of a run a test was skipped, and in which it passed.
import { byText, groupBy, onceForEach } from '../../base/collections';
import type { SourceText } from '../../base/source-text';
import { excerpt } from '../../base/words';
import { pathOfTest } from '../../languages/code';
import type { FileOutline, OutlinedConstruct } from '../../languages/language';
import { contains } from '../../languages/nodes';
import { languageOf } from '../../languages/registry';
import type { ReportedTest } from '../../model/facts';
import type { Skip, SkipJobs } from '../../model/finding';
import type { Report } from '../../model/report';

/** A test that passed, in a report that still speaks for its file. */
export interface Pass {
  readonly test: ReportedTest;
  readonly report: Report;
}

export function hasNamedJob({ job, path }: Report): boolean {
  return job !== path;
}

/** `passes` are those of the test's own file. A job in which it also skipped, as on a retry, is not one in which it ran. */
export function jobsOfReported(records: readonly Pass[], passes: readonly Pass[], all: readonly string[]): SkipJobs {
  const skippedIn = sorted(records.map(({ report }) => report.job));
  // A test that prints a marker passes, perhaps in another report of the same job.
  const isMarked = records.some(({ test }) => test.marker !== null);
  const ranIn = records
    .flatMap(({ test }) => byName(passes).get(nameOf(test)) ?? [])
    .filter(({ report }) => !skippedIn.includes(report.job) && (!isMarked || hasNamedJob(report)));
  return { skippedIn, ranIn: sorted(ranIn.map(({ report }) => report.job)), all };
}

/** Makes the look-up for the constructs of a file that no report shows to have skipped. */
export function jobsOfConstructs(
  { file, text, outline }: { file: string; text: SourceText; outline: FileOutline },
  passes: readonly Pass[],
  all: readonly string[],
): (construct: OutlinedConstruct) => SkipJobs | undefined {
  const naming = languageOf(file)?.naming;
  const passesOf = onceForEach((some: readonly Pass[]) =>
    groupBy(some, ({ test }) => {
      const matches = naming?.match(test, file, outline, text) ?? [];
      const [only, other] = matches.length > 1 ? matches.filter(({ certain }) => certain) : matches;
      return other === undefined ? only?.site : undefined;
    }),
  );
  return ({ reach, scope, pattern }) => {
    // A test that prints "skipping" and returns is reported as passed.
    if (pattern === 'print-skip' || !['within', 'own', 'none'].includes(reach)) return undefined;
    const tests = outline.tests.filter(({ isSuite, range }) => !isSuite && contains(scope, range));
    const [first, ...others] = tests.map((site) => (passesOf(passes).get(site) ?? []).map(({ report }) => report.job));
    if (first === undefined) return undefined;
    return { skippedIn: [], ranIn: sorted(first).filter((job) => others.every((jobs) => jobs.includes(job))), all };
  };
}

/** Whether `ran_elsewhere` lets a skip through. A marker names a component that was missing, so it always needs a review. */
export function ranElsewhere({ marker, constructs, jobs }: Skip): boolean {
  const isConditional = constructs.every(
    ({ construct: { conditional, pattern } }) => conditional && pattern !== 'only' && pattern !== 'print-skip',
  );
  return marker === null && isConditional && (jobs?.ranIn.length ?? 0) > 0;
}

/**
 * The sentence has a leading space. It is empty if the reports are from one job, or from jobs that cannot be told
 * apart.
 */
export function jobsSentence({ jobs }: Skip): string {
  if (jobs === undefined) return '';
  const { skippedIn, ranIn, all } = jobs;
  if (all.length === 0 && (skippedIn.length === 0 || ranIn.length === 0)) return '';
  const names = (some: readonly string[]): string => (some.length === 0 ? 'no job' : excerpt(some.join(', '), 160));
  return ` ${skippedIn.length === 0 ? 'Passed' : `Skipped in ${names(skippedIn)}; passed`} in ${names(ranIn)}.`;
}

const byName = onceForEach((passes: readonly Pass[]) => groupBy(passes, ({ test }) => nameOf(test)));

/** Identifies a test within its file. A class name that is a path is left out, since it differs between machines. */
function nameOf(test: ReportedTest): string {
  const { group, name } = test;
  return `${group === null || group === pathOfTest(test) || /[\\/]/.test(group) ? '' : group}\0${name}`;
}

function sorted(jobs: readonly string[]): string[] {
  return [...new Set(jobs)].sort(byText);
}
