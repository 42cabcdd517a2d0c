import { excerpt } from '../../base/words';
import type { Mutant } from '../../model/finding';
import { explainChange } from './explain-change';
import { explainByName } from './explain-name';
import type { Explanation } from './explanations';

/** In plain text: what the tests failed to notice, and what kind of test would. */
export function explainMutant({ original, replacement, mutator, description }: Mutant): Explanation {
  const hasCode = original !== null && replacement !== null;
  const known = (hasCode ? explainChange(original, replacement, mutator) : null) ?? explainByName(mutator, description);
  if (hasCode) return known ?? { missed: 'No test noticed that this code changed.', hint: anyChange };
  // With a line and a few words, those words are all that can be said of the change.
  const change = excerpt(description ?? mutator, 200);
  return { missed: `No test noticed this change somewhere on the line: ${change}.`, hint: known?.hint ?? anyChange };
}

const anyChange = 'Find an input for which the two versions give different results, and assert on that result.';
