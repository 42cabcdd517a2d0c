import { corroborated, sameLines } from '../locate/text-seen';
import { append, groupBy, onceForEach } from '../model/collections';
import type { ReportedTest } from '../model/facts';
import { baseName } from '../model/paths';
import type { ProjectFiles } from '../model/project-files';
import { pathOfTest } from './placed-report';
import type { RunOrder } from './run-order';
import { looseName } from './test-counts';
import { isFileKey, type TestRun } from './test-run';

/** Tells which parts of a test report a later one has replaced. */
export class Supersession {
  /** For each key of `TestRun.reached`, the reports that have it, newest first. */
  private readonly byKey = new Map<string, TestRun[]>();
  /** The newest report of each folder and format that can replace another. */
  private readonly latest: readonly TestRun[];
  private stems: ReadonlySet<string> | undefined;

  /** The runs come newest first. */
  constructor(
    runs: readonly TestRun[],
    private readonly order: RunOrder,
    private readonly files: ProjectFiles,
  ) {
    const dated = order.isSet ? [] : runs.filter(({ report }) => !report.futureDated);
    for (const run of dated) for (const key of run.reached.keys()) append(this.byKey, key, run);
    this.latest = [...groupBy(dated, ({ report }) => `${report.format} ${report.folder}`).values()].flatMap(
      ([newest]) => newest ?? [],
    );
  }

  /** Whether a later run has been through the file of this test, or through what stands for it when it has none. */
  ofFile(run: TestRun, key: string, test: ReportedTest): boolean {
    // Rust reports a test that printed a marker as passed, so only a newer report of markers can withdraw one.
    const isRival = ({ report, placed }: TestRun): boolean =>
      test.marker === null ? !placed.facts.onlyMarkers : report.format === run.report.format;
    if (this.laterOver(run, key).some(isRival)) return true;
    if (isFileKey(key)) return false;
    const later = this.latest.filter((other) => isRival(other) && this.order.replaces(other.report, run.report));
    return pathOfTest(test) === null
      ? later.some((other) => isSuccessor(other, run)) && this.isGone(run, test)
      : later.length > 0;
  }

  /** Whether a later run has run this very test. One that was filtered to others of its file says nothing of it. */
  ofTest(run: TestRun, key: string, test: ReportedTest): boolean {
    const name = looseName(test);
    return this.laterOver(run, key).some(({ reached }) => namesThatRan(reached.get(key) ?? []).has(name));
  }

  ofReport(run: TestRun): boolean {
    if (run.reached.size === 0)
      return this.latest.some((other) => isSuccessor(other, run) && this.order.replaces(other.report, run.report));
    return [...run.reached].every(([key, tests]) => tests.every((test) => this.ofFile(run, key, test)));
  }

  private laterOver(run: TestRun, key: string): TestRun[] {
    const later: TestRun[] = [];
    for (const other of this.byKey.get(key) ?? []) {
      if (!this.order.follows(other.report, run.report)) break;
      if (this.order.replaces(other.report, run.report) || sawLaterText(other, run, key)) later.push(other);
    }
    return later;
  }

  /** Runners leave the result file of a deleted class behind. A class in a language that we do not search is not gone. */
  private isGone({ report }: TestRun, { group, language }: ReportedTest): boolean {
    if (language === null && !baseName(report.path).startsWith('TEST-')) return false;
    this.stems ??= new Set(this.files.all().map((file) => baseName(file).replace(/\.[^.]*$/, '')));
    return !this.stems.has((group ?? '').replace(/\$.*/, '').split('.').at(-1) ?? '');
  }
}

const namesThatRan = onceForEach(
  (tests: readonly ReportedTest[]) => new Set(tests.filter(({ outcome }) => outcome !== 'skipped').map(looseName)),
);

/** The same runner wrote it to the same place. */
function isSuccessor({ report: newer }: TestRun, { report: older }: TestRun): boolean {
  return newer.format === older.format && newer.folder === older.folder;
}

/** Within one run, a report from before a file's last change yields to one from after it. */
function sawLaterText(newer: TestRun, older: TestRun, key: string): boolean {
  if (!isFileKey(key)) return false;
  const [then, since] = [older.describedText(key), newer.describedText(key)];
  if (then === null || since?.certain !== true) return false;
  return !corroborated(then, [since]).certain || !sameLines(then.text, since.text);
}
