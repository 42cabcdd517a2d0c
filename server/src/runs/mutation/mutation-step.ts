// One mutation step: a tool lists the mutants, they are stored, and trials test them or confirm the tool's verdicts.
import { basename, dirname, join } from 'node:path';
import { contains } from '../../languages/nodes';
import type { ResultBatch } from '../../model/results';
import type { Step, StepResult } from '../../model/run';
import type { StampedStep } from '../../model/stamp';
import { tools } from '../../mutators/registry';
import type { MutationTool } from '../../mutators/tool';
import { unitsTouching } from '../../results/moved-code';
import { StandingResults } from '../../results/standing-results';
import type { RunWatcher } from '../../workspace/process/run-commands';
import { runStep, type StepContext, type StepRun } from '../run-step';
import { hasText } from '../trials/mutant-trials';
import { Recorder } from '../trials/recorder';
import type { Trial } from '../trials/trial';
import { amended, concluded } from './conclusion';
import { listingsOf, ownListings, rangesOf, type StepReport } from './listings';
import { isDue, type FileRanges, settle, type SettleWishes, storedIn } from './settle';
import { likelyCause, runInCopy, writeStarts } from './start-tool';

/** The trial must have read the reports. Throws the signal's reason when cancelled; what is stored by then stays. */
export async function runMutationStep(
  trial: Trial,
  step: Step,
  planned: StampedStep,
  context: StepContext,
  watcher: RunWatcher,
): Promise<StepRun> {
  const tool = step.own === undefined ? tools.find(({ name }) => name === step.tool) : undefined;
  const recorder = new Recorder(trial);
  const wishes = {
    mergeBase: step.narrow?.changedSince,
    everything: step.listsOnly && step.narrow === undefined,
    shard: step.shard,
    listsAll: step.listsOnly,
  };
  const listed =
    tool && ((await scopesIfListed(trial, step, tool)) ?? (tool.list && (await listOwn(trial, step, tool, recorder))));
  if (listed) {
    const results = [{ step, outcome: 'done', message: '', reports: [] }] as const;
    const unstarted = { results, stamped: [planned], building: [], reached: [] };
    return concluded(trial, step, unstarted, await settle(trial, listed, recorder, wishes), recorder);
  }

  if (tool) await writeStarts(trial, step, tool);
  const launch = step.inCopy && ((own: RunWatcher) => runInCopy(trial, step, own));
  const run = await runStep(step, planned, { ...context, launch }, watcher);
  const [result, output] = [run.results[0] as StepResult, run.output];
  const hasFailed = result.outcome !== 'done';
  const cause =
    hasFailed &&
    tool &&
    output &&
    output.ended.exitStatus !== 0 &&
    (await likelyCause(trial, step, tool, output.ended));
  if (hasFailed && !cause) return run;
  const reports = reportsOf(trial, step, run);
  const hasListed = reports.length > 0 && output?.ended.lines.some((line) => step.failedAfterListing?.test(line));
  if (cause && !hasListed)
    return amended(run, { outcome: 'not-run', message: [cause, ...result.message.split('\n').slice(1)].join('\n') });

  // The tests pass without the tool, so trials can test what it has listed.
  const actual: Step = cause ? { ...step, listsOnly: true } : step;
  const listings = await listingsOf(trial, actual, reports);
  recorder.store(listings);
  if (tool === undefined) return run;
  const settled = await settle(trial, listings.map(scopeOf), recorder, {
    ...wishes,
    isUnreached: unreachedIn(step, reports),
  });
  const remarks = cause ? [`${cause} So trials tested its mutants.`] : [];
  return concluded(trial, actual, run, { ...settled, remarks: [...remarks, ...settled.remarks] }, recorder);
}

export async function listOwn(trial: Trial, step: Step, tool: MutationTool, recorder: Recorder): Promise<FileRanges[]> {
  const listings = await ownListings(trial, step, tool);
  recorder.store(listings);
  return listings.map(scopeOf);
}

/** The functions that a listing touches, since a change to one makes all its mutants due. */
function scopeOf({ version, listing }: Pick<ResultBatch, 'version' | 'listing'>): FileRanges {
  return { version, ranges: listing?.ranges?.flatMap((range) => [range, ...unitsTouching(version, range)]) ?? null };
}

/** Null when the tool must run: it has not listed these very lines, or only it can test what is due. */
async function scopesIfListed(trial: Trial, { narrow }: Step, tool: MutationTool): Promise<FileRanges[] | null> {
  const { project, suite } = trial;
  if (!narrow?.changedSince) return null;
  const scopes: FileRanges[] = [];
  for (const part of narrow.parts) {
    const [version, batches] = [await trial.versionOf(part.file), project.results.byFile.get(part.file)];
    if (version === null || batches === undefined) return null;
    const lines = rangesOf(part, version);
    const wanted = tool.runner.takesFunctions ? lines?.flatMap((range) => unitsTouching(version, range)) : lines;
    // Compare whole texts: digests ignore comments, and a comment may suppress mutants.
    const found = new StandingResults(version, batches, suite).listedCode.find(
      ({ batch, listing: { ranges, settings } }) =>
        batch.tool === tool.id &&
        batch.version.text.text === version.text.text &&
        settings === suite.settingsOf(part.file) &&
        (ranges === null || wanted?.every((range) => ranges.some((one) => contains(one, range)))),
    );
    if (found === undefined) return null;
    const scope = scopeOf({ version, listing: { ...found.listing, ranges: lines } });
    if ((await storedIn(trial, scope)).some(({ mutant }) => isDue(mutant) && !hasText(mutant))) return null;
    scopes.push(scope);
  }
  return scopes;
}

function reportsOf({ project, policy }: Trial, step: Step, { stamped, output }: StepRun): StepReport[] {
  const { reports } = stamped[0] as StampedStep;
  // The stamp of a failed step lacks its damaged reports, and the others do not list every mutant.
  if (reports.length !== output?.written.length) return [];
  return reports.flatMap(({ path, folder, source }, at) => {
    const facts = output.written[at]?.facts;
    if (facts?.kind !== 'mutation' || (source && policy.ignores(source.path))) return [];
    return { path: project.root.nameOf(join(dirname(step.into), path)), folder, facts };
  });
}

/** Even a tool that only lists mutants reports which lines are uncovered. */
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
