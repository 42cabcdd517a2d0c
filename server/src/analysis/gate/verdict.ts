import { byText, concatenated, groupBy, sum } from '../../base/collections';
import { isWithin } from '../../base/paths';
import { mapInTurns, type Pause } from '../../base/pause';
import { count, someOf } from '../../base/words';
import type { Policy } from '../../config/policy';
import type { Evidence, ReportStatus } from '../../model/evidence';
import type { FileProblem, Finding } from '../../model/finding';
import { bySourceOrder, isMutantFinding, placeOf } from '../../model/findings';
import { findingKinds, isCodeKind, kinds, urgentKinds } from '../../model/kinds';
import { withoutLineFindings } from '../../model/line-finding';
import { isSavedFault } from '../../model/trial';
import { changedCoverage, type ChangedCoverage, changedFloor, type Changes, onChangedLines } from './changed-lines';
import {
  coverageOf,
  type Figure,
  type MutationFigure,
  mutationOf,
  type PackageFigures,
  packageFigures,
  type ScopedFiles,
} from './figures';
import {
  againstFloorsAtBase,
  type FloorAtBase,
  floorFindings,
  type FloorResult,
  judgeFloors,
  subjectOf,
} from './floors';
import { asLastProved, undecided } from './merge-base';
import { type MutationReach, mutationReach } from './mutation-reach';

export interface GateOptions {
  /** Fail on an outdated report. */
  readonly strict: boolean;
  /** Judge the skip scan and the reviewed lists alone. */
  readonly scanOnly: boolean;
  /** Keep only findings on these lines; or why they could not be had. */
  readonly changes: Changes | { readonly error: string } | null;
  readonly floorsAtBase?: readonly FloorAtBase[];
  /** A sentence for each required job that has sent no report. */
  readonly missingJobs?: readonly string[];
  /** Only the code in these files and folders is judged. */
  readonly paths?: readonly string[];
  readonly pause: Pause;
}

export interface Verdict {
  readonly outcome: 'holds' | 'fails' | 'cannot-judge';
  readonly evidence: Evidence;
  /** Open and reviewed, in source order. The list is long, so it is made when first asked for. */
  readonly findings: readonly Finding[];
  /** The same in one list for each file. Most lists keep their identity between verdicts, so they can be cache keys. */
  readonly byFile: readonly (readonly Finding[])[];
  /** The same without uncovered runs and partial branches. */
  readonly besidesLines: readonly Finding[];
  readonly failing: readonly Finding[];
  /** Why the gate cannot judge, one sentence each. */
  readonly blockers: readonly string[];
  /** Those of them that lie in a file of settings or a reviewed list. */
  readonly problems: readonly FileProblem[];
  /** Why it fails, a few words each. */
  readonly reasons: readonly string[];
  /** Every report that was read. */
  readonly reports: readonly ReportStatus[];
  readonly outdatedReports: readonly string[];
  readonly floors: readonly FloorResult[];
  readonly coverage: Figure | null;
  readonly mutation: MutationFigure | null;
  readonly mutationReach: MutationReach;
  readonly packages: readonly PackageFigures[];
  readonly changed: ChangedCoverage | null;
  /** Why all lines are judged although only the changed ones were asked for. */
  readonly whyUnfiltered: string | null;
}

