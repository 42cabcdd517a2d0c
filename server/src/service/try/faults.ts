import { resolve } from 'node:path';
import { breaksSyntax } from '../../analysis/trials/parse-check';
import { applyEdits } from '../../base/edit';
import { isWithin } from '../../base/paths';
import { SourceText, type Span } from '../../base/source-text';
import { count } from '../../base/words';
import { placeOf } from '../../model/findings';
import { filesOf, type Plan, refusal, type Refusal } from '../../model/plan';
import { isRealReason, minimumReasonLength } from '../../model/reason';
import {
  type Fault,
  faultMutator,
  type FaultResult,
  ownTool,
  type ReplayResult,
  type SavedFault,
} from '../../model/trial';
import { faultAt, faultId, faultSite } from '../../reviews/faults/fault-site';
import { faultsFormat } from '../../reviews/faults/format';
import { withWriteLock, writeEdits } from '../../workspace/disk/write';
import { Project } from '../../workspace/project';
import { NoVerdict, withoutVerdict } from '../../runs/trials/no-verdict';
import { Recorder } from '../../runs/trials/recorder';
import type { Outcome, Subject } from '../../runs/trials/subject';
import { testMutants } from '../../runs/trials/test-mutants';
import { Trial, type TrialOptions, type TrialWatcher } from '../../runs/trials/trial';
import { answerTo } from './fault-answer';
import type { Opened } from '../run';

export type { TrialOptions, TrialWatcher };
export interface FaultRequest extends Fault, TrialOptions {
  /** Absolute, or from the opened folder. */
  readonly file: string;
}

/** For each result, a function that stores its verdict once the fault is saved, and returns any errors. */
const keepers = new WeakMap<FaultResult, () => string[]>();

/** Runs the tests against one fault, in a copy of the project. Never throws. */
export async function tryFault(opened: Opened, request: FaultRequest, watcher: TrialWatcher): Promise<FaultResult> {
  const { root } = opened.project;
  const file = root.nameOf(resolve(root.absolute(root.scope), request.file));
  const fault = { file, original: request.original, replacement: request.replacement };
  try {
    return await Trial.use(opened.project, { ...request, withUnsaved: true }, watcher, async (trial) => {
      const [result] = (await tryAll(trial, [fault])) as [FaultResult];
      const { faults } = (await trial.project.analysis()).reviews.lists;
      const troubles = faults.some(({ id }) => id === faultId(fault)) ? keep(result) : [];
      return troubles.length === 0 ? result : { ...result, notes: [...result.notes, ...troubles] };
    });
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
  try {
    return await Trial.use(opened.project, { ...request, withUnsaved: true, afresh: true }, watcher, async (trial) => {
      const { lists } = (await trial.project.analysis()).reviews;
      const invalid =
        request.ids === undefined ? lists.invalidFaults().map((one) => `${placeOf(one)}: ${one.message}`) : [];
      const isWanted = ({ id, file }: SavedFault): boolean =>
        request.ids?.includes(id) ?? isWithin(trial.project.root.scope, file);
      const faults = lists.faults.filter(isWanted);
      if (faults.length + invalid.length === 0)
        throw new NoVerdict(`There is no saved fault in a ${faultsFormat.fileName}. Add one with --save.`);
      const results = await tryAll(trial, faults, (result) => watcher.onResult?.(result));
      const notes = [...invalid, ...new Set(results.flatMap(keep))];
      return { ...summaryOf(results, invalid.length), notes, output: [], faults: results };
    });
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
  keep(result);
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

/** The results are in the order of the faults. */
async function tryAll<Own extends Fault>(
  trial: Trial,
  faults: readonly Own[],
  onResult?: (result: FaultResult & { fault: Own }) => void,
): Promise<(FaultResult & { fault: Own })[]> {
  const { signal } = trial.watcher;
  const results = new Map<Own, FaultResult & { fault: Own }>();
  const end = (result: FaultResult & { fault: Own }): void => {
    results.set(result.fault, result);
    onResult?.(result);
  };
  const subjects: (Subject & { fault: Own; line: number })[] = [];
  for (const fault of faults) {
    let line: number | null = null;
    try {
      const subject = await subjectOf(trial, fault);
      const { version, edit } = subject;
      line = version.text.lineAt(edit.start);
      const faulty = new SourceText(applyEdits(version.text.text, [edit]));
      if (await breaksSyntax(trial.project.syntax, fault.file, version.text, faulty))
        throw new NoVerdict(`With the fault, ${fault.file} does not parse, so no test could judge it.`);
      subjects.push({ ...subject, fault, line });
    } catch (error) {
      end({ ...withoutVerdict(error, signal), fault, line, tests: [] });
    }
  }
  await testMutants(trial, subjects, (subject, outcome) => {
    const { fault, line } = subject;
    const result = { ...answerTo(fault.file, outcome, signal), fault, line };
    if (result.verdict !== 'no-verdict') keepers.set(result, () => record(trial, fault, subject, outcome));
    end(result);
  });
  return faults.flatMap((fault) => results.get(fault) ?? []);
}

/** Throws `NoVerdict`. */
async function subjectOf(trial: Trial, fault: Fault): Promise<Subject> {
  const { file } = fault;
  const [version, cause] = [await trial.versionOf(file), trial.project.files.whyUnreadable(file)];
  if (version === null)
    throw new NoVerdict(cause === null ? `${file} is no file of this project.` : `${file} cannot be read: ${cause}.`);
  const edit = faultSite(fault, version.text);
  if ('why' in edit) throw new NoVerdict(`${edit.why}.`);
  return { version, edit, isByHand: true, likely: [] };
}

function keep(result: FaultResult): string[] {
  return keepers.get(result)?.() ?? [];
}

function record(trial: Trial, fault: Fault, { version, edit }: Subject, outcome: Outcome): string[] {
  const recorder = new Recorder(trial);
  const site = { range: { start: edit.start, end: edit.end }, replacement: edit.text };
  const names = { tool: ownTool, toolFolder: '', mutator: faultMutator, name: faultId(fault), description: null };
  recorder.add(version, { ...site, ...names }, outcome);
  recorder.flush();
  return [...recorder.troubles];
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
