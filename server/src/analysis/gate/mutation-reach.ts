import { sum } from '../../base/collections';
import { count } from '../../base/words';
import type { Evidence, FileEvidence, MutantTally } from '../../model/evidence';

/** How much of the source a mutation score covers. */
export interface MutationReach {
  readonly sourceFiles: number;
  /** Those with a mutant that was tested. */
  readonly scoredFiles: number;
  /** Those of them that only narrow runs have tested. */
  readonly narrowFiles: number;
  /** Mutants that a narrow run listed and left out. */
  readonly unrun: number;
}

export function mutationReach(files: readonly FileEvidence[], sourceFiles: number): MutationReach {
  const isScored = ({ killed, timeout, survived, uncovered, reviewed }: MutantTally): boolean =>
    killed + timeout + survived + uncovered + reviewed > 0;
  const scored = files.filter(({ mutants }) => mutants.some(isScored));
  return {
    sourceFiles: Math.max(sourceFiles, scored.length),
    scoredFiles: scored.length,
    narrowFiles: sum(scored, ({ mutants }) => Number(mutants.every(({ narrow }) => narrow?.over.length === 0))),
    unrun: sum(files, ({ mutants }) => sum(mutants, ({ narrow }) => narrow?.unrun ?? 0)),
  };
}

/** Why these files have no complete mutation score. Undefined if they have one. */
export function whyNoScore(files: readonly FileEvidence[]): string | undefined {
  const { scoredFiles, narrowFiles, unrun } = mutationReach(files, 0);
  if (unrun > 0) return `the last run left out ${count(unrun, 'mutant')}`;
  return scoredFiles > 0 && narrowFiles === scoredFiles ? 'only narrow runs have tested it' : undefined;
}

export interface FileTally extends MutantTally {
  /** Null for mutants whose file is unknown. */
  readonly file: string | null;
}

/** A report's tallies, with those of the narrow runs in its files. */
export function talliesOfReport(path: string, { files, unplacedMutants }: Evidence): FileTally[] {
  return [...files, { file: null, mutants: unplacedMutants }].flatMap(({ file, mutants }) =>
    mutants
      .filter(({ report, narrow }) => report === path || narrow?.over.includes(path))
      .map((tally) => ({ ...tally, file })),
  );
}
