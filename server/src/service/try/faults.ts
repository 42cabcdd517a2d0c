import { resolve } from 'node:path';
import { fingerprintOf } from '../../analysis/mutants/mutant-findings';
import { isWithin } from '../../base/paths';
import type { Span } from '../../base/source-text';
import { count } from '../../base/words';
import { placeOf } from '../../model/findings';
import { filesOf, type Plan, refusal, type Refusal } from '../../model/plan';
import { isRealReason, minimumReasonLength } from '../../model/reason';
import type { Fault, FaultResult, ReplayResult, SavedFault } from '../../model/trial';
import { faultAt, faultId, faultSite } from '../../reviews/faults/fault-site';
import { faultsFormat } from '../../reviews/faults/format';
import { withWriteLock, writeEdits } from '../../workspace/disk/write';
import { Project } from '../../workspace/project';
import { judgeFault } from './judge-fault';
import {
  NoVerdict,
  type Opened,
  type Runs,
  Trial,
  type TrialOptions,
  type TrialWatcher,
  withoutVerdict,
} from './trial';

export type { Opened, TrialOptions, TrialWatcher };

export interface FaultRequest extends TrialOptions {
  /** Absolute, or from the opened folder. */
  readonly file: string;
  readonly original: string;
  readonly replacement: string;
  /** Take no earlier pass of the tests on trust, as before the fault is saved. */
  readonly afresh?: boolean;
}

/** For this long, a pass of the tests holds for the next fault on the same files. */
const trustedMilliseconds = 10 * 60_000;
const unstored = '`unproven check` will not know of this verdict, since the cache folder cannot be written.';

/** Runs the tests against one fault, in a copy of the project. Never throws. */
export async function tryFault(opened: Opened, request: FaultRequest, watcher: TrialWatcher): Promise<FaultResult> {
  const { root } = opened.project;
  const file = root.nameOf(resolve(root.absolute(root.scope), request.file));
  const fault = { file, original: request.original, replacement: request.replacement };
  try {
    const trial = await Trial.open(opened, request, watcher);
    lineOf(trial, fault);
    const passedSince = Date.now() - (request.afresh === true ? 0 : trustedMilliseconds);
    const result = await trial.inCopy((runs) => tryIn(runs, fault, passedSince));
    const { faults } = (await trial.project.analysis()).reviews.lists;
    const isSaved = faults.some(({ id }) => id === faultId(fault));
    return !isSaved || record(trial.project, result) ? result : { ...result, notes: [...result.notes, unstored] };
  } catch (error) {
    return { ...withoutVerdict(error, watcher.signal), fault, line: null, tests: [] };
  }
}

/** The fault for a selection in a file, which is named from the root. Null when the file cannot be read. */
export function selectedFault({ project }: Opened, file: string, span: Span, replacement: string): Fault | null {
  const text = project.files.text(file);
  return text && faultAt(file, text, text.rangeOf(span), replacement);
}

/** Replays the saved faults of the opened folder, or those of them with these ids. Never throws. */
export async function replayFaults(
  opened: Opened,
  request: TrialOptions & { readonly ids?: readonly string[] },
  watcher: TrialWatcher & { onResult?(result: ReplayResult['faults'][number]): void },
): Promise<ReplayResult> {
  const results: ReplayResult['faults'][number][] = [];
  try {
    const trial = await Trial.open(opened, request, watcher);
    const { lists } = (await trial.project.analysis()).reviews;
    const invalid =
      request.ids === undefined ? lists.invalidFaults().map((one) => `${placeOf(one)}: ${one.message}`) : [];
    const isWanted = ({ id, file }: SavedFault): boolean =>
      request.ids?.includes(id) ?? isWithin(trial.project.root.scope, file);
    const faults = lists.faults.filter(isWanted);
    if (faults.length + invalid.length === 0)
      throw new NoVerdict(`There is no saved fault in a ${faultsFormat.fileName}. Add one with --save.`);
    const startedAt = Date.now();
    await trial.inCopy(async (runs) => {
      for (const fault of faults) {
        const result = { ...(await tryIn(runs, fault, startedAt)), fault };
        watcher.signal.throwIfAborted();
        results.push(result);
        watcher.onResult?.(result);
      }
      // Something that broke on the way, such as a database, would have made every later fault look noticed.
      for (const step of runs.unconfirmed.values()) await runs.mustPass(step, true);
    });
    const isStored = results.map((result) => record(trial.project, result)).every(Boolean);
    return {
      ...summaryOf(results, invalid.length),
      notes: [...invalid, ...(isStored ? [] : [unstored])],
      output: [],
      faults: results,
    };
  } catch (error) {
    return { ...withoutVerdict(error, watcher.signal), faults: [] };
  }
}

