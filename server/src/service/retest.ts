import { describeChange, fingerprintOf } from '../analysis/mutants/mutant-findings';
import { folderLabel, isWithin } from '../base/paths';
import type { Finding, Mutant } from '../model/finding';
import { isMutantFinding, placeOf } from '../model/findings';
import { refusal, type Refusal } from '../model/plan';
import { type ProjectFiles, withTexts } from '../model/project-files';
import { type Kill, missesKey } from '../model/report';
import { type RetestedMutant, type RetestReport, worstOutcome } from '../model/retest';
import { faultTool } from '../model/trial';
import { runRetest, type ToolVerdict } from '../workspace/process/retest';
import type { Project } from '../workspace/project';
import type { Analysed, Judged } from './judged';
import { resolveTargets } from './targets';
import { replayFaults } from './try/faults';

export interface RetestControl {
  /** Aborting ends the tool and all that it started. The mutants that are left get no verdict. */
  readonly signal: AbortSignal;
  /** How far it has got, in our words. */
  readonly onProgress: (words: string) => void;
  /** Each line that a tool prints. */
  readonly onLine?: (line: string) => void;
}

export interface RetestRequest extends RetestControl {
  /** Ids, starts of ids, files and folders. None means every open mutant. */
  readonly targets: readonly string[];
  /** The absolute folder that paths start from. By default it is the root. */
  readonly from?: string;
}

/** Re-tests the findings that are named, and the open mutants in the paths that are. */
export async function retest(judged: Judged, request: RetestRequest): Promise<RetestReport | Refusal> {
  const { verdict, project } = judged;
  if (verdict.whyUnfiltered !== null) return refusal(verdict.whyUnfiltered, 'cannot-judge');
  const wanted = resolveTargets(judged, request.targets, request.from ?? project.root.path);
  if ('refused' in wanted) return wanted;
  const paths = request.targets.length === 0 ? [''] : wanted.paths;
  // "No survivor is left" must not be said of code that no report has tested.
  const mutated = verdict.evidence.files.filter(
    ({ mutants, findings }) => mutants.length > 0 || findings.some(isMutantFinding),
  );
  const unknown = paths.find((path) => !mutated.some(({ file }) => isWithin(path, file)));
  const cause = verdict.blockers[0] ?? 'Run the mutation tool first.';
  if (unknown !== undefined)
    return refusal(`No mutation report has a mutant in ${folderLabel(unknown)}. ${cause}`, 'cannot-judge');
  const open = verdict.besidesLines.filter(
    (finding) =>
      finding.state === 'open' && isMutantFinding(finding) && paths.some((path) => isWithin(path, finding.file ?? '')),
  );
  const findings = [...new Set([...wanted.named, ...open])];
  if (findings.length === 0 && verdict.blockers.length > 0) return refusal(cause, 'cannot-judge');
  const report = await retestFindings(judged, findings, request);
  return paths.length === 0 ? report : { ...report, warnings: [...verdict.blockers, ...report.warnings] };
}

/** Runs each of the project's own tools once, and remembers its verdicts for the editor and the gate. */
export async function retestFindings(
  { project, analysis }: Analysed,
  findings: readonly Finding[],
  { signal, onProgress, onLine = () => undefined }: RetestControl,
): Promise<RetestReport> {
  const { files, root, syntax } = project;
  const refusals = new Map(findings.map((finding) => [finding, whyNotRun(finding, project)]));
  const wanted = findings.flatMap((finding) => (refusals.get(finding) === null ? (finding.mutant ?? []) : []));
  const targets = wanted.filter(({ tool }) => tool !== faultTool);
  const ids = new Set(findings.map(({ id }) => id));
  const sources = [...new Set(targets.flatMap(({ file }) => file ?? []))];
  const neighbours: Mutant[] = [];
  for (const file of sources) neighbours.push(...(await analysis.mutantsOf(file)).filter(({ id }) => !ids.has(id)));

  // The tools read the disk, and typing while they run must not move the text under their mutants.
  const started = new Map(sources.map((file) => [file, files.saved(file)?.text ?? null]));
  const onDisk = withTexts(files, (name) => started.get(name) ?? files.saved(name)?.text ?? null);
  const startedAt = Date.now();
  const run = await runRetest({
    root: root.path,
    ownArguments: analysis.policy.ownArguments,
    files: onDisk,
    syntax,
    targets,
    neighbours,
    signal,
    onProgress,
    onLine,
  });
  const isNews = (mutant: Mutant, { outcome, status }: ToolVerdict): boolean =>
    ids.has(mutant.id) ||
    (outcome === 'killed' ? !['killed', 'timeout'].includes(mutant.status) : status !== mutant.status);
  const verdicts = unlessEdited(
    [...run.verdicts].filter(([mutant, verdict]) => isNews(mutant, verdict)),
    project,
    startedAt,
  );
  const stored = remember(verdicts, project, onDisk);
  const faults = wanted.filter(({ tool }) => tool === faultTool);
  for (const [mutant, verdict] of await replayed(faults, project, { signal, onProgress }))
    verdicts.set(mutant, verdict);

  const mutants = findings.map((finding) => {
    const { id, mutant, file, span, message } = finding;
    const verdict = (mutant && verdicts.get(mutant)) ?? { outcome: 'not-run', message: refusals.get(finding) ?? '' };
    const change = mutant === undefined ? message : describeChange(mutant);
    return resultOf({ id, file, line: span?.start.line ?? null, tool: mutant?.tool ?? null, change }, verdict);
  });
  const others = [...verdicts].flatMap(([mutant, verdict]) => {
    const { id, file, range, tool } = mutant;
    if (ids.has(id) || verdict.outcome === 'not-run') return [];
    const line = onDisk.text(file ?? '')?.lineAt(range?.start ?? 0) ?? null;
    return resultOf({ id, file, line, tool, change: describeChange(mutant) }, verdict);
  });
  const warnings = stored
    ? []
    : [
        'The findings stay as they were, since the cache folder cannot be written; UNPROVEN_CACHE_DIR can name another.',
      ];
  return { outcome: worstOutcome(mutants), mutants, others, problems: run.problems, warnings };
}

