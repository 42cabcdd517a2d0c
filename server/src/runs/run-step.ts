// Runs one step, and gathers into its folder all that it reported.
import { resolve } from 'node:path';
import { joinPath } from '../base/paths';
import type { Policy } from '../config/policy';
import { type Note, NotRun, type Step, type StepResult } from '../model/run';
import type { StampedReport, StampedStep } from '../model/stamp';
import type { Root } from '../workspace/disk/root';
import { type Ended, runCommands, type RunWatcher } from '../workspace/process/run-commands';
import type { Building } from '../workspace/records/run-record';
import { notesOf, reportsOfStep, stampedAsCopy, stampedInPlace } from '../workspace/records/step-folder';
import { readWritten, reportStates, type WrittenReport } from '../workspace/records/written-reports';
import { outcomeOf } from './step-outcome';

export interface StepRun {
  /** A second result, if there is one, reports that coverage could not be measured. */
  readonly results: readonly StepResult[];
  readonly stamped: readonly StampedStep[];
  readonly building: readonly Building[];
  /** The files and folders, from the root, in which it is known to have run tests. */
  readonly reached: readonly string[];
  /** Left out when it did not start. The reports are in the stamp's order, with any damaged ones that it lacks. */
  readonly output?: { readonly ended: Ended; readonly written: readonly WrittenReport[] };
}

export interface StepContext {
  readonly root: Root;
  readonly policy: Policy;
  /** The absolute folder of `--out`, where a command of the user's own may write its reports too. */
  readonly out: string | undefined;
  /** Starts the commands, if they are not to run in the project. */
  readonly launch?: (watcher: RunWatcher) => Promise<Ended>;
}

/** `planned` is the step as the stamp has it so far. Throws the signal's reason when cancelled. */
export async function runStep(
  step: Step,
  planned: StampedStep,
  context: StepContext,
  watcher: RunWatcher,
): Promise<StepRun> {
  const { root } = context;
  const home = root.absolute(step.folder);
  const startedAt = Date.now();
  let testsBeganAt: number | undefined;
  const onLine = (line: string): void => {
    if (step.testsBegin?.test(line)) testsBeganAt ??= Date.now();
    watcher.onLine?.(line);
  };
  try {
    if (step.obstacle !== undefined) throw new NotRun(step.obstacle);
    const writtenElsewhere = await watchElsewhere(step, context);
    const ended = await (context.launch?.(watcher) ?? runCommands(step, home, { ...watcher, onLine }));
    // Output that was redirected into a report belongs in the log too.
    if (ended.command.output !== undefined) for (const line of ended.lines) watcher.onLine?.(line);
    const finishedAt = new Date().toISOString();
    const notes = notesOf(step);
    const own = (await reportsOfStep(root, step, notes)).map((one) =>
      step.listsOnly && one.facts !== null ? { ...one, trouble: null } : one,
    );
    const copied = await writtenElsewhere(own);
    const reports: StampedReport[] = [];
    for (const report of own) reports.push(await stampedInPlace(root, step, notes, report));
    for (const report of copied) reports.push(await stampedAsCopy(root, step, report));
    const written = [...own, ...copied];
    const { stamped, ...result } = outcomeOf(step, ended, written, notes);
    const unmeasured = whyUnmeasured(step, notes);
    const kinds = new Set([
      ...planned.kinds.filter((kind) => kind !== 'coverage' || step.own),
      ...reports.flatMap(({ kind }) => kind ?? []),
    ]);
    // A report that was truncated by a failure would only report that failure a second time.
    const whole = reports.filter((_, at) => written[at]?.trouble === null || stamped.outcome !== 'failed');
    const coverage =
      unmeasured === undefined
        ? null
        : notStarted(
            { ...step, kinds: ['coverage'] },
            { ...planned, id: `${planned.id} coverage`, kinds: ['coverage'] },
            unmeasured,
          );
    return {
      results: [{ step, ...result, reports: written.map(({ path }) => path) }, ...(coverage?.results ?? [])],
      stamped: [
        { ...planned, ...stamped, kinds: [...kinds], finishedAt, reports: whole },
        ...(coverage?.stamped ?? []),
      ],
      output: { ended, written },
      building: testsBeganAt === undefined ? beforeRunners(startedAt, notes) : [[startedAt, testsBeganAt]],
      reached: [
        ...notes
          .flatMap(({ role, folder, files }) => (role === 'runner' ? [folder, ...files] : []))
          .flatMap((path) => root.relative(path) ?? []),
        ...copied.filter(({ facts }) => facts?.kind === 'tests').map(({ path }) => path),
      ],
    };
  } catch (error) {
    if (!(error instanceof NotRun)) throw error;
    // The reason why a program did not start may quote its arguments.
    return notStarted(step, planned, error.message, step.obstacle ?? 'It could not be started.');
  }
}

export function notStarted(step: Step, planned: StampedStep, message: string, failure = message): StepRun {
  return {
    results: [{ step, outcome: 'not-run', message, reports: [] }],
    stamped: [{ ...planned, outcome: 'not-started', failure, finishedAt: new Date().toISOString() }],
    building: [],
    reached: [],
  };
}

/** Records the state of the reports outside the step's folder. The returned function lists those written since. */
async function watchElsewhere(
  step: Step,
  { root, policy, out }: StepContext,
): Promise<(own: readonly WrittenReport[]) => Promise<WrittenReport[]>> {
  const mayWriteAnywhere =
    step.own !== undefined || (step.observation?.of.includes('node') === true && step.observation.reports);
  const folders = [
    ...(step.fixedReportFolders ?? []).map((folder) => resolve(root.absolute(joinPath(step.folder, folder)))),
    ...(step.own !== undefined && out !== undefined ? [out] : []),
  ];
  const look = (): Promise<Map<string, string>> => reportStates(root, mayWriteAnywhere ? policy : null, folders);
  const before = await look();
  return async (own) => {
    // A `test` script's own reports say the same as ours, so they matter only where it started a runner that we do not know.
    const wanted = step.kinds.filter(
      (kind) => step.own !== undefined || !own.some(({ facts }) => facts?.kind === kind),
    );
    if (step.kinds.length > 0 && wanted.length === 0) return [];
    const changed = [...(await look())].flatMap(([path, state]) => (before.get(path) === state ? [] : path));
    // Another run may be writing reports of other kinds meanwhile.
    const isWanted = ({ facts }: WrittenReport): boolean =>
      facts === null ||
      step.kinds.length === 0 ||
      wanted.includes(facts.kind) ||
      (step.own !== undefined && (facts.kind === 'mutation') === wanted.includes('mutation'));
    return (await readWritten(root, changed)).filter(isWanted);
  };
}

function whyUnmeasured(step: Step, notes: readonly Note[]): string | undefined {
  const lacks = notes.find((note) => note.lacks !== undefined)?.lacks;
  if (lacks !== undefined) return step.adviceFor?.(lacks);
  return step.whyUnmeasured ?? notes.find((note) => note.whyUnmeasured !== undefined)?.whyUnmeasured;
}

/** The time spans before each runner started, during which no other runner was active. */
function beforeRunners(startedAt: number, notes: readonly Note[]): Building[] {
  let from = startedAt;
  return notes
    .filter(({ role }) => role === 'runner')
    .map(({ startedAt: to, endedAt = Infinity }) => {
      const stretch = [from, to] as const;
      from = Math.max(from, endedAt);
      return stretch;
    });
}