/** Applies the policy to the evidence. */
export async function judge(
  evidence: Evidence,
  policy: Policy,
  files: ScopedFiles,
  options: GateOptions,
): Promise<Verdict> {
  const { pause } = options;
  const changes = options.changes === null || 'error' in options.changes ? null : options.changes;
  const changed = changes === null || options.scanOnly ? null : await changedCoverage(evidence, changes, policy, files);
  const allFloors = evidence.usable
    ? [...(await judgeFloors(evidence, policy, files, pause, changed?.missed)), ...changedFloor(changed, policy)]
    : [];
  const scored = allFloors.filter(({ noScore }) => noScore === undefined);
  const floors = againstFloorsAtBase(scored, options.floorsAtBase ?? []);
  const unscored = allFloors.filter(({ noScore }) => noScore !== undefined);
  // A check of the changed lines is what narrow runs are for, and there each survivor counts by itself.
  const isNeeded = ({ advisory }: FloorResult): boolean => changes === null && options.paths === undefined && !advisory;
  const leftOut = unscored.filter((floor) => !isNeeded(floor)).map(unscoredFloor);

  const untested = options.scanOnly ? [] : untestedGuards(evidence);

  const all = inPaths(await inSourceOrder(evidence, floorFindings(floors), pause), options.paths);
  const byFile = changes === null ? all.map(asLastProved) : await onChangedLines(all, changes, files, pause);
  const besidesLines = concatenated(await mapInTurns(byFile, pause, withoutLineFindings));
  const failing = besidesLines.filter(failsTheGate(floors));
  let findings: readonly Finding[] | undefined;

  const reports = shownReports(evidence);
  const { outdatedReports } = evidence;
  const tallies = await mapInTurns(evidence.files, pause, ({ mutants }) => mutants);
  const packages = await packageFigures(evidence, policy, files, pause);
  const problems = [...policy.problems, ...evidence.problems];
  const whyUnfiltered = options.changes !== null && 'error' in options.changes ? options.changes.error : null;
  const hadNothingToMutate =
    evidence.runs?.provedSince.includes(changes?.commit ?? '') === true &&
    policy.floors.every(({ measure }) => measure === 'mutation') &&
    policy.changedFloor === null;
  const blockers = [
    ...problems.map((problem) => `${placeOf(problem)}: ${problem.message}`),
    ...(whyUnfiltered === null ? [] : [whyUnfiltered]),
    ...reports.filter(isBroken).map(({ path, status, message }) => `${path} is ${status}: ${message}`),
    ...(evidence.tests === null ? reports.filter(isUnreadTests).map(({ path, message }) => `${path}: ${message}`) : []),
    ...evidence.unaccounted,
    ...(evidence.runs?.blockers ?? []),
    ...(options.missingJobs ?? []),
    ...(changes === null ? [] : undecided(all, besidesLines, changes.commit)),
    ...(options.strict ? untested : []),
    ...floors.flatMap(ambiguousFloor),
    ...unscored.filter(isNeeded).map(unscoredFloor),
    ...(evidence.usable || options.scanOnly || hasBadRun(evidence) || hadNothingToMutate ? [] : [noUsableReport]),
  ];
  const reasons = [
    ...failingByKind(failing),
    ...(options.strict && outdatedReports.length > 0 ? [count(outdatedReports.length, 'outdated report')] : []),
  ];
  return {
    outcome: blockers.length > 0 ? 'cannot-judge' : reasons.length > 0 ? 'fails' : 'holds',
    evidence: { ...evidence, warnings: [...evidence.warnings, ...leftOut, ...(options.strict ? [] : untested)] },
    get findings(): readonly Finding[] {
      findings ??= concatenated(byFile);
      return findings;
    },
    byFile,
    besidesLines,
    failing,
    blockers,
    problems,
    reasons,
    reports,
    outdatedReports,
    floors,
    coverage: coverageOf(evidence.files),
    mutation: mutationOf(concatenated([...tallies, evidence.unplacedMutants])),
    mutationReach: mutationReach(
      evidence.files,
      sum(packages, ({ sourceFiles }) => sourceFiles),
    ),
    packages,
    changed,
    whyUnfiltered,
  };
}

/** Each file's findings are in order already, and sorting a hundred thousand again would hold up the editor. */
async function inSourceOrder(
  evidence: Evidence,
  more: readonly Finding[],
  pause: Pause,
): Promise<(readonly Finding[])[]> {
  const added = groupBy([...evidence.elsewhere, ...more].sort(bySourceOrder), (finding) => finding.file);
  const known = await mapInTurns(evidence.files, pause, ({ file, findings }) => {
    const others = added.get(file);
    added.delete(file);
    return { file, findings: others === undefined ? findings : [...findings, ...others].sort(bySourceOrder) };
  });
  const unknown = [...added].flatMap(([file, findings]) => (file === null ? [] : [{ file, findings }]));
  const all = [...known, ...unknown].sort((a, b) => byText(a.file, b.file));
  return [...all.map(({ findings }) => findings), added.get(null) ?? []];
}

