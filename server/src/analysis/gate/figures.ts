import { append, byText, concatenated, sum } from '../../base/collections';
import { eachInTurns, mapInTurns, type Pause } from '../../base/pause';
import type { Policy } from '../../config/policy';
import { isMeasurable, isTestCode } from '../../languages/code';
import { languageOf } from '../../languages/registry';
import type { Evidence, FileEvidence, MutantTally } from '../../model/evidence';
import type { CoverageTotals } from '../../model/facts';
import type { ProjectFiles } from '../../model/project-files';
import { packageFinder } from '../../toolchains/layout';

export type ScopedFiles = ProjectFiles & { inScope(): readonly string[] };

/** A count and its total, such as 40 of 47 lines. */
export interface Figure {
  readonly reached: number;
  readonly total: number;
  readonly unit: 'lines' | 'statements' | 'lines and statements' | 'mutants';
}

export interface MutationFigure extends Figure, Omit<MutantTally, 'report' | 'narrow'> {}

export interface PackageFigures {
  readonly folder: string;
  readonly files: readonly FileEvidence[];
  /** False for a package of tests alone. */
  readonly hasSource: boolean;
  /** It has files of tests, and the test reports are all about other packages. */
  readonly lacksTestResults: boolean;
  readonly sourceFiles: number;
  readonly coverage: Figure | null;
  readonly mutation: MutationFigure | null;
}

/** Null when none of the files is measured. */
export function coverageOf(files: readonly FileEvidence[]): Figure | null {
  return figureOf(files.flatMap(({ coverage }) => coverage?.totals ?? []));
}

export function figureOf(all: readonly CoverageTotals[]): Figure | null {
  let [reached, total] = [0, 0];
  let unit: Figure['unit'] | undefined;
  for (const totals of all) {
    reached += totals.covered;
    total += totals.total;
    unit = unit === undefined || unit === totals.unit ? totals.unit : 'lines and statements';
  }
  return unit === undefined ? null : { reached, total, unit };
}

/** Reviewed mutants do not count in the score. Null without mutation data. */
export function mutationOf(tallies: readonly MutantTally[]): MutationFigure | null {
  if (tallies.length === 0) return null;
  const total = (status: Exclude<keyof MutantTally, 'report' | 'narrow'>): number =>
    sum(tallies, (tally) => tally[status]);
  const [killed, timeout] = [total('killed'), total('timeout')];
  const [survived, uncovered, reviewed] = [total('survived'), total('uncovered'), total('reviewed')];
  const figure = { reached: killed + timeout, total: killed + timeout + survived + uncovered };
  return { ...figure, unit: 'mutants', killed, timeout, survived, uncovered, reviewed };
}

export function mutationOfFiles(files: readonly FileEvidence[]): MutationFigure | null {
  return mutationOf(concatenated(files.map(({ mutants }) => mutants)));
}

/** Every package that a report mentions or that holds source, so that one with no data does not go unseen. */
export async function packageFigures(
  { files: evidence, filesWithResults }: Evidence,
  policy: Policy,
  files: ScopedFiles,
  pause: Pause,
): Promise<PackageFigures[]> {
  const packageOf = packageFinder(files);
  const reported = new Map<string, FileEvidence[]>();
  await eachInTurns(evidence, pause, (own) => append(reported, packageOf(own.file), own));
  const withSource = new Map<string, string[]>();
  const withTests = new Set<string>();
  const withResults = new Set([...(filesWithResults ?? [])].map((file) => packageOf(file)));
  await eachInTurns(files.inScope(), pause, (file) => {
    if (filesWithResults !== null && languageOf(file) !== null && isTestCode(file)) withTests.add(packageOf(file));
    if (isMeasurable(file) && !policy.excludes(file)) append(withSource, packageOf(file), file);
  });
  const folders = [...new Set([...reported.keys(), ...withSource.keys()])].sort(byText);
  return await mapInTurns(folders, pause, (folder) => {
    const own = reported.get(folder) ?? [];
    const coverage = coverageOf(own);
    const hasSource = coverage !== null || withSource.has(folder);
    return {
      folder,
      files: own,
      hasSource,
      lacksTestResults: withTests.has(folder) && !withResults.has(folder),
      sourceFiles: withSource.get(folder)?.length ?? 0,
      coverage,
      mutation: mutationOfFiles(own),
    };
  });
}

/** Unrounded. A total of 0 gives 100. */
export function percentOf({ reached, total }: Pick<Figure, 'reached' | 'total'>): number {
  return total === 0 ? 100 : (reached * 100) / total;
}

export function roundedPercent(figure: Pick<Figure, 'reached' | 'total'>): number {
  return Math.round(percentOf(figure) * 100) / 100;
}

/** Two decimals, and never rounded up to `100%` or to `below`, which the figure has not reached. */
export function shownPercent(figure: Pick<Figure, 'reached' | 'total'>, below = 100): number {
  const exact = percentOf(figure);
  const rounded = roundedPercent(figure);
  const overstates = [below, 100].some((mark) => exact < mark && rounded >= mark);
  return overstates ? Math.floor(exact * 100) / 100 : rounded;
}

export function formatPercent(figure: Pick<Figure, 'reached' | 'total'>, below?: number): string {
  return `${shownPercent(figure, below)}%`;
}

/** `85.11% (40/47 lines)`. */
export function formatFigure(figure: Figure, below?: number): string {
  return `${formatPercent(figure, below)} (${figure.reached}/${figure.total} ${figure.unit})`;
}

/** How many more must be reached for `percent`; 0 when it holds. */
export function shortfall({ reached, total }: Figure, percent: number): number {
  // The margin keeps floating-point error from pushing a whole number up to the next one.
  return Math.max(Math.ceil((percent * total) / 100 - 1e-9) - reached, 0);
}
