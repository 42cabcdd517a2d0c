import { isBroken, type Verdict } from '../../analysis/gate/verdict';
import { groupBy } from '../../base/collections';
import { age, count, excerpt } from '../../base/words';
import type { Exception, ReportStatus, SetAside } from '../../model/evidence';
import type { FileProblem } from '../../model/finding';
import { placeOf } from '../../model/findings';
import type { Finding } from '../../model/finding';
import type { FindingKind } from '../../model/kinds';
import type { ProjectFiles } from '../../model/project-files';
import type { StepsFor } from '../doctor';
import type { Gap } from '../gaps/gaps';
import { setAsidePhrases } from '../set-aside';
import { adviceRows } from './advice';
import { FindingRows } from './findings';
import { entryRow, fileOfKey, fileRows, gapName, gapRow } from './gap-rows';
import { type Key, keyOf, page, type Row } from './rows';

export interface ViewedFolder {
  readonly name: string;
  readonly verdict: Verdict;
  readonly stepsFor: StepsFor;
  readonly files: ProjectFiles;
  /** Some of the verdict's findings as gaps, the best first. */
  gapsOf(findings: readonly Finding[]): Promise<Gap[]>;
}

/** One level of the Unproven view. `wanted` filters the findings. */
export async function rowsUnder(key: Key, folder: ViewedFolder, wanted: readonly FindingKind[] | null): Promise<Row[]> {
  const { verdict } = folder;
  const findings = new FindingRows(folder.name, verdict, wanted);
  switch (key.level) {
    case 'folder':
      return [...verdict.problems.map(problemRow), ...sections(folder, findings)];
    case 'file':
      return fileRows(key, await gapsUnder(key, folder, wanted), folder.files.text(key.name));
    case 'function': {
      const entries = (await gapsUnder(key, folder, wanted)).flatMap((gap) => gap.entries);
      return page(key, entries, (entry) => entryRow(entry, folder.files.text(fileOfKey(key))));
    }
    case 'exceptions':
      return page(key, verdict.evidence.exceptions, exceptionRow);
    case 'reports': {
      const { reports, setAside } = verdict.evidence;
      const byReport = groupBy(setAside, ({ report }) => report);
      return page(
        key,
        reports.toSorted((a, b) => reportRank(a) - reportRank(b)),
        (report) => reportRow(report, byReport.get(report.path) ?? []),
      );
    }
    case 'advice':
      return adviceRows(verdict.evidence, folder.stepsFor);
    default:
      return findings.children(key);
  }
}

/** The gaps of a file's or a function's row, the best first. */
export async function gapsUnder(key: Key, folder: ViewedFolder, wanted: readonly FindingKind[] | null): Promise<Gap[]> {
  const gaps = await folder.gapsOf(new FindingRows(folder.name, folder.verdict, wanted).inFile(fileOfKey(key)));
  return key.level === 'function' ? gaps.filter((gap) => gapName(gap, gaps) === key.name) : gaps;
}

/** The rows of a file's functions and tests that have a gap, each with its best finding. */
export async function functionRows(file: string, folder: ViewedFolder): Promise<{ row: Row; best: Finding }[]> {
  const gaps = await gapsUnder(keyOf('file', file), folder, null);
  return gaps
    .filter(({ within }) => within !== null)
    .map((gap) => ({ row: gapRow(gap, gaps), best: gap.entries[0].findings[0] }));
}

/** The exception that a row stood for, unless it has moved: two comments of a file may differ only in their line. */
export function exceptionOfKey({ name, from }: Key, exceptions: readonly Exception[]): Exception | undefined {
  const namesakes = exceptions.filter((exception) => nameOf(exception) === name);
  return namesakes.find((candidate) => candidate === exceptions[from]) ?? namesakes[0];
}

/** The row of one workspace folder among several. */
export function folderRow(folder: Pick<ViewedFolder, 'name' | 'verdict'>): Row {
  const { outcome, reasons, evidence } = folder.verdict;
  const description = !evidence.usable
    ? 'no usable report'
    : outcome === 'cannot-judge'
      ? 'cannot judge'
      : reasons.join(', ') || 'the gate holds';
  const health = !evidence.usable ? 'unknown' : outcome === 'holds' ? 'good' : 'bad';
  return section('folder', folder.name, description, health);
}

