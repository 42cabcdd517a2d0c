import { describeChange } from '../analysis/mutants/mutant-findings';
import { failedTests, labelOf } from '../analysis/trials/run-outcome';
import { groupBy } from '../base/collections';
import { commandLine } from '../base/command-line';
import { folderLabel, isWithin } from '../base/paths';
import type { MutantStatus } from '../model/facts';
import type { Finding, Mutant } from '../model/finding';
import { isMutantFinding, placeOf } from '../model/findings';
import { refusal, type Refusal } from '../model/plan';
import type { SourceText } from '../base/source-text';
import { type RetestedMutant, type RetestProblem, type RetestReport, worstOutcome } from '../model/retest';
import { isSavedFault } from '../model/trial';
import { type Candidate, hasText, seemsUnreached, testCandidates } from '../runs/trials/mutant-trials';
import { asNoVerdict, type NoVerdict } from '../runs/trials/no-verdict';
import { Recorder, statusOf } from '../runs/trials/recorder';
import { commandsFor } from '../runs/trials/test-commands';
import { Trial, type TrialWatcher } from '../runs/trials/trial';
import type { Project } from '../workspace/project';
import { type Analysed, findingsById, type Judged } from './judged';
import { retestWithTool } from './retest-with-tool';
import { resolveTargets } from './targets';
import { replayFaults } from './try/faults';

export interface RetestRequest extends TrialWatcher {
  /** Ids, starts of ids, files and folders. None means every open mutant, and every one that is due. */
  readonly targets: readonly string[];
  /** The absolute folder that paths start from. By default it is the root. */
  readonly from?: string;
}

/** Re-tests the findings that are named, and the open and the due mutants in the paths that are. */
export async function retest(judged: Judged, request: RetestRequest): Promise<RetestReport | Refusal> {
  const { verdict, project } = judged;
  if (verdict.whyUnfiltered !== null) return refusal(verdict.whyUnfiltered, 'cannot-judge');
  const stored = await storedWithIds(judged, request.targets);
  const others = request.targets.filter((target) => !stored.has(target));
  const wanted = resolveTargets(judged, others, request.from ?? project.root.path);
  if ('refused' in wanted) return wanted;
  const paths = request.targets.length === 0 ? [''] : wanted.paths;
  // "No survivor is left" must not be said of code that no report has tested.
  const mutated = verdict.evidence.files.filter(
    ({ mutants, findings, stored }) => mutants.length > 0 || stored !== undefined || findings.some(isMutantFinding),
  );
  const unknown = paths.find((path) => !mutated.some(({ file }) => isWithin(path, file)));
  const cause = verdict.blockers[0] ?? 'Run the mutation tool first.';
  if (unknown !== undefined)
    return refusal(`No mutation report has a mutant in ${folderLabel(unknown)}. ${cause}`, 'cannot-judge');
  const isWanted = (file: string | null): boolean => paths.some((path) => isWithin(path, file ?? ''));
  const open = verdict.besidesLines.filter((one) => one.state === 'open' && isMutantFinding(one) && isWanted(one.file));
  const due = await dueIn(
    judged,
    mutated.flatMap(({ file, stored }) => (stored?.due && isWanted(file) ? file : [])),
  );
  const findings = [...new Set([...wanted.named, ...stored.values(), ...open, ...due])];
  if (findings.length === 0 && verdict.blockers.length > 0) return refusal(cause, 'cannot-judge');
  const report = await retestFindings(judged, findings, request);
  return paths.length === 0 ? report : { ...report, warnings: [...verdict.blockers, ...report.warnings] };
}

/** Wraps a mutant that is not a finding in the finding that it would be if it survived. */
function findingOf(mutant: Mutant, text: SourceText): Finding {
  const { id, file, range, outdated, report } = mutant;
  const fixed = { kind: 'survivor', state: 'open', advisory: false, message: '' } as const;
  return { ...fixed, id, outdated, file, span: range && text.spanOf(range), report, mutant };
}

