import { IdSource } from '../../base/hash';
import { excerpt, sentence } from '../../base/words';
import { configFile } from '../../config/keys';
import type { Evidence } from '../../model/evidence';
import type { Finding } from '../../model/finding';
import { bySourceOrder, newFinding } from '../../model/findings';
import { minimumReasonLength } from '../../model/reason';
import type { Analysis } from '../analysis';
import type { GateOptions } from '../gate/verdict';
import { changedBaseline } from './baseline';
import { type Change, type Effects, formerNameOf, readChange, type Weakening } from './change';
import { removedFaults } from './faults';
import { changedFloors } from './floors';
import { addedIgnores } from './ignores';
import { movesOutOfScore } from './moves';
import { narrowedTools } from './narrowed-tools';
import { newRoot } from './new-root';
import { addedReviews, unexplainedSuppressions } from './reviews';
import { changedSettings } from './settings';
import { addedSkips } from './skips';
import { pairTests } from './test-pairs';
import { changedTests } from './tests';
import { changedToolThresholds } from './tool-thresholds';
import { untestedGuardedFiles } from './untested-guards';

/** The evidence, with a finding for each way in which the change makes the gate easier to pass. */
export async function withWeakenings(
  evidence: Evidence,
  analysis: Analysis,
  changes: GateOptions['changes'],
): Promise<Evidence> {
  if (changes === null || 'error' in changes) return evidence;
  const change = await readChange(analysis, evidence, changes);
  const tests = await pairTests(change);
  const reviews = addedReviews(change);
  // Settings with a mistake keep the gate from judging, and would seem to have lost all that could not be read.
  const ofSettings = change.policy.problems.length > 0 ? [] : [changedFloors(change), changedSettings(change)];
  const effects: Effects[] = [
    await addedIgnores(change),
    ...ofSettings,
    await newRoot(change, changes),
    changedToolThresholds(change),
    movesOutOfScore(change),
    narrowedTools(change, reviews),
    unexplainedSuppressions(change),
    removedFaults(change),
    await changedBaseline(change),
    await addedSkips(change, tests, reviews),
    changedTests(tests, change, changes.commit),
  ];
  const ids = new IdSource();
  const findings = effects.flatMap(({ weakenings }) => weakenings).map((one) => findingOf(one, change, ids));
  return {
    ...evidence,
    elsewhere: [...evidence.elsewhere, ...findings].sort(bySourceOrder),
    change: {
      better: effects.flatMap(({ better = [] }) => better),
      worse: effects.flatMap(({ worse = [] }) => worse),
      reviews,
      untested: await untestedGuardedFiles(change, changes, tests),
    },
  };
}

function findingOf(weakening: Weakening, change: Change, ids: IdSource): Finding {
  const { file, span, what, reason, failsBy = 'either', remedy = remedyAt(weakening) } = weakening;
  const fails =
    failsBy === 'outer' ||
    (failsBy !== 'neither' && change.basePolicy.failsOnWeakening(formerNameOf(file, change))) ||
    (failsBy === 'either' && change.policy.failsOnWeakening(file));
  const line = span?.start.line ?? 1;
  return newFinding({
    id: ids.next('weakening', file, what),
    kind: 'weakening',
    file,
    span,
    advisory: !fails,
    message: `This change ${sentence(excerpt(what, 400))} ${reason === null ? remedy : ''}`.trim(),
    review: reason === null ? undefined : { source: 'tool', reason, owner: null, runsForReal: null, file, line },
  });
}

function remedyAt({ file, span }: Weakening): string {
  const takesComments = span !== null && !file.endsWith('.json');
  const where = takesComments ? 'at this place' : `in ${configFile} that names ${file}`;
  return `Undo it, or give a reason of ${minimumReasonLength} characters or more in a new comment ${where}.`;
}
