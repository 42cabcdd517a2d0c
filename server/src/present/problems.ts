// Which findings the editor lists as problems, at what severity, and which matter most under a cap.
import { isBroken, type Verdict } from '../analysis/gate/verdict';
import { countUpTo } from '../base/collections';
import type { Span } from '../base/source-text';
import type { Display } from '../model/display';
import type { FileProblem, Finding } from '../model/finding';
import { isCoverageFinding } from '../model/findings';
import { isCodeKind, kinds, type Severity } from '../model/kinds';
import { firstLineOf, lastLineOf } from '../model/line-finding';
import { changedPart } from './change-words';

export interface ProblemEntry {
  readonly finding: Finding;
  readonly severity: Exclude<Severity, 'off'>;
}

export function entriesOf(findings: readonly Finding[], display: Display, isOpen: boolean): ProblemEntry[] {
  const entries: ProblemEntry[] = [];
  let isOnUncoveredLine: ((mutant: Finding) => boolean) | undefined;
  // An unreached mutant on an uncovered line is left out, since that line's mark already says that no test runs it.
  const isSaidAlready = (mutant: Finding): boolean => {
    isOnUncoveredLine ??= overlapsAny(findings.filter(({ kind }) => kind === 'uncovered'));
    return isOnUncoveredLine(mutant);
  };
  for (const finding of findings) {
    const severity = severityOf(finding, display, isOpen);
    if (severity !== 'off' && !(finding.kind === 'uncovered-mutant' && isSaidAlready(finding)))
      entries.push({ finding, severity });
  }
  return entries;
}

/** The protocol takes a column past the end of a line for the end of that line. */
const endOfLine = 100_000;

/**
 * Where a finding is underlined: only the tokens that its mutant changes, and never more than one line, since a squiggle
 * over several would run through their indentation.
 */
export function squiggleOf({ span, mutant, outdated }: Finding): Span | null {
  if (span === null) return null;
  const { original = null, replacement = null } = outdated ? {} : (mutant ?? {});
  const part =
    original === null || replacement === null || original.length > 2000 ? null : changedPart(original, replacement);
  if (part === null || part.old.trim() === '')
    return span.start.line === span.end.line ? span : { start: span.start, end: { ...span.start, column: endOfLine } };
  const lines = (part.before + (/^\s*/.exec(part.old)?.[0] ?? '')).split(/\r\n?|\n/);
  const line = span.start.line + lines.length - 1;
  const column = (lines.length === 1 ? span.start.column : 1) + (lines.at(-1)?.length ?? 0);
  const length = /.*/.exec(part.old.trim())?.[0].length ?? 0;
  return { start: { line, column }, end: { line, column: column + length } };
}

/** The settings, lists and reports that cannot be used. */
export function unusableFiles({ problems, evidence }: Verdict): (FileProblem & { readonly code: string })[] {
  const reports = evidence.reports.filter((report) => isBroken(report) && report.progress === null);
  return [
    ...problems.map((problem) => ({ ...problem, code: 'configuration' })),
    ...reports.map(({ path, status, message }) => ({
      file: path,
      span: null,
      code: 'report',
      message: `${path} is ${status}: ${message}`,
    })),
  ];
}

/** Priority under the cap, from 0 (kept first) to 3: open files before closed ones, and within each the serious findings first. */
export function tierOf({ kind, baselined }: Finding, isOpen: boolean): number {
  const isSerious = kinds[kind].weight >= kinds.survivor.weight && baselined !== true;
  return (isOpen || !isCodeKind(kind) ? 0 : 2) + (isSerious ? 0 : 1);
}

/** The runs are in source order, and do not overlap each other. */
function overlapsAny(runs: readonly Finding[]): (mutant: Finding) => boolean {
  const lastLines = runs.map(lastLineOf);
  return (mutant) => {
    const run = runs[countUpTo(lastLines, firstLineOf(mutant) - 1)];
    return run !== undefined && firstLineOf(run) <= lastLineOf(mutant);
  };
}

function severityOf(finding: Finding, { show, severity }: Display, isOpen: boolean): Severity {
  const { kind, state, advisory } = finding;
  if (state === 'reviewed') return 'off';
  if (!isCodeKind(kind)) return advisory ? 'warning' : kinds[kind].severity;
  if (!show[kind] || (!isOpen && isCoverageFinding(finding))) return 'off';
  // A hint shows only on the code, so one in a closed file would just take room under the cap.
  if (finding.baselined === true) return isOpen && severity[kind] !== 'off' ? 'hint' : 'off';
  return advisory && severity[kind] !== 'off' ? 'information' : severity[kind];
}
