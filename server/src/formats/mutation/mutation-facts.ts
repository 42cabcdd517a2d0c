import { count } from '../../base/words';
import type { MutatedFile, MutationFacts } from '../../model/facts';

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

export const noTests: readonly number[] = [];

function progressOf(files: readonly MutatedFile[]): MutationFacts['progress'] {
  let total = 0;
  let pending = 0;
  for (const { mutants } of files) {
    total += mutants.length;
    for (const { status } of mutants) if (status === 'pending') pending++;
  }
  return pending === 0 ? null : { done: total - pending, total };
}
