import { append, byText, sum } from '../../base/collections';
import { IdSource } from '../../base/hash';
import { ancestorsOf, baseName, folderOf, isWithin } from '../../base/paths';
import { eachInTurns, mapInTurns, type Pause } from '../../base/pause';
import { count, someOf } from '../../base/words';
import type { Floor, FloorRule, Policy, SourceFiles, Threshold } from '../../config/policy';
import { familyOf } from '../../languages/code';
import type { Evidence, FileEvidence, ReportStatus } from '../../model/evidence';
import type { Finding } from '../../model/finding';
import { newFinding } from '../../model/findings';
import { pulledFolder } from '../../model/shared';
import { tools } from '../../mutators/registry';
import {
  coverageOf,
  figureOf,
  type Figure,
  formatFigure,
  type MutationFigure,
  mutationOf,
  mutationOfFiles,
  type ScopedFiles,
  shortfall,
} from './figures';
import { type FileTally, talliesOfReport, whyNoScore } from './mutation-reach';

export interface FloorResult extends Floor {
  readonly measure: FloorRule['measure'];
  /** Null when nothing under it is scored, which is a breach. */
  readonly figure: Figure | null;
  readonly holds: boolean;
  /** Each file under the floor that an unresolved report path may refer to, with that path. */
  readonly ambiguous: readonly { readonly file: string; readonly path: string }[];
  /** The files that no report measures, and whose changed lines its figure counts as uncovered. */
  readonly unmeasured?: readonly string[];
  /** The report whose own threshold this is. */
  readonly report?: string;
  /** What that threshold counts: the report's mutants, and those of later narrow runs in its files. Otherwise empty. */
  readonly tallies: readonly FileTally[];
  /** Why the figure is not the score of what the floor covers. The floor then neither holds nor is breached. */
  readonly noScore?: string;
  /** Set when the floor is breached at the merge base too. Unless the change deepens the breach, the floor is then advisory. */
  readonly atBase?: Figure;
}

export interface FloorAtBase extends Pick<Floor, 'label' | 'percent' | 'files'> {
  readonly figure: Figure;
}

/** Every floor that lies wholly within the opened folder. `missed` counts changed lines that no report measures. */
export async function judgeFloors(
  evidence: Evidence,
  policy: Policy,
  files: ScopedFiles,
  pause: Pause,
  missed: ReadonlyMap<string, number> = new Map(),
): Promise<FloorResult[]> {
  const byFile = new Map<string, FileEvidence>();
  if (policy.floors.length > 0) await eachInTurns(evidence.files, pause, (own) => byFile.set(own.file, own));
  const results: FloorResult[][] = [];
  for (const rule of policy.floors) {
    const { measure } = rule;
    const isMeasured = (file: string): boolean => {
      const own = byFile.get(file);
      return own !== undefined && figureUnder(rule, [own]) !== null;
    };
    const unclear = evidence.unclear[measure];
    const sources = await sourceFiles([...byFile.keys(), ...unclear.keys()], files, policy, pause);
    const floors = rule.floors({ ...sources, isMeasured }).filter(({ folder }) => isWithin(evidence.scope, folder));
    const judged = await mapInTurns(floors, pause, (floor) => {
      const own = floor.files.flatMap((file) => byFile.get(file) ?? []);
      const ambiguous = floor.files.flatMap((file) => {
        const path = unclear.get(file);
        return path === undefined ? [] : { file, path };
      });
      const noScore = measure === 'mutation' ? whyNoScore(own) : undefined;
      const figure = figureUnder(rule, own);
      const unmeasured = measure === 'coverage' ? floor.files.filter((file) => missed.has(file)) : [];
      const total = (figure?.total ?? 0) + sum(unmeasured, (file) => missed.get(file) ?? 0);
      // Pulled coverage of another text of a file is no figure of this checkout, so it cannot fail a floor.
      const isOfOtherCode = own.some(({ outdatedReports }) =>
        outdatedReports.some((path) => isWithin(pulledFolder, path)),
      );
      const advisory = floor.advisory || isOfOtherCode;
      return {
        ...judgeFloor({ ...floor, advisory }, measure, figure && { ...figure, total }),
        ambiguous,
        noScore,
        unmeasured,
      };
    });
    results.push(judged.sort((a, b) => byText(a.label, b.label)));
  }
  return [...results.flat(), ...evidence.reports.flatMap((report) => reportThreshold(report, evidence, files))];
}

