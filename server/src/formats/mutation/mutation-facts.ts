import { groupBy, sum } from '../../base/collections';
import type { SourceText } from '../../base/source-text';
import { count } from '../../base/words';
import type { MutantSite, MutatedFile, MutationFacts, ReportedMutant } from '../../model/facts';

/** Fills in what most tools leave out. Mutants that were never tested make the report partial. */
export function mutationFacts(facts: Pick<MutationFacts, 'tool' | 'files'> & Partial<MutationFacts>): MutationFacts {
  const progress = facts.progress ?? progressOf(facts.files);
  const unfinished =
    progress &&
    `${progress.done} of ${count(progress.total, 'mutant')} tested: the run is still going or was interrupted`;
  return {
    kind: 'mutation',
    roots: [],
    pathStyle: 'file',
    failures: [],
    tests: [],
    subset: false,
    breakScore: null,
    ...facts,
    progress,
    partial: facts.partial ?? unfinished,
  };
}

/** A mutant of a tool that gives a line and no source. */
export interface MutantOnLine extends ReportedMutant {
  readonly path: string;
  readonly line: number;
}

/** `siteOf` is asked only about lines that the text has. */
export function filesByLine<Mutant extends MutantOnLine>(
  all: readonly Mutant[],
  siteOf: (mutant: Mutant, text: SourceText) => MutantSite | null,
): MutatedFile[] {
  return [...groupBy(all, ({ path }) => path)].map(([path, mutants]) => ({
    path,
    source: null,
    mutants,
    locate: (text) => mutants.map((one) => (one.line < 1 || one.line > text.lineCount ? null : siteOf(one, text))),
  }));
}

export const noTests: readonly number[] = [];

function progressOf(files: readonly MutatedFile[]): MutationFacts['progress'] {
  const total = sum(files, ({ mutants }) => mutants.length);
  const pending = sum(files, ({ mutants }) => sum(mutants, ({ status }) => Number(status === 'pending')));
  return pending === 0 ? null : { done: total - pending, total };
}