/** Looks up ids that match no finding among the stored mutants, which may have been killed since the user saw them. */
async function storedWithIds(judged: Judged, targets: readonly string[]): Promise<Map<string, Finding>> {
  const ids = targets.filter((one) => /^[\da-f]{4,16}$/.test(one) && 'refused' in findingsById(judged, [one]));
  const all: Finding[] = [];
  for (const { file } of ids.length === 0 ? [] : judged.verdict.evidence.files.filter(({ stored }) => stored)) {
    const result = await judged.analysis.file(file);
    const named = result?.allMutants.filter(({ id }) => ids.some((start) => id.startsWith(start))) ?? [];
    if (result !== null) all.push(...named.map((mutant) => findingOf(mutant, result.text)));
  }
  return new Map(
    ids.flatMap((start) => {
      const [only, other] = all.filter(({ id }) => id.startsWith(start));
      return only === undefined || other !== undefined ? [] : [[start, only] as const];
    }),
  );
}

/** The mutants without a current verdict. */
async function dueIn({ analysis, project }: Analysed, files: readonly string[]): Promise<Finding[]> {
  const due: Finding[] = [];
  for (const file of files) {
    const result = await analysis.file(file);
    const own = result?.stored?.due.map((mutant) => findingOf(mutant, result.text)) ?? [];
    due.push(...(await project.onChangedLines(own)));
  }
  return due;
}
type MutantAnswer = Pick<RetestedMutant, 'outcome' | 'message' | 'testFiles'>;

/** Tests the mutants in the kept copy, and stores each verdict as it comes. */
export async function retestFindings(
  opened: Analysed,
  findings: readonly Finding[],
  watcher: TrialWatcher,
): Promise<RetestReport> {
  const { project } = opened;
  const refusals = new Map(findings.map((finding) => [finding, whyNotRun(finding, project)]));
  const wanted = findings.flatMap((finding) => (refusals.get(finding) === null ? (finding.mutant ?? []) : []));
  const kinds = groupBy(wanted, (mutant) => (isSavedFault(mutant) ? 'fault' : hasText(mutant) ? 'text' : 'line'));
  const verdicts = new Map<Mutant, MutantAnswer>();
  const [problems, warnings]: [RetestProblem[], string[]] = [[], []];
  let rest = notRun('The re-test was cancelled.');
  try {
    await inTrial(opened, kinds.get('text') ?? [], watcher, { verdicts, problems, warnings });
    watcher.signal.throwIfAborted();
    const byTool = await retestWithTool(project, kinds.get('line') ?? [], watcher);
    for (const [mutant, own] of byTool.statuses) verdicts.set(mutant, 'why' in own ? notRun(own.why) : verdictOf(own));
    problems.push(...byTool.problems);
    for (const [mutant, verdict] of await replayed(kinds.get('fault') ?? [], project, watcher))
      verdicts.set(mutant, verdict);
  } catch (error) {
    if (!watcher.signal.aborted) rest = notRun(asNoVerdict(error).message);
  }
  const mutants = findings.map((finding) => {
    const { id, mutant, file, span, message } = finding;
    const refused = refusals.get(finding) ?? null;
    const change = mutant === undefined ? message : describeChange(mutant);
    const verdict = refused === null ? ((mutant && verdicts.get(mutant)) ?? rest) : notRun(refused);
    return { id, file, line: span?.start.line ?? null, tool: mutant?.tool ?? null, change, ...verdict };
  });
  return { outcome: worstOutcome(mutants), mutants, others: [], problems, warnings };
}

async function inTrial(
  { project, analysis }: Analysed,
  mutants: readonly Mutant[],
  watcher: TrialWatcher,
  found: { verdicts: Map<Mutant, MutantAnswer>; problems: RetestProblem[]; warnings: string[] },
): Promise<void> {
  if (mutants.length === 0) return;
  const results = new Map<string | null, Awaited<ReturnType<typeof analysis.file>>>();
  for (const { file } of mutants) if (!results.has(file)) results.set(file, await analysis.file(file ?? ''));
  await Trial.use(project, {}, watcher, async (trial) => {
    const candidates: Candidate[] = [];
    for (const mutant of mutants) {
      const [version, result] = [await trial.versionOf(mutant.file ?? ''), results.get(mutant.file)];
      if (version === null || version.text.text !== result?.text.text)
        found.verdicts.set(mutant, notRun(`${mutant.file} is not as it was saved. Save it and try again.`));
      else candidates.push({ mutant, version, seemsUnreached: seemsUnreached(result.coverage, version, mutant) });
    }
    const recorder = new Recorder(trial);
    const outcomes = await testCandidates(trial, candidates, recorder);
    const changed = trial.changedFile(mutants.map(({ file }) => file ?? ''));
    for (const [mutant, outcome] of outcomes) {
      const { why, killer, suspects = [] } = outcome;
      const status = statusOf(outcome);
      const testFiles = [...new Set((killer ? [killer] : suspects).map(({ file }) => file))];
      const verdict =
        changed !== undefined
          ? notRun(
              `${changed} changed while the mutant was being tested, so the result is about other code. Re-test it again.`,
            )
          : status === null
            ? notRun(why?.message ?? '')
            : verdictOf({ status, testFiles });
      found.verdicts.set(mutant, verdict);
      if (why?.run && !found.problems.some(({ message }) => message === why.message))
        found.problems.push(await problemOf(trial, mutant, why));
    }
    if (changed === undefined) found.warnings.push(...recorder.troubles);
  });
}

