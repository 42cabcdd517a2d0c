// Which findings become diagnostics, at what severity, and which matter most under a cap.
import { type Diagnostic, DiagnosticSeverity } from 'vscode-languageserver';
import type { Finding } from '../model/finding';
import type { Settings, Severity } from '../protocol';
import { lspRange } from './session';

export interface Entry {
  readonly finding: Finding;
  readonly severity: DiagnosticSeverity;
}

const severities: Readonly<Record<Severity, DiagnosticSeverity | null>> = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  information: DiagnosticSeverity.Information,
  hint: DiagnosticSeverity.Hint,
  off: null,
};

export function entriesOf(findings: readonly Finding[], settings: Settings, isOpen: boolean): Entry[] {
  const entries: Entry[] = [];
  // Findings come in source order, so the run that holds an unreached mutant starts before it, or on its line.
  let uncovered: Finding | undefined;
  for (const [index, finding] of findings.entries()) {
    if (finding.kind === 'uncovered') uncovered = finding;
    const severity = severities[severityOf(finding, settings, isOpen)];
    if (severity === null) continue;
    const saidAlready =
      finding.kind === 'uncovered-mutant' &&
      [uncovered, findings[index + 1]].some((run) => run?.kind === 'uncovered' && overlap(run, finding));
    if (!saidAlready) entries.push({ finding, severity });
  }
  return entries;
}

export function wordsAndLine({ finding }: Entry): string {
  return `${finding.span?.start.line} ${finding.message}`;
}

function overlap(run: Finding, mutant: Finding): boolean {
  if (run.file !== mutant.file || run.span === null || mutant.span === null) return false;
  return run.span.start.line <= mutant.span.end.line && mutant.span.start.line <= run.span.end.line;
}

function severityOf({ kind, state, advisory }: Finding, settings: Settings, isOpen: boolean): Severity {
  if (state === 'reviewed' || kind === 'run') return 'off';
  if (kind === 'floor') return advisory ? 'warning' : 'error';
  if (kind === 'review') return 'warning';
  if (!settings.show[kind] || (!isOpen && (kind === 'uncovered' || kind === 'partial-branch'))) return 'off';
  return advisory && settings.severity[kind] !== 'off' ? 'information' : settings.severity[kind];
}

export function rankOf({ kind }: Finding, isOpen: boolean): number {
  if (kind === 'floor' || kind === 'review') return 0;
  if (kind === 'survivor' || kind === 'skip') return isOpen ? 0 : 2;
  return isOpen ? 1 : 3;
}

export function diagnosticOf({ finding: { id, kind, span, message }, severity }: Entry): Diagnostic {
  return { range: lspRange(span), severity, source: 'unproven', code: kind, message, data: { id } };
}
