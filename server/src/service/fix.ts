// Repairs of reviews, the baseline and floors that need no judgement.
import { type FileEdit, mergeEdits } from '../base/edit';
import { type Renames, renamesOf } from '../base/renames';
import { count } from '../base/words';
import type { Finding } from '../model/finding';
import { placeOf } from '../model/findings';
import { filesOf, type Plan, type Refusal } from '../model/plan';
import { knownRenames } from '../workspace/history/known-renames';
import { planPruning } from './baseline/baseline';
import type { CheckedFolder } from './checked-folder';
import { followFolders, lowerForDeletions } from './follow-floors';
import type { Analysed, Judged } from './judged';

/** Its plan has no edits when there is nothing to repair. */
type Repair = (judged: Judged) => Plan | Promise<Plan>;

/** Each sees what those before it wrote, so that an entry of a renamed file is never removed as dead. */
const repairs: readonly Repair[] = [followGit, repin, removeDead, planPruning, followFolders, lowerForDeletions];

/** Applies every repair, and gives a sentence for each that changed something. */
export async function fix(folder: CheckedFolder): Promise<string[] | Refusal> {
  const done: string[] = [];
  for (const repair of repairs) {
    const outcome = await folder.edit(repair);
    if ('refused' in outcome) return { ...outcome, refused: [...done, outcome.refused].join(' ') };
    if (outcome.edits.length > 0) done.push(outcome.summary);
  }
  return done;
}

/** The edits that keep reviews with files and folders that are about to be renamed, given by their paths from the root. */
export function planRenames(analysed: Analysed, moves: ReadonlyMap<string, string>): FileEdit[] {
  return renameEdits(analysed, renamesOf(moves));
}

function renameEdits({ analysis: { reviews } }: Analysed, renames: Renames): FileEdit[] {
  return [...reviews.lists.planRenames(renames), ...reviews.suppressions.planRenames(renames)];
}

async function followGit(judged: Judged): Promise<Plan> {
  const { files, project } = judged;
  const gone = new Set<string>();
  renameEdits(judged, (path) => {
    if (!files.has(path)) gone.add(path);
    return null;
  });
  const renames = project.git === null ? new Map<string, string>() : await knownRenames(project.git, files, [...gone]);
  const edits = planRenames(judged, renames);
  return { edits, summary: `Followed ${count(renames.size, 'renamed file')} in ${filesOf(edits)}.` };
}

function repin({ verdict }: Judged): Plan {
  const { edits, amount } = automatic(verdict.besidesLines, false);
  return { edits, summary: `Re-pinned ${count(amount, 'exclusion')} in ${filesOf(edits)}.` };
}

function removeDead({ verdict }: Judged): Plan {
  const { edits, amount } = automatic(verdict.besidesLines, true);
  return {
    edits,
    summary: `Removed ${amount === 1 ? 'a dead entry' : `${amount} dead entries`} from ${filesOf(edits)}.`,
  };
}

function automatic(findings: readonly Finding[], removals: boolean): { edits: FileEdit[]; amount: number } {
  const fixes = findings.flatMap(
    ({ fixes = [] }) => fixes.find((one) => one.automatic && (one.removes ?? false) === removals) ?? [],
  );
  return { edits: mergeEdits(fixes.flatMap(({ edits }) => edits)), amount: fixes.length };
}

/** Removes the entry or the suppression that a faulty review is about. Null for any other finding. */
export function planRemoveFaulty(finding: Finding): Plan | null {
  const removal = finding.fixes?.find(({ removes }) => removes);
  return removal === undefined
    ? null
    : { edits: [...removal.edits], summary: `Removed the faulty review at ${placeOf(finding)}.` };
}