/** The edit that keeps a fault. Its verdict is remembered, so that its hover can tell of it. */
export async function planSave({ project }: Opened, result: FaultResult, reason: string): Promise<Plan | Refusal> {
  const { fault, verdict } = result;
  if (!isRealReason(reason)) return refusal(`Give a reason of at least ${minimumReasonLength} characters.`);
  if (verdict === 'no-verdict') return refusal('A fault without a verdict is not saved.', 'cannot-judge');
  const { lists } = (await project.analysis()).reviews;
  const twin = lists.faults.find(({ id }) => id === faultId(fault));
  if (twin !== undefined)
    return { edits: [], summary: `This fault is saved already, in ${twin.entry.file}:${twin.entry.line}.` };
  const plan = lists.planFault(fault, reason.trim());
  if ('refused' in plan) return plan;
  record(project, result);
  const warning = verdict === 'noticed' ? '' : ' It is a survivor until a replay shows that a test notices it.';
  return { edits: plan.edits, summary: `Saved the fault in ${filesOf(plan.edits)}.${warning}` };
}

/** Plans and writes under one lock, so that two commands at once both land. */
export function saveFault({ project: { root } }: Opened, result: FaultResult, reason: string): Promise<Plan | Refusal> {
  return withWriteLock(root.path, async () => {
    const project = new Project(root.absolute(root.scope), { scanOnly: true });
    await project.refresh();
    const plan = await planSave({ project }, result, reason);
    if ('edits' in plan) await writeEdits(root.path, plan.edits);
    return plan;
  });
}

async function tryIn(runs: Runs, fault: Fault, passedSince: number): Promise<FaultResult> {
  let line: number | null = null;
  try {
    line = lineOf(runs.trial, fault);
    return { ...(await judgeFault(runs, fault, passedSince)), output: [], fault, line };
  } catch (error) {
    return { ...withoutVerdict(error, runs.trial.watcher.signal), fault, line, tests: [] };
  }
}

function lineOf({ project: { files } }: Trial, fault: Fault): number {
  const { file } = fault;
  const text = files.text(file);
  const cause = files.whyUnreadable(file);
  if (text === null)
    throw new NoVerdict(cause === null ? `${file} is no file of this project.` : `${file} cannot be read: ${cause}.`);
  const site = faultSite(fault, text);
  if ('why' in site) throw new NoVerdict(`${site.why}.`);
  return text.lineAt(site.start);
}

/** False when the cache cannot be written. */
function record({ history, files }: Project, { fault, verdict, tests }: FaultResult): boolean {
  if (verdict === 'no-verdict') return true;
  const fingerprint = fingerprintOf(fault.file, files);
  const replay = { at: Date.now(), noticed: verdict === 'noticed', tests: tests.slice(0, 20), fingerprint };
  return history.replays.record(faultId(fault), replay);
}

function summaryOf(results: readonly FaultResult[], invalid: number): Pick<ReplayResult, 'verdict' | 'message'> {
  const having = (wanted: FaultResult['verdict']): number => results.filter(({ verdict }) => verdict === wanted).length;
  const [missed, unjudged] = [having('not-noticed'), having('no-verdict')];
  const parts = [
    `The tests notice ${having('noticed')} of ${count(results.length, 'saved fault')}.`,
    ...(missed === 0 ? [] : [`${count(missed, 'survives', 'survive')}.`]),
    ...(unjudged === 0 ? [] : [`${count(unjudged, 'has', 'have')} no verdict.`]),
    ...(invalid === 0 ? [] : ['Some entries cannot be tried.']),
  ];
  const verdict = unjudged + invalid > 0 ? 'no-verdict' : missed > 0 ? 'not-noticed' : 'noticed';
  return { verdict, message: parts.join(' ') };
}
