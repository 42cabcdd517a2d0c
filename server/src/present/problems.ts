// Which findings the editor lists as problems, at what severity, and which matter most under a cap.
import { isBroken, type Verdict } from '../analysis/gate/verdict';
import type { Display } from '../model/display';
import type { FileProblem, Finding } from '../model/finding';
import { isCoverageFinding } from '../model/findings';
import { isCodeKind, kinds, type Severity } from '../model/kinds';
import { isWeighty } from './ranking';

export interface Entry {
  readonly finding: Finding;
  readonly severity: Exclude<Severity, 'off'>;
}

export function entriesOf(findings: readonly Finding[], display: Display, isOpen: boolean): Entry[] {
  const entries: Entry[] = [];
  // Findings come in source order, so the run that holds an unreached mutant starts before it, or on its line.
  let uncovered: Finding | undefined;
  for (const [index, finding] of findings.entries()) {
    if (finding.kind === 'uncovered') uncovered = finding;
    const severity = severityOf(finding, display, isOpen);
    if (severity === 'off') continue;
    const saidAlready =
      finding.kind === 'uncovered-mutant' &&
      [uncovered, findings[index + 1]].some((run) => run?.kind === 'uncovered' && overlap(run, finding));
    if (!saidAlready) entries.push({ finding, severity });
  }
  return entries;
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

/** From 0 to 3, the lowest being kept first: what is in view before what is not, and within each the weighty first. */
export function tierOf(finding: Finding, isOpen: boolean): number {
  return (isOpen || !isCodeKind(finding.kind) ? 0 : 2) + (isWeighty(finding) && finding.baselined !== true ? 0 : 1);
}

function overlap(run: Finding, mutant: Finding): boolean {
  if (run.file !== mutant.file || run.span === null || mutant.span === null) return false;
  return run.span.start.line <= mutant.span.end.line && mutant.span.start.line <= run.span.end.line;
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