export function judgeFloor(floor: Floor, measure: FloorRule['measure'], figure: Figure | null): FloorResult {
  const holds = figure !== null && shortfall(figure, floor.percent) === 0;
  return { ...floor, measure, figure, holds, ambiguous: [], tallies: [] };
}

/** A breach of a floor on some files, as opposed to the floor of the changed lines. */
export function isCoverageBreach({ measure, holds, advisory, figure, files, ambiguous }: FloorResult): boolean {
  return measure === 'coverage' && !holds && !advisory && figure !== null && files.length > 0 && ambiguous.length === 0;
}

/**
 * A breach that the merge base has too is not the change's fault, if the change leaves no more uncovered or covers what
 * it adds at the floor's rate. One that raises the floor must meet it.
 */
export function againstFloorsAtBase(floors: readonly FloorResult[], atBase: readonly FloorAtBase[]): FloorResult[] {
  const gone = atBase.filter(({ label }) => !floors.some((floor) => floor.label === label));
  return floors.map((floor) => {
    const { label, percent, figure: today } = floor;
    if (!isCoverageBreach(floor) || today === null) return floor;
    // A renamed folder is known by the names of its files.
    const same = [
      ...atBase.filter((one) => one.label === label),
      ...gone.filter((one) => namesIn(one) === namesIn(floor)),
    ];
    const before = same.find((one) => one.percent >= percent)?.figure;
    if (before === undefined || shortfall(before, percent) === 0) return floor;
    return { ...floor, atBase: before, advisory: deepening(before, today, percent) <= 0 };
  });
}

function namesIn({ files }: Pick<Floor, 'files'>): string {
  return files.map(baseName).sort().join('/');
}

/** How many more lines a change must cover so as not to deepen a breach. */
function deepening(before: Figure, today: Figure, percent: number): number {
  const added = { ...today, reached: today.reached - before.reached, total: today.total - before.total };
  return Math.min(added.total - added.reached, shortfall(added, percent));
}

/** A floor's label as a sentence names it. */
export function subjectOf(label: string): string {
  return label === '.' ? 'the project' : label;
}

export function floorFindings(results: readonly FloorResult[]): Finding[] {
  const ids = new IdSource();
  return results
    .filter(({ holds }) => !holds)
    .map((result) => {
      const { file, span, advisory, measure, label, report } = result;
      const id = ids.next('floor', measure, label, file ?? '');
      return newFinding({ id, kind: 'floor', file, span, advisory, report, message: breach(result) });
    });
}

function breach({
  label,
  figure,
  percent,
  advisory,
  measure,
  ambiguous,
  unmeasured = [],
  atBase,
}: FloorResult): string {
  const floor = `${advisory && !atBase ? 'advisory ' : ''}floor of ${percent}%`;
  const subject = subjectOf(label);
  if (figure === null) {
    const cause =
      ambiguous.length > 0
        ? 'the paths in its report are ambiguous'
        : `no ${measure} report ${measure === 'coverage' ? 'measures a line' : 'has a tested mutant'} in it`;
    return `The ${floor} on ${subject} has nothing to judge: ${cause}. Run the tool on it, or correct the floor. \`unproven check --fix\` follows a renamed folder.`;
  }
  const missing = shortfall(figure, percent);
  if (measure === 'mutation') {
    return `The mutation score of ${subject} is ${formatFigure(figure, percent)}, under its ${floor}: kill ${count(missing, 'more mutant')}.`;
  }
  const more = figure.unit === 'statements' ? 'more statement' : 'more line';
  const breached = `Coverage of ${subject} is ${formatFigure(figure, percent)}, under its ${floor}`;
  const sentences = [
    atBase
      ? `${breached}. It was ${formatFigure(atBase, percent)} at the merge base, and this change`
      : `${breached}: cover ${count(missing, more)}.`,
    atBase && advisory && 'does not deepen the breach.',
    atBase && !advisory && `deepens the breach: cover ${count(deepening(atBase, figure, percent), more)} to undo that.`,
    unmeasured.length > 0 && `No report measures ${someOf(unmeasured)}, so the changed lines there count as uncovered.`,
  ];
  return sentences.filter(Boolean).join(' ');
}