function inPaths(all: (readonly Finding[])[], paths: readonly string[] | undefined): (readonly Finding[])[] {
  if (paths === undefined) return all;
  const isInPaths = (file: string | null): boolean =>
    file === null ? paths.includes('') : paths.some((path) => isWithin(path, file));
  const isWanted = ({ file, kind }: Finding): boolean => !isCodeKind(kind) || isInPaths(file);
  return all.map((findings) => findings.filter(isWanted));
}

export function isBroken({ status }: ReportStatus): boolean {
  return status === 'unreadable' || status === 'partial';
}

/** When no other report has the tests' results, a failure in this one would go unseen. */
function isUnreadTests({ status, kind, format }: ReportStatus): boolean {
  return status === 'unrelated' && kind === 'tests' && format === null;
}

/** A run that failed or broke off explains by itself why there is no report. */
export function hasBadRun({ runs }: Evidence): boolean {
  return runs !== undefined && runs.failures.length + runs.blockers.length > 0;
}

const noUsableReport =
  'There is no usable report. `unproven run` writes reports, and `unproven doctor` shows what was found.';

/**
 * Files that are not reports are shown only when no report is usable, since the user may have meant them as reports.
 */
function shownReports({ reports, usable }: Evidence): ReportStatus[] {
  if (usable) return reports.filter(({ status, kind }) => status !== 'unrelated' || kind !== null);
  const isOfNoUse = ({ status, placed, unmatched }: ReportStatus): boolean =>
    status === 'unrelated' || (status === 'ok' && placed === 0 && unmatched.length > 0);
  return reports.map((report) => (isOfNoUse(report) ? { ...report, status: 'unreadable' } : report));
}

function untestedGuards({ change }: Evidence): string[] {
  if (change === undefined || change.untested.length === 0) return [];
  return [
    `The baseline guards ${someOf(change.untested)}, and no mutation result has arrived for this change. Run \`unproven prove\`.`,
  ];
}

function unscoredFloor({ label, noScore }: FloorResult): string {
  return `The mutation floor on ${subjectOf(label)} cannot be judged: ${noScore}. Run the mutation tool on all of it.`;
}

function ambiguousFloor({ label, ambiguous, advisory }: FloorResult): string[] {
  const path = ambiguous[0]?.path;
  if (path === undefined || advisory) return [];
  const files = someOf(ambiguous.filter((one) => one.path === path).map(({ file }) => file));
  return [
    `The floor on ${label} cannot be judged: ${path} could not be placed, and may be ${files}. Map it under [paths] in unproven.toml, or add it to \`exclude\` if it is no source of this project.`,
  ];
}

/** Where a mutation score has a floor, the score decides instead of each mutant that the baseline has no say on. */
function failsTheGate(floors: readonly FloorResult[]): (finding: Finding) => boolean {
  const scored = floors.filter(({ measure }) => measure === 'mutation');
  const scoredFiles = new Set<string | null>(scored.flatMap(({ files }) => files));
  const tallies = scored.flatMap((floor) => floor.tallies);
  const talliesByFile = groupBy(tallies, ({ file }) => file);
  return (finding) => {
    if (finding.state === 'reviewed' || finding.advisory || kinds[finding.kind].failure === null) return false;
    const { file, report, baselined = false, newSinceBaseline = false } = finding;
    if (baselined || newSinceBaseline) return newSinceBaseline;
    // No score counts a saved fault.
    if (isSavedFault(finding.mutant)) return true;
    const isScored = scoredFiles.has(file) || talliesByFile.get(file)?.some((tally) => tally.report === report);
    return !isMutantFinding(finding) || !isScored;
  };
}

function failingByKind(failing: readonly Finding[]): string[] {
  return [...new Set([...urgentKinds, ...findingKinds])].flatMap((kind) => {
    const { failure } = kinds[kind];
    const amount = failing.filter((finding) => finding.kind === kind).length;
    return failure === null || amount === 0 ? [] : count(amount, failure[0], failure[1]);
  });
}
