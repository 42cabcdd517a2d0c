import { isAbsolutePath, isWithin } from '../../base/paths';
import { count, sentence } from '../../base/words';
import type { ReportStatus } from '../../model/evidence';
import type { Report } from '../../model/report';
import { pulledFolder } from '../../model/shared';
import { hasBadNews } from '../account';
import { isFileKey, type TestReport } from '../skips/test-report';
import type { PlacedReport } from './placed-report';
import { mayBeInScope } from './scope';

/** What the analysis as a whole has found out about a report. */
export interface Standing {
  /** Why it is about another package than the opened one. */
  readonly unrelated: string | undefined;
  readonly superseded: boolean;
  /** Why its results prove nothing. */
  readonly worthless: string | undefined;
}

/** Why a report from a folder above is about something else than the opened folder, or null when it counts. */
export function whyUnrelated(placed: PlacedReport, results: TestReport | undefined, scope: string): string | null {
  const { report, resolution, facts } = placed;
  if (report.named || isAbsolutePath(report.path) || isWithin(scope, report.path)) return null;
  const keys =
    results === undefined
      ? [...resolution.files.values()].map((file) => placed.todaysNameOf(file))
      : [...results.reached.keys()];
  const concernsScope =
    facts.failures.length > 0 ||
    keys.some((key) => !isFileKey(key) || isWithin(scope, key)) ||
    resolution.unmatched.some(({ path }) => mayBeInScope(placed, path, scope));
  return concernsScope ? null : `It is about no file in ${scope}.`;
}

export function reportStatusOf(report: Report, placed: PlacedReport | undefined, standing: Standing): ReportStatus {
  const { path, format, kind, writtenAt } = report;
  const mutation = report.facts?.kind === 'mutation' ? report.facts : null;
  return {
    path,
    format,
    kind,
    ...statusOf(report, placed, standing),
    writtenAt,
    placed: placed?.resolution.files.size ?? 0,
    rules: placed?.resolution.rules ?? [],
    unmatched: placed?.resolution.unmatched ?? [],
    progress: mutation?.progress ?? null,
    breakScore: mutation?.breakScore ?? null,
  };
}

/** Whether a report has anything for the gate to judge. Good results for files outside the project do not count. */
export function isUsable(placed: PlacedReport): boolean {
  const { facts, resolution } = placed;
  if (hasBadNews(facts)) return true;
  return facts.kind === 'tests' ? !facts.onlyMarkers && !placed.resolvesNothing : resolution.files.size > 0;
}

function statusOf(
  report: Report,
  placed: PlacedReport | undefined,
  { unrelated, superseded, worthless }: Standing,
): Pick<ReportStatus, 'status' | 'message'> {
  if (report.trouble !== null) {
    const { status, message } = report.trouble;
    const isBroken = status === 'unreadable' || status === 'partial';
    return { status: isBroken ? status : report.named ? 'unreadable' : 'unrelated', message: sentence(message) };
  }
  if (placed === undefined || unrelated !== undefined) return { status: 'unrelated', message: unrelated ?? null };
  if (superseded) return { status: 'superseded', message: 'A newer report covers every file in it.' };
  if (placed.facts.partial !== null) return { status: 'partial', message: sentence(placed.facts.partial) };
  if (worthless !== undefined) return { status: 'partial', message: worthless };
  // The files of our own results existed when they were tested. They may have gone since, as after a branch switch.
  const isOurs =
    isWithin(pulledFolder, report.path) || (placed.is('mutation') && report.stamp?.local && placed.facts.corrects);
  const notes = [
    ...(isOurs ? [] : unmatchedNote(placed)),
    ...(report.futureDated ? ['It is dated in the future, so it supersedes no other report.'] : []),
  ];
  return {
    status: placed.resolvesNothing && report.given ? 'unreadable' : 'ok',
    message: notes.length === 0 ? null : notes.join(' '),
  };
}

function unmatchedNote({ resolution: { unmatched }, resolvesNothing, report }: PlacedReport): string[] {
  const ambiguous = unmatched.find(({ candidates }) => candidates.length > 0);
  const example = ambiguous ?? unmatched[0];
  if (example === undefined) return [];
  if (resolvesNothing && ambiguous === undefined) {
    const otherwise = report.given ? '' : ' If not, add it to `ignore`.';
    return [
      `None of its paths, such as ${example.path}, exists here. If it is about this project, map its folder under [paths] in unproven.toml.${otherwise}`,
    ];
  }
  const others = `\`unproven doctor\` lists all ${count(unmatched.length, 'path')} that could not be placed.`;
  return [`${example.path} ${example.message}`, ...(unmatched.length > 1 ? [others] : [])];
}
