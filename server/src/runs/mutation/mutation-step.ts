// One step of mutation: its tool lists the mutants, the store takes them, and trials check the tool's word.
import { basename, dirname, join } from 'node:path';
import { count } from '../../base/words';
import { checkedResultsName, writeCheckedResults } from '../../formats/mutation/checked-results';
import { contains } from '../../languages/nodes';
import type { MutantSite } from '../../model/facts';
import type { Mutant } from '../../model/finding';
import { needsTesting, type ResultBatch } from '../../model/results';
import type { Step, StepResult } from '../../model/run';
import type { StampedReport, StampedStep } from '../../model/stamp';
import { tools } from '../../mutators/registry';
import type { MutationTool } from '../../mutators/tool';
import { unitsTouching } from '../../results/moved-code';
import { StandingResults } from '../../results/standing-results';
import { type RunWatcher, writeFiles } from '../../workspace/process/run-commands';
import type { Project } from '../../workspace/project';
import { digestOfFile } from '../../workspace/records/digests';
import { runStep, type StepContext, type StepRun } from '../run-step';
import { hasText } from '../trials/mutant-trials';
import { Recorder } from '../trials/recorder';
import { Trial } from '../trials/trial';
import { listingsOf, rangesOf, type StepReport } from './listings';
import { isDue, type Scope, settle, type Settled, settledSentences, type SettleWishes, storedIn } from './settle';
import { likelyCause, runInCopy, writeStarts } from './start-tool';

/** Throws the signal's reason when cancelled. What has been tested by then stays in the store. */
export function runMutationStep(
  project: Project,
  step: Step,
  planned: StampedStep,
  context: StepContext,
  watcher: RunWatcher,
): Promise<StepRun> {
  const tool = step.own === undefined ? tools.find(({ name }) => name === step.tool) : undefined;
  return Trial.use(project, { withReports: true }, watcher, async (trial) => {
    const recorder = new Recorder(trial);
    const listed = tool && (await scopesIfListed(trial, step, tool));
    if (listed)
      return concluded(trial, step, unstarted(step, planned), await settle(trial, listed, recorder), recorder);

    if (tool) await writeStarts(trial, step, tool);
    const launch = step.inCopy && ((own: RunWatcher) => runInCopy(trial, step, own));
    const run = await runStep(step, planned, { ...context, launch }, watcher);
    const [result, output] = [run.results[0] as StepResult, run.output];
    if (result.outcome !== 'done') {
      const cause =
        tool && output && output.ended.exitStatus !== 0 && (await likelyCause(trial, step, tool, output.ended));
      const message = [cause, ...result.message.split('\n').slice(1)].join('\n');
      return cause ? amended(run, { outcome: 'not-run', message }) : run;
    }
    const reports = reportsOf(trial, step, run);
    const listings = await listingsOf(trial, step, reports);
    recorder.store(listings);
    if (tool === undefined) return run;
    const wishes = { everything: step.listsOnly && step.narrow === undefined, isUnreached: unreachedIn(step, reports) };
    const settled = await settle(trial, listings.map(scopeOf), recorder, wishes);
    return concluded(trial, step, run, settled, recorder);
  });
}

/** The functions that a listing touches, since a change to one makes all its mutants due. */
function scopeOf({ version, listing }: Pick<ResultBatch, 'version' | 'listing'>): Scope {
  return { version, ranges: listing?.ranges?.flatMap((range) => [range, ...unitsTouching(version, range)]) ?? null };
}

/** Null when the tool must run: it has not listed these very lines, or only it can test what is due. */
async function scopesIfListed(trial: Trial, { narrow }: Step, tool: MutationTool): Promise<Scope[] | null> {
  const { project, suite } = trial;
  if (!narrow?.changedSince) return null;
  const scopes: Scope[] = [];
  for (const part of narrow.parts) {
    const [version, batches] = [await trial.versionOf(part.file), project.results.byFile.get(part.file)];
    if (version === null || batches === undefined) return null;
    const wanted = rangesOf(part, version);
    // A comment is no part of a digest, and may switch mutants off.
    const { listing = null } =
      new StandingResults(version, batches, suite).listedCode.find(
        ({ batch, listing: { ranges, settings } }) =>
          batch.tool === tool.id &&
          batch.version.text.text === version.text.text &&
          settings === suite.settingsOf(part.file) &&
          (ranges === null ||
            wanted?.every((range) =>
              tool.runner.takesFunctions
                ? unitsTouching(version, range).every((unit) => ranges.some((one) => contains(one, unit)))
                : ranges.some((one) => contains(one, range)),
            )),
      ) ?? {};
    if (listing === null) return null;
    const scope = scopeOf({ version, listing: { ...listing, ranges: wanted } });
    if ((await storedIn(trial, scope)).some(({ mutant }) => isDue(mutant) && !hasText(mutant))) return null;
    scopes.push(scope);
  }
  return scopes;
}

function unstarted(step: Step, planned: StampedStep): StepRun {
  const results = [
    { step, outcome: 'done', message: `${step.tool} found nothing to mutate there.`, reports: [] },
  ] as const;
  return { results, stamped: [{ ...planned, outcome: 'done' }], building: [], reached: [] };
}