/** Null for a figure with a total of 0, unless that is because all of its mutants are reviewed. */
function ifScored(figure: Figure | MutationFigure | null): Figure | null {
  return figure !== null && (figure.total > 0 || ('reviewed' in figure && figure.reviewed > 0)) ? figure : null;
}

function figureUnder({ measure, honoursAnnotations }: FloorRule, files: readonly FileEvidence[]): Figure | null {
  if (measure === 'mutation') return ifScored(mutationOfFiles(files));
  if (!honoursAnnotations) return ifScored(coverageOf(files));
  return ifScored(figureOf(files.flatMap(({ coverage }) => coverage?.annotated ?? coverage?.totals ?? [])));
}

async function sourceFiles(
  reported: readonly string[],
  files: ScopedFiles,
  policy: Policy,
  pause: Pause,
): Promise<Omit<SourceFiles, 'isMeasured'>> {
  const all = new Set<string>();
  const under = new Map<string, string[]>();
  const add = (file: string): void => {
    if (all.has(file) || policy.excludes(file)) return;
    all.add(file);
    for (const place of ancestorsOf(file)) append(under, place, file);
  };
  await eachInTurns(reported, pause, add);
  await eachInTurns(files.inScope(), pause, (file) => {
    if (familyOf(file) !== null) add(file);
  });
  return { all: [...all], under };
}

/** A report's own `thresholds.break` judges the mutants that it decides, with those that narrow runs took over. */
function reportThreshold(
  { path, breakScore, status }: ReportStatus,
  evidence: Evidence,
  files: ScopedFiles,
): FloorResult[] {
  if (breakScore === null || status !== 'ok') return [];
  const tallies = talliesOfReport(path, evidence);
  const figure = mutationOf(tallies);
  if (figure === null) return [];
  const floor = { ...whereBreakIsSet(path, files), percent: breakScore, advisory: false };
  const result = judgeFloor({ ...floor, label: path, folder: '', files: [] }, 'mutation', ifScored(figure));
  // A narrow run cannot breach the threshold: its survivors fail the gate one by one. If it adds to no other report, it
  // can meet the threshold, as it would in its own tool.
  const isNarrow = tallies.some(({ report, narrow }) => report === path && narrow !== undefined);
  if (isNarrow && !(result.holds && tallies.every(({ narrow }) => narrow?.over.length === 0))) return [];
  return [{ ...result, report: path, tallies }];
}

/** A tool's settings lie in a folder above its report. The nearest are tried first. */
function whereBreakIsSet(report: string, files: ScopedFiles): Pick<Threshold, 'file' | 'span'> {
  const above = files.inScope().filter((file) => isWithin(folderOf(file), report));
  const settings = tools.map(({ breakSetting }) => breakSetting).filter((setting) => setting !== undefined);
  for (const file of above.sort((a, b) => folderOf(b).length - folderOf(a).length)) {
    const setting = settings.find(({ fileName }) => baseName(file).includes(fileName));
    const text = setting && files.text(file);
    const found = text && setting.text.exec(text.text);
    if (found) return { file, span: text.spanOf(text.trimmedLine(text.lineAt(found.index))) };
  }
  return { file: null, span: null };
}