async function problemOf(trial: Trial, { tool, file }: Mutant, { message, run }: NoVerdict): Promise<RetestProblem> {
  const step = (await commandsFor(trial, file ?? ''))[0]?.stepFor('');
  const [failed, log] = [run ? failedTests(run).map(labelOf) : [], run?.lines.slice(-15) ?? []];
  const words = step?.commands[0]?.words.filter((word) => word !== 'unproven_observer' && word !== '-json') ?? [];
  return { tool, folder: step?.folder ?? '', message, failedTests: failed, log, command: commandLine(words) };
}

async function replayed(
  faults: readonly Mutant[],
  project: Project,
  watcher: TrialWatcher,
): Promise<[Mutant, MutantAnswer][]> {
  if (faults.length === 0) return [];
  const all = await replayFaults({ project }, { ids: faults.map(({ id }) => id) }, watcher);
  const outcomes = { noticed: 'killed', 'not-noticed': 'survived', 'no-verdict': 'not-run' } as const;
  return faults.map((mutant) => {
    const own = all.faults.find(({ fault }) => fault.id === mutant.id);
    return [mutant, { outcome: outcomes[own?.verdict ?? 'no-verdict'], message: (own ?? all).message, testFiles: [] }];
  });
}

function whyNotRun(finding: Finding, { settings, files }: Project): string | null {
  const { file } = finding;
  if (!settings.trusted)
    return "A re-test runs the project's own tools, which Restricted Mode forbids. Trust this workspace first.";
  if (!isMutantFinding(finding) || finding.mutant === undefined)
    return `${finding.id} is a finding of kind ${finding.kind}. Only a mutant can be re-tested.`;
  if (file === null) return 'This mutant has no file in the project. `unproven doctor` says how to map its path.';
  if (isSavedFault(finding.mutant)) return null;
  if (finding.outdated || finding.mutant.range === null)
    return `The mutant at ${placeOf(finding)} is outdated: its code may have changed since the report. Run the mutation tool again.`;
  return files.unsaved().includes(file) ? `Save ${file} first: the tests read it from the disk.` : null;
}

const verdicts: Readonly<Record<MutantStatus, readonly [MutantAnswer['outcome'], string]>> = {
  killed: ['killed', 'A test now fails on this mutant.'],
  timeout: ['killed', 'The tests time out on this mutant, which counts as detected.'],
  survived: ['survived', 'The tests still pass with this mutant.'],
  uncovered: ['survived', 'No test reaches this mutant.'],
  invalid: ['not-run', 'This mutant does not compile, so no test can judge it. It no longer counts.'],
  unbuilt: ['not-run', 'This build leaves out the code of this mutant, so no test can judge it. It no longer counts.'],
  ignored: ['not-run', 'Its tool is told to ignore this mutant. Remove its suppression to test it.'],
  pending: ['not-run', 'Its tool ended without testing this mutant. Run it yourself to see why.'],
};

function verdictOf({ status, testFiles }: { status: MutantStatus; testFiles: readonly string[] }): MutantAnswer {
  const [outcome, message] = verdicts[status];
  return { outcome, message, testFiles: outcome === 'killed' ? testFiles : [] };
}

function notRun(message: string): MutantAnswer {
  return { outcome: 'not-run', message, testFiles: [] };
}
