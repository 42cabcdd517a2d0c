// Tests what a listing leaves open: the mutants that are due, and the survivors that would fail the gate.
import type { Range } from '../../base/source-text';
import { contains } from '../../languages/nodes';
import type { Mutant } from '../../model/finding';
import { type FileVersion, needsTesting } from '../../model/results';
import type { Shard } from '../../model/run';
import { fallsTo } from '../../results/shards';
import { isUndetected } from '../../reviews/ledger-match';
import { type Candidate, hasText, seemsUnreached, testCandidates } from '../trials/mutant-trials';
import type { NoVerdict } from '../trials/no-verdict';
import { type Recorder, statusOf } from '../trials/recorder';
import type { TestWishes } from '../trials/test-mutants';
import type { Trial } from '../trials/trial';
import { tryAddedTests } from './idle-trials';
import { tryAtBase } from './old-or-new';

/** The code of one file that a step is about. */
export interface FileRanges {
  readonly version: FileVersion;
  /** Null for all of it. */
  readonly ranges: readonly Range[] | null;
}

export interface Stored extends Candidate {
  /** It would fail the gate, and no baseline guards its file. */
  readonly isUndecided: boolean;
}

export interface Settled {
  /** The stored mutants of each scope, as they now stand. */
  readonly files: readonly { readonly version: FileVersion; readonly mutants: readonly Mutant[] }[];
  /** The ids of the mutants that were tested, and of those whose earlier verdict a trial contradicted. */
  readonly tested: ReadonlySet<string>;
  readonly corrected: ReadonlySet<string>;
  /** Why some mutants have no verdict, and why some of the tool's survivors could not be confirmed. */
  readonly unjudged: readonly NoVerdict[];
  readonly unconfirmed: readonly NoVerdict[];
  /** Why some survivors could not be tried at the merge base. */
  readonly undecided: readonly string[];
  readonly remarks: readonly string[];
}

export interface SettleWishes extends TestWishes {
  /** Also test the mutants whose verdicts are current. */
  readonly everything?: boolean;
  /** The commit at which survivors are tried too. */
  readonly mergeBase?: string | null;
  readonly shard?: Shard;
  /** The scopes hold the mutants of all shards, so this shard must pick out its own. */
  readonly listsAll?: boolean;
  /** What the tool's own coverage says. */
  isUnreached?(version: FileVersion, mutant: Mutant): boolean | undefined;
}

export async function storedIn(trial: Trial, { version, ranges }: FileRanges): Promise<Stored[]> {
  const result = await (await trial.project.analysis()).file(version.file);
  const open = result?.findings.filter((one) => one.state === 'open' && !one.baselined && one.mutant) ?? [];
  const failing = new Map(open.map((one) => [one.mutant, one]));
  const isInside = ({ range }: Mutant): boolean =>
    range !== null && (ranges?.some((one) => contains(one, { start: range.start, end: range.start })) ?? true);
  return (result?.allMutants ?? [])
    .filter((mutant) => mutant.verdict !== undefined && !mutant.outdated && isInside(mutant))
    .map((mutant) => ({
      mutant,
      version,
      isConfirmation: failing.has(mutant) && mutant.verdict?.isDue === false && !mutant.verdict.isConfirmed,
      isUndecided: failing.has(mutant) && failing.get(mutant)?.newSinceBaseline !== true && !isDue(mutant),
      seemsUnreached: seemsUnreached(result?.coverage ?? null, version, mutant),
    }));
}

export function isDue(mutant: Mutant): boolean {
  const { verdict } = mutant;
  return verdict !== undefined && (needsTesting(verdict) || (verdict.isDue && isUndetected(mutant)));
}

export async function settle(
  trial: Trial,
  scopes: readonly FileRanges[],
  recorder: Recorder,
  wishes: SettleWishes = {},
): Promise<Settled> {
  const { project, suite } = trial;
  const all = async (): Promise<Stored[][]> => {
    await project.refreshResults(suite);
    const found: Stored[][] = [];
    const isOwn = ({ mutant }: Stored): boolean =>
      !wishes.shard || !wishes.listsAll || fallsTo(wishes.shard, mutant.id);
    for (const scope of scopes) found.push((await storedIn(trial, scope)).filter(isOwn));
    return found;
  };
  const before = await all();
  const wanted = before.flat().flatMap((candidate) => {
    const { mutant, version } = candidate;
    const isConfirmation =
      candidate.isConfirmation === true && wishes.unconfirmed !== true && wishes.everything !== true;
    const isOld = (mutant.verdict?.at ?? 0) < (trial.options.afreshSince ?? Infinity) && mutant.status !== 'ignored';
    const isWanted = isDue(mutant) || isConfirmation || (wishes.everything === true && isOld);
    const hint = wishes.isUnreached?.(version, mutant) ?? candidate.seemsUnreached;
    return isWanted && hasText(mutant) ? { ...candidate, isConfirmation, seemsUnreached: hint } : [];
  });
  const outcomes = await testCandidates(trial, wanted, recorder, wishes);
  trial.watcher.signal.throwIfAborted();
  const [tested, corrected] = [new Set<string>(), new Set<string>()];
  const [unjudged, unconfirmed] = [new Map<string, NoVerdict>(), new Map<string, NoVerdict>()];
  for (const { mutant, isConfirmation } of wanted) {
    const outcome = outcomes.get(mutant);
    const status = outcome && statusOf(outcome);
    if (outcome?.why) (isConfirmation ? unconfirmed : unjudged).set(outcome.why.message, outcome.why);
    if (!status) continue;
    tested.add(mutant.id);
    if (!isDue(mutant) && isUndetected({ status }) !== isUndetected(mutant)) corrected.add(mutant.id);
  }
  let after = wanted.length === 0 ? before : await all();
  const survivors = after.flat().filter(({ isUndecided }) => isUndecided);
  const undecided: string[] = [];
  if (wishes.mergeBase && survivors.length > 0) {
    undecided.push(...(await tryAtBase(trial, wishes.mergeBase, survivors, recorder)));
    after = await all();
  }
  const files = scopes.map(({ version }, at) => ({ version, mutants: (after[at] ?? []).map(({ mutant }) => mutant) }));
  // One shard cannot call a test idle, since it may kill the mutants of another shard.
  const remarks =
    wishes.mergeBase && !wishes.shard ? await tryAddedTests(trial, wishes.mergeBase, files, recorder) : [];
  return {
    files,
    remarks,
    tested,
    corrected,
    undecided,
    unjudged: [...unjudged.values()],
    unconfirmed: [...unconfirmed.values()],
  };
}
