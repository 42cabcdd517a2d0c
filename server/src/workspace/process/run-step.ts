import { mkdtemp, realpath, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { failedTestsSentence } from '../../analysis/gate/failed-tests';
import { concatenated } from '../../base/collections';
import { count, sentence } from '../../base/words';
import type { Policy } from '../../config/policy';
import type { MutatedFile, ReportedMutant } from '../../model/facts';
import type { NarrowRun, Step, StepResult } from '../../model/run';
import { reportKindWords } from '../../present/steps';
import { ownFolder } from '../../toolchains/package';
import { NotRun } from '../../tools/retest';
import type { Root } from '../disk/root';
import { readText } from '../disk/text-files';
import { copyFolder } from './copy-folder';
import { type Ended, makeOwnFolder, runCommands, type RunWatcher, writeOwnFile } from './run-commands';
import { readWritten, reportStates, reportsUnder, type WrittenReport } from './written-reports';

export interface StepRun extends StepResult {
  /** Null when no command started. */
  readonly ended: Ended | null;
  readonly finishedAt: number;
  readonly written: readonly WrittenReport[];
}

export interface StepPlace {
  readonly root: Root;
  readonly policy: Policy;
  /** Absolute folders where reports may be written, besides the usual places. */
  readonly folders: readonly string[];
}

/** Runs one step and looks at what it wrote. Throws the signal's reason when cancelled. */
export async function runStep(step: Step, { root, policy, folders }: StepPlace, watcher: RunWatcher): Promise<StepRun> {
  const { narrow } = step;
  const home = root.absolute(step.folder);
  try {
    if (step.obstacle !== undefined) throw new NotRun(step.obstacle);
    const before = narrow === undefined ? await reportStates(root, policy, folders) : new Map<string, string>();
    if (narrow !== undefined) makeOwnFolder(root.absolute(narrow.into));
    const ended = await (narrow?.keepFromCopy === undefined
      ? runCommands(step, home, home, watcher)
      : runInCopy(step, narrow, root, watcher));
    const finishedAt = Date.now();
    const paths =
      narrow === undefined
        ? [...(await reportStates(root, policy, folders))].flatMap(([path, state]) =>
            before.get(path) === state ? [] : path,
          )
        : reportsUnder(root, root.absolute(narrow.into));
    const written = await readWritten(root, paths);
    return {
      step,
      ended,
      finishedAt,
      written,
      reports: written.map(({ path }) => path),
      ...outcomeOf(step, ended, written),
    };
  } catch (error) {
    if (!(error instanceof NotRun)) throw error;
    return {
      step,
      ended: null,
      finishedAt: Date.now(),
      written: [],
      reports: [],
      outcome: 'not-run',
      message: error.message,
    };
  }
}

async function runInCopy(step: Step, narrow: NarrowRun, root: Root, watcher: RunWatcher): Promise<Ended> {
  const home = root.absolute(step.folder);
  const scratch = await realpath(await mkdtemp(join(tmpdir(), 'unproven-run-')));
  // A tool may guess the source's folder from the name of the project's.
  const copy = join(scratch, basename(home));
  try {
    await copyFolder(home, copy, (inside) => inside === ownFolder, watcher.signal);
    const ended = await runCommands(step, home, copy, watcher);
    // After a failure the copy may still hold the results of an earlier run.
    const kept =
      ended.exitStatus === 0 ? narrow.keepFromCopy?.((file) => readText(join(copy, file))?.text ?? null) : {};
    for (const [file, text] of Object.entries(kept ?? {})) writeOwnFile(join(root.absolute(narrow.into), file), text);
    return ended;
  } finally {
    await rm(scratch, { recursive: true, force: true, maxRetries: 5 });
  }
}

function outcomeOf(
  step: Step,
  ended: Ended,
  written: readonly WrittenReport[],
): Pick<StepResult, 'outcome' | 'message'> {
  const { exitStatus, lines } = ended;
  const printed = (pattern: RegExp | undefined): boolean =>
    pattern !== undefined && lines.some((line) => pattern.test(line));
  const result = (outcome: StepResult['outcome'], ...sentences: string[]): ReturnType<typeof outcomeOf> => ({
    outcome,
    message: sentences.join('\n'),
  });
  const ending = exitStatus === null ? 'was ended by a signal' : `ended with status ${exitStatus}`;
  // A tool's own stack trace would push the cause out of sight.
  const telling = lines.filter((line) => !/^\s*$|^\s+at .*:\d+\)?(?: \{)?$/.test(line)).slice(-15);
  const lastLines = telling.length === 0 ? [] : ['Its last lines were:', ...telling.map((line) => `  ${line}`)];
  const all = written.flatMap(({ facts }) => facts ?? []);
  const mutants = mutantsOf(all.flatMap((facts) => (facts.kind === 'mutation' ? facts.files : [])));
  const more = written.length > 3 ? ` and ${written.length - 3} more` : '';
  const wrote =
    written.length === 0
      ? []
      : [
          `Wrote ${written
            .slice(0, 3)
            .map(({ path }) => path)
            .join(', ')}${more}.`,
        ];

  if (exitStatus !== 0 && printed(step.testsFailed))
    return result('failed', `The tests fail without any mutant, so ${step.tool} tested none.`, ...lastLines);
  const isEmpty = mutants.length === 0 && written.every(({ facts }) => facts !== null);
  if (
    step.narrow !== undefined &&
    isEmpty &&
    ((exitStatus === 0 && written.length > 0) || printed(step.narrow.nothingToMutate))
  )
    return result('done', `${step.tool} found nothing to mutate there.`);
  const failed = failedTestsSentence(all.flatMap((facts) => (facts.kind === 'tests' ? facts.tests : [])));
  const failures = [...(failed === null ? [] : [failed]), ...all.flatMap((facts) => facts.failures)].map(sentence);
  const missing = step.kinds.filter((kind) => !all.some((facts) => facts.kind === kind));
  const troubles = written.flatMap(({ path, trouble }) =>
    trouble === null ? [] : `${path} cannot be used: ${sentence(trouble)}`,
  );
  if (failures.length > 0) return result('failed', ...failures, ...troubles, ...wrote);
  if (missing.length > 0 || written.length === 0 || troubles.length > 0) {
    const lacking =
      written.length === 0 ? 'report' : `report of ${missing.map((kind) => reportKindWords[kind]).join(' or ')}`;
    const remedy = exitStatus === 0 ? ' Name one in an unusual place under `artifacts` in unproven.toml.' : '';
    const cause =
      troubles.length > 0 ? [`It ${ending}.`, ...troubles] : [`It ${ending} and wrote no ${lacking}.${remedy}`];
    return result('not-run', ...cause, ...lastLines);
  }
  if (exitStatus !== 0 && step.harmlessStatuses?.includes(exitStatus ?? 0) !== true)
    return result('failed', `It ${ending}.`, ...wrote, ...lastLines);
  const undetected = mutants.filter(({ status }) => status === 'survived' || status === 'uncovered').length;
  return result(
    'done',
    ...(mutants.length === 0 ? [] : [`The tests miss ${undetected} of ${count(mutants.length, 'mutant')}.`]),
    ...wrote,
  );
}

/** A tool may write the same results twice, as Stryker does in its incremental file. */
function mutantsOf(files: readonly MutatedFile[]): ReportedMutant[] {
  const keyOf = ({ path, mutants }: MutatedFile): string =>
    JSON.stringify([path, mutants.map(({ line, mutator, name, status }) => [line, mutator, name, status])]);
  return concatenated([...new Map(files.map((file) => [keyOf(file), file.mutants])).values()]);
}
