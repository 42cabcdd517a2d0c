// The outcome of a mutation step, as a message and for the run's record.
import { basename, dirname, join } from 'node:path';
import { remembered } from '../../base/collections';
import { count, someOf } from '../../base/words';
import { checkedResultsName, writeCheckedResults } from '../../formats/mutation/checked-results';
import { contains } from '../../languages/nodes';
import type { MutantSite } from '../../model/facts';
import type { Mutant } from '../../model/finding';
import { needsTesting, type TestName } from '../../model/results';
import type { ResultCounts, Step, StepResult } from '../../model/run';
import type { StampedReport, StampedStep } from '../../model/stamp';
import { isUndetected } from '../../reviews/ledger-match';
import { unitsTouching } from '../../results/moved-code';
import { writeFiles } from '../../workspace/process/run-commands';
import { digestOfFile } from '../../workspace/records/digests';
import type { StepRun } from '../run-step';
import type { Recorder } from '../trials/recorder';
import { keyOfTest } from '../trials/test-order';
import type { Trial } from '../trials/trial';
import { rangesOf } from './listings';
import { isDue, type Settled } from './settle';

export function amended(run: StepRun, change: Partial<StepResult>, reports?: readonly StampedReport[]): StepRun {
  const [result, stamped] = [{ ...(run.results[0] as StepResult), ...change }, run.stamped[0] as StampedStep];
  const { outcome } = result;
  // Later lines may quote a test, which the stamp must not.
  const failure = outcome === 'done' ? null : result.message.replace(/\n.*/s, '');
  const finishedAt = new Date().toISOString();
  return {
    ...run,
    results: [result],
    stamped: [{ ...stamped, outcome, failure, finishedAt, reports: reports ?? stamped.reports }],
  };
}

/** Puts the trials' verdicts into the record, so that an export has them too. */
export async function concluded(
  trial: Trial,
  step: Step,
  run: StepRun,
  settled: Settled,
  recorder: Recorder,
): Promise<StepRun> {
  const { tested, unjudged } = settled;
  const result = run.results[0] as StepResult;
  const hasToolsWord = run.output !== undefined && step.listsOnly !== true;
  const isNews = ({ id, atBase }: Mutant): boolean => !hasToolsWord || tested.has(id) || atBase !== undefined;
  const own = await writeVerdicts(step, settled, isNews, hasToolsWord);
  const reports = [...(hasToolsWord ? (run.stamped[0] as StampedStep).reports : []), ...(own ? [own] : [])];
  const mutants = settled.files.flatMap((one) => one.mutants);
  const due = mutants.filter(isDue).length;
  const testedNow = hasToolsWord ? mutants.length - due : tested.size;
  const results: ResultCounts = { tested: testedNow, reused: Math.max(mutants.length - due - testedNow, 0), due };
  const troubles = [
    ...unjudged.flatMap(({ message, run: failed }) => [
      message,
      ...(failed?.lines.slice(-15) ?? []).map((line) => `  ${line}`),
    ]),
    ...recorder.troubles,
  ];
  const nothing = hasToolsWord ? result.message : `${step.tool} found nothing to mutate there.`;
  const first =
    troubles.length > 0
      ? `${count(due, 'mutant')} could not be tested.`
      : mutants.length > 0
        ? figures(mutants)
        : nothing;
  const remarks = remarksOn(step, settled, hasToolsWord);
  const testsFail = unjudged.some((why) => why.run !== undefined && why.run.ending !== 'passed');
  const outcome = troubles.length === 0 ? 'done' : testsFail && step.narrow === undefined ? 'failed' : 'not-run';
  const paths = reports.map(({ path }) => trial.project.root.nameOf(join(dirname(step.into), path)));
  const message = [first, ...troubles, ...remarks].join('\n');
  return amended(run, { outcome, message, results, remarks, reports: hasToolsWord ? result.reports : paths }, reports);
}

function figures(mutants: readonly Mutant[]): string {
  const unbuilt = mutants.filter(({ status }) => status === 'unbuilt').length;
  const missed = `The tests miss ${mutants.filter(isUndetected).length} of ${count(mutants.length, 'mutant')}.`;
  return unbuilt === 0 ? missed : `${missed} ${count(unbuilt, 'lies', 'lie')} in code that this build leaves out.`;
}

function remarksOn(
  step: Step,
  { files, corrected, unconfirmed, undecided, remarks }: Settled,
  hasToolsWord: boolean,
): string[] {
  const bare = files.flatMap(({ version, mutants }) => {
    const part =
      step.commands.length > 0 && step.narrow?.changedSince
        ? step.narrow.parts.find(({ file }) => file === version.file)
        : undefined;
    const units =
      part === undefined
        ? []
        : (rangesOf(part, version)?.flatMap((range) => unitsTouching(version, range)) ?? version.units);
    const isBare = (unit: (typeof units)[number]): boolean =>
      unit.isFunction && !mutants.some(({ range }) => range && contains(unit, { ...range, end: range.start }));
    return [...new Set(units)].filter(isBare).map(({ name }) => `${name} in ${version.file}`);
  });
  const isAudit = step.listsOnly === true && step.narrow === undefined;
  return [
    ...(corrected.size > 0 && hasToolsWord
      ? [`Trials contradicted ${step.tool} on ${count(corrected.size, 'mutant')}.`]
      : []),
    ...(isAudit && corrected.size > 0
      ? [`${count(corrected.size, 'kept result was', 'kept results were')} wrong.`]
      : []),
    ...(bare.length > 0 ? [`${step.tool} makes no mutant in what changed of ${someOf(bare)}.`] : []),
    ...unconfirmed.map(({ message }) => `The survivors have only ${step.tool}'s word. ${message}`),
    ...undecided.map((message) => `The survivors could not be tried at the merge base. ${message}`),
    ...remarks,
  ];
}

async function writeVerdicts(
  step: Step,
  { files }: Settled,
  isWanted: (mutant: Mutant) => boolean,
  isPart: boolean,
): Promise<StampedReport | null> {
  const [tests, indexes]: [{ name: string; path: string }[], Map<string, number>] = [[], new Map()];
  const indexOf = (killer: TestName): number =>
    remembered(indexes, keyOfTest(killer), () => tests.push({ name: killer.titles.join(' '), path: killer.file }) - 1);
  const entries = files.flatMap(({ version, mutants: all }) => {
    const mutants = all.filter(isWanted).map((mutant) => {
      const { range, replacement, mutator, name, description, verdict, atBase } = mutant as Mutant & MutantSite;
      const status = verdict && needsTesting(verdict) ? 'pending' : mutant.status;
      return {
        range,
        replacement,
        mutator,
        name,
        description,
        status,
        atBase,
        killedBy: verdict?.basis?.killer ? indexOf(verdict.basis.killer) : undefined,
      };
    });
    return mutants.length === 0
      ? []
      : { path: version.file, source: version.text.text, mutants, tool: (all[0] as Mutant).tool };
  });
  if (entries[0] === undefined) return null;
  const subset = isPart || (step.narrow !== undefined && step.shard?.isOfWhole !== true);
  writeFiles(step.into, {
    [checkedResultsName]: writeCheckedResults({ tool: entries[0].tool, subset, tests, files: entries }),
  });
  const path = `${basename(step.into)}/${checkedResultsName}`;
  const digests = { [path]: (await digestOfFile(join(step.into, checkedResultsName))) ?? '' };
  return { path, kind: 'mutation', folder: '', digests };
}
