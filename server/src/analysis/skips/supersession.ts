import { append, groupBy, onceForEach } from '../../base/collections';
import { baseName } from '../../base/paths';
import { formats } from '../../formats/registry';
import { pathOfTest } from '../../languages/code';
import { corroborated, sameLines } from '../../locate/text-seen';
import type { ReportedTest } from '../../model/facts';
import type { ProjectFiles } from '../../model/project-files';
import type { RunOrder } from '../placement/run-order';
import { looseName } from './test-counts';
import { isFileKey, type TestReport } from './test-report';

/** Tells which parts of a test report a later one has replaced. */
export class Supersession {
  /** For each key of `TestReport.reached`, the reports that have it, newest first. */
  private readonly byKey = new Map<string, TestReport[]>();
  /** The newest report of each folder and format that can replace another. */
  private readonly latest: readonly TestReport[];
  private stems: ReadonlySet<string> | undefined;

  /** The reports come newest first. */
  constructor(
    testReports: readonly TestReport[],
    private readonly order: RunOrder,
    private readonly files: ProjectFiles,
  ) {
    const dated = order.isSet ? [] : testReports.filter(({ report }) => !report.futureDated);
    for (const results of dated) for (const key of results.reached.keys()) append(this.byKey, key, results);
    this.latest = [...groupBy(dated, ({ report }) => `${report.format} ${report.folder}`).values()].flatMap(
      ([newest]) => newest ?? [],
    );
  }

  /** Whether a later run covered this test's file, or, for a test without a known file, replaces its report. */
  ofFile(results: TestReport, key: string, test: ReportedTest): boolean {
    // Rust reports a test that printed a marker as passed, so only a newer report of markers can withdraw one.
    const isRival = ({ report, placed }: TestReport): boolean =>
      test.marker === null ? !placed.facts.onlyMarkers : report.format === results.report.format;
    if (this.laterOver(results, key).some(isRival)) return true;
    if (isFileKey(key)) return false;
    const later = this.latest.filter((other) => isRival(other) && this.order.replaces(other.report, results.report));
    return pathOfTest(test) === null
      ? later.some((other) => isSuccessor(other, results)) && this.isGone(results, test)
      : later.length > 0;
  }

  /** Whether a later run has run this very test. One that was filtered to others of its file says nothing of it. */
  ofTest(results: TestReport, key: string, test: ReportedTest): boolean {
    const name = looseName(test);
    return this.laterOver(results, key).some(({ reached }) => namesThatRan(reached.get(key) ?? []).has(name));
  }

  ofReport(results: TestReport): boolean {
    if (results.reached.size === 0)
      return this.latest.some(
        (other) => isSuccessor(other, results) && this.order.replaces(other.report, results.report),
      );
    return [...results.reached].every(([key, tests]) => tests.every((test) => this.ofFile(results, key, test)));
  }

  private laterOver(results: TestReport, key: string): TestReport[] {
    const later: TestReport[] = [];
    for (const other of this.byKey.get(key) ?? []) {
      if (!this.order.follows(other.report, results.report)) break;
      if (this.order.replaces(other.report, results.report) || sawLaterText(other, results, key)) later.push(other);
    }
    return later;
  }

  /** Runners leave the result file of a deleted class behind. A class in a language that we do not search is not gone. */
  private isGone({ report }: TestReport, { group, language }: ReportedTest): boolean {
    if (language === null && !formats.some((one) => one.perClassNames?.test(baseName(report.path)))) return false;
    this.stems ??= new Set(this.files.all().map((file) => baseName(file).replace(/\.[^.]*$/, '')));
    return !this.stems.has((group ?? '').replace(/\$.*/, '').split('.').at(-1) ?? '');
  }
}

const namesThatRan = onceForEach(
  (tests: readonly ReportedTest[]) => new Set(tests.filter(({ outcome }) => outcome !== 'skipped').map(looseName)),
);

/** The same runner wrote it to the same place. */
function isSuccessor({ report: newer }: TestReport, { report: older }: TestReport): boolean {
  return newer.format === older.format && newer.folder === older.folder;
}

/** Within one run, a report from before a file's last change yields to one from after it. */
function sawLaterText(newer: TestReport, older: TestReport, key: string): boolean {
  if (!isFileKey(key)) return false;
  const [then, since] = [older.describedText(key), newer.describedText(key)];
  if (then === null || since?.certain !== true) return false;
  return !corroborated(then, [since]).certain || !sameLines(then.text, since.text);
}
