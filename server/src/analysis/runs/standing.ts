// Which of the recorded steps still count. The latest run of a package and kind decides.
import { isWithin } from '../../base/paths';
import type { ReportKind } from '../../model/facts';
import type { Stamp, StampedReport, StampedStep } from '../../model/stamp';

export interface StandingStep {
  readonly stamp: Stamp;
  readonly step: StampedStep;
  /** No later run has replaced its outcome. */
  readonly decides: boolean;
  /** Those of its reports that nothing has replaced. They stay through a later run that fails before it writes any. */
  readonly reports: readonly StampedReport[];
}

/** Takes one folder's runs in any order. Returns the steps whose outcome or reports still count, newest first. */
export function standingSteps(stamps: readonly Stamp[]): StandingStep[] {
  const newestFirst = stamps.toSorted((a, b) => (a.startedAt + a.id < b.startedAt + b.id ? 1 : -1));
  return newestFirst.flatMap((stamp, index) => {
    const later = newestFirst.slice(0, index);
    return stamp.steps.flatMap((step) => {
      const decides = !later.some((run) => replacesOutcome(run, stamp, step));
      const reports = step.reports.filter(({ kind }) => !later.some((run) => replacesReports(run, stamp, step, kind)));
      return decides || reports.length > 0 ? { stamp, step, decides, reports } : [];
    });
  });
}

/** A step is about its tests, unless it only mutates or only measures. */
export function leadKind({ kinds }: Pick<StampedStep, 'kinds'>): ReportKind {
  return kinds.includes('tests') ? 'tests' : (kinds[0] ?? 'tests');
}

function replacesOutcome(run: Stamp, stamp: Stamp, step: StampedStep): boolean {
  const kind = leadKind(step);
  // A step that never ended must not wipe out the failure before it.
  const hasEnded = (next: StampedStep): boolean => next.outcome !== 'pending' || step.outcome === 'pending';
  const isOfKind = (next: StampedStep): boolean => next.id === step.id || next.kinds.includes(kind);
  return sweeps(run, stamp, step, kind) || successorsOf(run, step).some((next) => hasEnded(next) && isOfKind(next));
}

function replacesReports(run: Stamp, stamp: Stamp, step: StampedStep, kind: ReportKind | null): boolean {
  const hasKind = (next: StampedStep): boolean =>
    next.reports.some((report) => report.kind === kind) ||
    // A report that could not be read has no kind.
    (next.outcome === 'done' && (kind === null || next.kinds.includes(kind)));
  const successors = successorsOf(run, step);
  if (successors.length > 0) return successors.some(hasKind);
  return sweeps(run, stamp, step, kind ?? leadKind(step));
}

/** The steps of a later run that do the same work again. */
function successorsOf({ steps }: Stamp, step: StampedStep): StampedStep[] {
  const sources = new Set(step.reports.map(({ source }) => source?.path));
  // A command after `--` is the remedy for tests that could not be observed, and for its own earlier mistakes.
  const isRemedy = (next: StampedStep): boolean =>
    next.given &&
    next.folder === step.folder &&
    step.reports.length === 0 &&
    (step.given ? step.name === next.name : step.outcome === 'not-run' || step.outcome === 'not-started');
  return steps.filter(
    (next) =>
      next.id === step.id ||
      isRemedy(next) ||
      (step.given && next.reports.some(({ source }) => source !== undefined && sources.has(source.path))) ||
      (step.subset && !next.subset && next.name === step.name && isWithin(next.folder, step.folder)),
  );
}

/**
 * Whether a later, complete run covered this step's folder and kind, and so replaces it even without a matching step.
 */
function sweeps(run: Stamp, stamp: Stamp, step: StampedStep, kind: ReportKind): boolean {
  if (run.state !== 'complete') return false;
  if (step.subset && run.request === stamp.request) return run.steps.every(({ outcome }) => outcome === 'done');
  const { whole } = run;
  if (whole === null || !whole.kinds.includes(kind) || !isWithin(whole.folder, step.folder)) return false;
  // The user's own command may run other tests than the project's does, so it counts until a file changes.
  return !step.given || step.reports.length === 0 || !haveSameTree(run, stamp);
}

function haveSameTree(later: Stamp, earlier: Stamp): boolean {
  return [...new Set([later, earlier].flatMap(({ tree }) => Object.keys(tree)))].every(
    (file) => later.tree[file] === earlier.tree[file] || Object.hasOwn(earlier.rewritten, file),
  );
}
