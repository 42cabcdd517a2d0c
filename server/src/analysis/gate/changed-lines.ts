import { byText, indexInSorted } from '../../model/collections';
import type { Evidence } from '../../model/evidence';
import type { Finding } from '../../model/finding';
import { isWithin } from '../../model/paths';
import type { ProjectFiles } from '../../model/project-files';
import { LineFinding } from '../line-finding';
import type { Policy } from '../policy/policy';
import { type Figure, isMeasurable } from './figures';
import { type FloorResult, judgeFloor } from './floors';

/** What differs from the merge base, in today's lines. */
export interface Changes {
  readonly ref: string;
  readonly files: ReadonlyMap<string, ReadonlySet<number> | 'new'>;
}

export interface ChangedCoverage {
  readonly ref: string;
  /** Changed lines that were measured, or are newer than the report and so not covered. Null with no such file. */
  readonly figure: Figure | null;
  /** Changed source files whose lines no report gives. */
  readonly notMeasured: readonly string[];
}

/** Keeps what lies on changed lines, and what has no line to judge by. An uncovered run is cut to its changed lines. */
export function onChangedLines(findings: readonly Finding[], changes: Changes, files: ProjectFiles): Finding[] {
  return findings.flatMap((finding) => {
    const { file, kind } = finding;
    if (file === null || kind === 'floor' || kind === 'run') return [finding];
    const changed = changes.files.get(file);
    if (changed === undefined) return hasChangedCause(finding, changes, files) ? [finding] : [];
    if (changed === 'new') return [finding];
    if (finding instanceof LineFinding) return changedParts(finding, changed);
    const { span } = finding;
    return span === null || touches(changed, span.start.line, span.end.line) || hasChangedCause(finding, changes, files)
      ? [finding]
      : [];
  });
}

export async function changedCoverage(
  evidence: Evidence,
  changes: Changes,
  policy: Policy,
  _files: ProjectFiles,
): Promise<ChangedCoverage> {
  const byFile = new Map(evidence.files.map(({ file, coverage }) => [file, coverage]));
  const notMeasured: string[] = [];
  let figure: Figure | null = null;
  for (const [file, changed] of changes.files) {
    if (!isWithin(evidence.scope, file) || policy.excludes(file) || (changed !== 'new' && changed.size === 0)) continue;
    const coverage = byFile.get(file) ?? null;
    if (coverage === null || coverage.summaryOnly) {
      if (isMeasurable(file)) notMeasured.push(file);
      continue;
    }
    const isChanged = (line: number): boolean => changed === 'new' || changed.has(line);
    const { lines, hits, unknownLines } = coverage;
    const measured = lines.filter(isChanged);
    const covered = measured.filter((line) => hits[indexInSorted(lines, line)] !== 0).length;
    const before: Pick<Figure, 'reached' | 'total'> = figure ?? { reached: 0, total: 0 };
    figure = {
      reached: before.reached + covered,
      total: before.total + measured.length + unknownLines.filter(isChanged).length,
      unit: 'lines',
    };
  }
  return { ref: changes.ref, figure, notMeasured: notMeasured.sort(byText) };
}

export function changedFloor(changed: ChangedCoverage | null, { changedFloor: threshold }: Policy): FloorResult[] {
  if (changed === null || threshold === null || (changed.figure === null && changed.notMeasured.length === 0))
    return [];
  return [judgeFloor({ ...threshold, label: 'the changed code', folder: '', files: [] }, 'coverage', changed.figure)];
}

/** A new `describe.skip` is what changed, though the skips that it causes are marked on old lines. */
function hasChangedCause({ skip }: Finding, changes: Changes, files: ProjectFiles): boolean {
  return (skip?.constructs ?? []).some(({ file, construct: { range } }) => {
    const changed = changes.files.get(file);
    const text = changed === undefined ? null : files.text(file);
    if (changed === undefined || text === null) return false;
    return changed === 'new' || touches(changed, text.lineAt(range.start), text.lineAt(range.end));
  });
}

function touches(changed: ReadonlySet<number>, first: number, last: number): boolean {
  for (let line = first; line <= last; line++) if (changed.has(line)) return true;
  return false;
}

function changedParts(run: LineFinding, changed: ReadonlySet<number>): Finding[] {
  const parts: Finding[] = [];
  for (let first = run.first; first <= run.last; first++) {
    if (!changed.has(first)) continue;
    let last = first;
    while (last < run.last && changed.has(last + 1)) last++;
    parts.push(run.part(first, last));
    first = last;
  }
  return parts;
}