/** A saved fault has no mutation tool. It is replayed, which remembers its verdict too. */
async function replayed(
  faults: readonly Mutant[],
  project: Project,
  control: RetestControl,
): Promise<[Mutant, ToolVerdict][]> {
  if (faults.length === 0) return [];
  const all = await replayFaults({ project }, { ids: faults.map(({ id }) => id) }, control);
  project.history.refresh();
  const outcomes = { noticed: 'killed', 'not-noticed': 'survived', 'no-verdict': 'not-run' } as const;
  return faults.map((mutant) => {
    const own = all.faults.find(({ fault }) => fault.id === mutant.id);
    return [mutant, { outcome: outcomes[own?.verdict ?? 'no-verdict'], message: (own ?? all).message }];
  });
}

function whyNotRun(finding: Finding, { settings, files }: Project): string | null {
  const { file } = finding;
  if (!settings.trusted)
    return "A re-test runs the project's own tools, which Restricted Mode forbids. Trust this workspace first.";
  if (!isMutantFinding(finding) || finding.mutant === undefined)
    return `${finding.id} is a finding of kind ${finding.kind}. Only a mutant can be re-tested.`;
  if (file === null) return 'This mutant has no file in the project. `unproven doctor` says how to map its path.';
  if (finding.mutant.tool === faultTool) return null;
  if (finding.outdated)
    return `The mutant at ${placeOf(finding)} is outdated: its code may have changed since the report. Run the mutation tool again.`;
  return files.unsaved().includes(file) ? `Save ${file} first: the tool reads it from the disk.` : null;
}

/** Voids each kill by a test that was saved during the run, since nobody knows which version of it ran. */
function unlessEdited(
  verdicts: readonly (readonly [Mutant, ToolVerdict])[],
  { files }: Project,
  startedAt: number,
): Map<Mutant, ToolVerdict> {
  const edited = new Set(
    [...new Set(verdicts.flatMap(([, verdict]) => witnessesOf(verdict)))].filter((file) => {
      files.recheck(file);
      const modifiedAt = files.saved(file)?.modifiedAt ?? 0;
      return modifiedAt > startedAt && modifiedAt <= Date.now();
    }),
  );
  return new Map(
    verdicts.map(([mutant, verdict]) => {
      const file = witnessesOf(verdict).find((one) => edited.has(one));
      const message = `${file} changed while the mutant was being tested, so the result is about other code. Re-test it again.`;
      return [mutant, file === undefined ? verdict : { outcome: 'not-run', message }];
    }),
  );
}

/** False when the cache cannot be written. */
function remember(verdicts: ReadonlyMap<Mutant, ToolVerdict>, { history }: Project, onDisk: ProjectFiles): boolean {
  const at = Date.now();
  const records = new Map<string, Kill | null>();
  for (const [{ id, file }, verdict] of verdicts) {
    const { outcome, status } = verdict;
    if (file === null) continue;
    if (outcome === 'killed') {
      const fingerprints = [file, ...witnessesOf(verdict)].map((name) => [name, fingerprintOf(name, onDisk)] as const);
      records.set(id, { at, files: Object.fromEntries(fingerprints) });
    } else if (status === 'survived' || status === 'uncovered') {
      const misses = { ...records.get(missesKey(file))?.misses, [id]: { at, status } };
      records.set(id, null).set(missesKey(file), { at, files: {}, misses });
    }
  }
  const stored = records.size === 0 || history.recordKills(records);
  history.refresh();
  return stored;
}

function witnessesOf({ outcome, testFiles = [] }: ToolVerdict): readonly string[] {
  return outcome === 'killed' ? testFiles : [];
}

function resultOf(
  subject: Omit<RetestedMutant, 'outcome' | 'message' | 'testFiles'>,
  verdict: ToolVerdict,
): RetestedMutant {
  return { ...subject, outcome: verdict.outcome, message: verdict.message, testFiles: witnessesOf(verdict) };
}
