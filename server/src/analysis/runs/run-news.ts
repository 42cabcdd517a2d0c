// What the recorded steps mean for the gate, apart from what their reports say.
import { groupBy } from '../../base/collections';
import { folderLabel, isWithin } from '../../base/paths';
import { sentence } from '../../base/words';
import { installCommandIn } from '../../model/run';
import { type RunNews, type StampedStep, stepLabel } from '../../model/stamp';
import { leadKind, type StandingStep } from './standing';

export interface KnownStep extends StandingStep {
  /** The path of its stamp when that was exported, and null for a run of this folder. */
  readonly exportedAs: string | null;
  /** The files that differ today from what its run saw. */
  readonly changedFiles: readonly string[];
  /** The paths of `reports`, as the project names them. */
  readonly paths: readonly string[];
}

/** The steps come newest first. */
export function runNews(all: readonly KnownStep[], scope: string): Omit<RunNews, 'provedSince'> {
  const steps = all.filter(({ step }) => isWithin(scope, step.folder) || isWithin(step.folder, scope));
  const news = { failures: [] as RunNews['failures'][number][], blockers: [] as string[], warnings: [] as string[] };
  for (const known of steps.filter(({ decides, step }) => decides && step.outcome !== 'done')) {
    const { step, exportedAs, paths } = known;
    const weight = exportedAs === null ? localWeight(known, steps) : 'stops';
    const cause = `${stepLabel(step)}: ${step.failure ?? unfinished(known)}`;
    // A full stop must not become part of a command to copy.
    const endsInCommand = installCommandIn(cause) !== null;
    const what = endsInCommand ? cause : sentence(cause);
    const again = `unproven run${leadKind(step) === 'mutation' ? ' mutation' : ''}${step.given ? ' -- …' : ''}`;
    const remedy =
      exportedAs === null
        ? ` ${step.outcome === 'pending' ? 'Repeat' : 'Put that right, and repeat'} \`${again}\`.`
        : ' Run that job again.';
    const message = `${exportedAs === null ? '' : `${exportedAs}: `}${what}${endsInCommand ? '' : remedy}`;
    const hasFailed = step.outcome === 'failed' && (exportedAs === null || paths.length > 0);
    if (weight === 'warns') news.warnings.push(what);
    else if (weight === 'stops' && hasFailed) news.failures.push({ id: step.id, message, reports: paths });
    else if (weight === 'stops') news.blockers.push(message);
  }
  const tested = steps.filter(({ step, decides }) => leadKind(step) !== 'mutation' && decides);
  const changedFiles = steps.flatMap(({ reports, changedFiles: files }) =>
    reports.some(({ kind }) => kind !== 'mutation') ? files : [],
  );
  return {
    ...news,
    warnings: [...new Set([...news.warnings, ...leftOutWarnings(tested, scope)])],
    changedFiles: [...new Set(changedFiles)].sort(),
  };
}

function unfinished({ stamp }: KnownStep): string {
  return stamp.state === 'cancelled' ? 'The run was cancelled' : 'The run is still going, or was killed';
}

/** How a local step that failed or did not finish affects the gate. */
function localWeight(known: KnownStep, all: readonly KnownStep[]): 'stops' | 'warns' | 'nothing' {
  const { step, stamp, changedFiles } = known;
  const sawToday = (isLike: (other: StampedStep) => boolean): boolean =>
    all.some(
      (other) =>
        other.decides && other.step.outcome !== 'pending' && other.changedFiles.length === 0 && isLike(other.step),
    );
  if (leadKind(step) === 'tests')
    return step.outcome === 'pending' && sawToday(({ id }) => id === step.id) ? 'nothing' : 'stops';
  if (step.outcome === 'not-started' || leadKind(step) === 'coverage') return 'warns';
  // Mutation testing is optional, so an abandoned run must not block the gate for ever.
  if (step.outcome === 'pending' && (step.subset || sawToday(({ folder }) => folder === step.folder))) return 'nothing';
  const isOvertaken = all.some(
    (other) =>
      other.stamp.startedAt > stamp.startedAt &&
      other.step.outcome === 'done' &&
      other.step.folder === step.folder &&
      other.step.kinds.includes('mutation'),
  );
  return isOvertaken ? 'nothing' : changedFiles.length === 0 ? 'stops' : 'warns';
}

/** A package that a later run took up by itself is no longer left out. */
function leftOutWarnings(tested: readonly KnownStep[], scope: string): string[] {
  const ran = new Set(tested.map(({ step }) => step.folder));
  const leftOut = [...new Set(tested.map(({ stamp }) => stamp))]
    .flatMap((stamp) => stamp.leftOut)
    .filter(({ folder, isHarmless }) => !isHarmless && isWithin(scope, folder) && !ran.has(folder));
  return [...groupBy(leftOut, ({ reason }) => reason)].map(
    ([reason, alike]) =>
      `Not run: ${[...new Set(alike.map(({ folder }) => folderLabel(folder)))].join(', ')}: ${reason}.`,
  );
}