function sections(folder: ViewedFolder, findings: FindingRows): Row[] {
  const { verdict } = folder;
  const { exceptions, reports, usable } = verdict.evidence;
  const advice = adviceRows(verdict.evidence, folder.stepsFor);
  const broken = reports.filter(isBroken).length;
  const state = broken > 0 ? `${broken} not whole` : String(reports.length);
  const rows = [
    ...(usable || verdict.byFile.some((own) => own.length > 0) ? [findings.section()] : []),
    ...(exceptions.length > 0 ? [section('exceptions', 'Reviewed exceptions', String(exceptions.length), 'good')] : []),
    ...(reports.length > 0 ? [section('reports', 'Reports', state, broken > 0 ? 'bad' : 'good')] : []),
  ];
  if (advice.length === 0) return rows;
  return usable
    ? [...rows, section('advice', 'Missing reports', 'click a run to start it', 'unknown')]
    : [section('advice', 'No reports yet', 'click a run to start it', 'unknown'), ...rows];
}

function section(level: Key['level'], label: string, description: string, health: Row['health']): Row {
  const tooltip = `${label}: ${description}`;
  return { key: keyOf(level), type: 'section', label, description, tooltip, health, hasChildren: true };
}

/** A reviewed list or a file of settings that cannot be used, or a source that cannot be read. */
function problemRow(problem: FileProblem, index: number): Row {
  const { file, span, message } = problem;
  return {
    key: keyOf('leaf', 'problem', index),
    type: 'problem',
    label: placeOf(problem),
    description: excerpt(message, 160),
    tooltip: `${placeOf(problem)}: ${message}`,
    health: 'bad',
    hasChildren: false,
    opens: { file, at: span },
  };
}

function nameOf({ subject, review }: Exception): string {
  return `${review.file}:${review.line} ${subject} ${review.reason}`;
}

function exceptionRow(exception: Exception, index: number): Row {
  const { subject, review } = exception;
  const owner = review.owner === null ? '' : `${review.owner}: `;
  return {
    key: keyOf('leaf', nameOf(exception), index),
    type: 'exception',
    label: excerpt(subject, 80),
    description: excerpt(owner + review.reason, 160),
    tooltip: [
      subject,
      `Reason: ${review.reason}`,
      ...(review.owner === null ? [] : [`Owner: ${review.owner}`]),
      ...(review.runsForReal === null ? [] : [`Runs for real: ${review.runsForReal}`]),
      `In ${review.file}:${review.line}`,
    ].join('\n'),
    health: 'good',
    hasChildren: false,
    opens: { file: review.file, at: review.line },
  };
}

function reportRank({ status }: ReportStatus): number {
  return ['unreadable', 'partial', 'ok', 'superseded', 'unrelated'].indexOf(status);
}

function reportRow(report: ReportStatus, setAside: readonly SetAside[]): Row {
  const { path, format, status, message, writtenAt, progress, unmatched } = report;
  const state =
    progress !== null
      ? `${progress.done} of ${count(progress.total, 'mutant')} tested`
      : status === 'unrelated'
        ? 'not used'
        : status;
  const aside = setAside.length === 0 ? [] : [`set aside: ${setAsidePhrases(setAside).join('; ')}`];
  const description = [age(writtenAt, Date.now()), state, ...(format === null ? [] : [format]), ...aside].join(', ');
  return {
    key: keyOf('leaf', `report ${path}`),
    type: 'report',
    label: path,
    description,
    tooltip: [`${path}: ${description}`, ...(message === null ? [] : [message])].join('\n'),
    health: isBroken(report) ? 'bad' : status !== 'ok' ? 'unknown' : unmatched.length > 0 ? 'warning' : 'good',
    hasChildren: false,
    opens: { file: path, at: null },
  };
}
