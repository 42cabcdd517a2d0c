import { excerpt } from '../../base/words';
import type { Mutant } from '../../model/finding';
import { explainChange } from './explain-change';
import { explainByName } from './explain-name';
import type { Explanation } from './explanations';

/** In plain text: what the tests failed to notice, and what kind of test would. */
export function explainMutant(mutant: Mutant): Explanation {
  const { original, replacement, mutator, description } = mutant;
  const known = familyOfMutant(mutant);
  if (original !== null && replacement !== null)
    return known ?? { missed: 'No test noticed that this code changed.', hint: anyChange };
  // The tool gave no code, only a line and a description, so the description is quoted.
  const change = excerpt(description ?? mutator, 200);
  return { missed: `No test noticed this change somewhere on the line: ${change}.`, hint: known?.hint ?? anyChange };
}

/** The kind of change, by its code or else by the tool's name for it. Null when neither tells. */
export function familyOfMutant({ original, replacement, mutator, description }: Mutant): Explanation | null {
  const hasCode = original !== null && replacement !== null;
  return (hasCode ? explainChange(original, replacement, mutator) : null) ?? explainByName(mutator, description);
}

const anyChange = 'Find an input for which the two versions give different results, and assert on that result.';