function reportsOf({ project, policy }: Trial, step: Step, { stamped, output }: StepRun): StepReport[] {
  return (stamped[0]?.reports ?? []).flatMap(({ path, folder, source }, at) => {
    const { facts } = output?.written[at] ?? {};
    if (facts?.kind !== 'mutation' || (source && policy.ignores(source.path))) return [];
    return { path: project.root.nameOf(join(dirname(step.into), path)), folder, facts };
  });
}

/** A tool that only lists mutants still knows which lines its coverage lacks. */
function unreachedIn(step: Step, reports: readonly StepReport[]): SettleWishes['isUnreached'] {
  const places = new Set(
    reports.flatMap(({ facts }) =>
      facts.files.flatMap(({ path, mutants }) =>
        mutants.flatMap(({ status, line }) => (status === 'uncovered' ? `${basename(path)}:${line}` : [])),
      ),
    ),
  );
  return ({ file, text }, { range }) =>
    step.listsOnly && places.has(`${basename(file)}:${text.lineAt(range?.start ?? 0)}`);
}

function amended(run: StepRun, change: Partial<StepResult>, reports?: readonly StampedReport[]): StepRun {
  const [result, stamped] = [{ ...(run.results[0] as StepResult), ...change }, run.stamped[0] as StampedStep];
  const { outcome } = result;
  // A trial's message may quote a test, which the stamp must not.
  const failure =
    outcome === 'done' ? null : reports ? 'Some mutants could not be tested.' : (result.message.split('\n')[0] ?? '');
  const finishedAt = new Date().toISOString();
  return {
    ...run,
    results: [result],
    stamped: [{ ...stamped, outcome, failure, finishedAt, reports: reports ?? stamped.reports }],
  };
}

/** Puts the trials' verdicts into the record, so that an export has them too. */
async function concluded(
  trial: Trial,
  step: Step,
  run: StepRun,
  settled: Settled,
  recorder: Recorder,
): Promise<StepRun> {
  const { tested, corrected, unjudged, unconfirmed } = settled;
  const result = run.results[0] as StepResult;
  const hasToolsWord = run.output !== undefined && step.listsOnly !== true;
  const own = await writeVerdicts(step, settled, (mutant) => !hasToolsWord || tested.has(mutant.id), hasToolsWord);
  const reports = [...(hasToolsWord ? (run.stamped[0]?.reports ?? []) : []), ...(own ? [own] : [])];
  const mutants = settled.files.flatMap((one) => one.mutants);
  const troubles = [
    ...unjudged.flatMap(({ message, run: failed }) => [
      message,
      ...(failed?.lines.slice(-15) ?? []).map((line) => `  ${line}`),
    ]),
    ...recorder.troubles,
  ];
  const lines = [
    ...(unjudged.length > 0 ? [`${count(mutants.filter(isDue).length, 'mutant')} could not be tested.`] : []),
    ...(unjudged.length > 0
      ? []
      : [
          mutants.length > 0
            ? settledSentences(settled)
            : hasToolsWord
              ? result.message
              : `${step.tool} found nothing to mutate there.`,
        ]),
    ...(corrected.size > 0 && hasToolsWord
      ? [`Trials contradicted ${step.tool} on ${count(corrected.size, 'mutant')}.`]
      : []),
    ...unconfirmed.map(({ message }) => `The survivors have only ${step.tool}'s word. ${message}`),
    ...troubles,
  ];
  const testsFail = unjudged.some((why) => why.run !== undefined && why.run.ending !== 'passed');
  const outcome = testsFail ? 'failed' : troubles.length > 0 ? 'not-run' : 'done';
  const paths = reports.map(({ path }) => trial.project.root.nameOf(join(dirname(step.into), path)));
  return amended(run, { outcome, message: lines.join('\n'), reports: hasToolsWord ? result.reports : paths }, reports);
}

async function writeVerdicts(
  step: Step,
  { files }: Settled,
  isWanted: (mutant: Mutant) => boolean,
  isPart: boolean,
): Promise<StampedReport | null> {
  const entries = files.flatMap(({ version, mutants: all }) => {
    const mutants = all.filter(isWanted).map((mutant) => {
      const { range, replacement, mutator, name, description, verdict } = mutant as Mutant & MutantSite;
      const status = verdict && needsTesting(verdict) ? 'pending' : mutant.status;
      return { range, replacement, mutator, name, description, status };
    });
    return mutants.length === 0
      ? []
      : { path: version.file, source: version.text.text, mutants, tool: all[0]?.tool ?? '' };
  });
  if (entries[0] === undefined) return null;
  const subset = isPart || step.narrow !== undefined;
  writeFiles(step.into, {
    [checkedResultsName]: writeCheckedResults({ tool: entries[0].tool, subset, files: entries }),
  });
  const path = `${basename(step.into)}/${checkedResultsName}`;
  const digests = { [path]: (await digestOfFile(join(step.into, checkedResultsName))) ?? '' };
  return { path, kind: 'mutation', folder: '', digests };
}
