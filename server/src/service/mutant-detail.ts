import type { LocatedTest } from '../analysis/mutants/covering-tests';
import { applyEdits } from '../base/edit';
import type { Finding } from '../model/finding';
import { refusal, type Refusal } from '../model/plan';
import { shortChange } from '../present/change-words';
import type { Analysed } from './judged';
import { testsRunning } from './reaching-tests';

export interface MutantFacts {
  readonly title: string;
  /** The whole file with the mutant applied; null when it is outdated or the tool gives only a line. */
  readonly mutatedText: string | null;
  readonly tests: readonly LocatedTest[];
}

const mostTests = 50;

export async function mutantDetail(analysed: Analysed, finding: Finding): Promise<MutantFacts | Refusal> {
  const { mutant } = finding;
  if (mutant === undefined) return refusal(`${finding.id} is a finding of kind ${finding.kind}, not a mutant.`);
  const { tests } = await testsRunning(analysed, mutant, [mutant], mostTests);
  const { file, range, replacement, outdated } = mutant;
  const text = file === null || outdated ? null : analysed.files.text(file);
  const canApply = text !== null && range !== null && replacement !== null;
  return {
    title: shortChange(mutant),
    mutatedText: canApply ? applyEdits(text.text, [{ ...range, text: replacement }]) : null,
    tests,
  };
}
