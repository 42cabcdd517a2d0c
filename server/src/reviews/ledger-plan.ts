import { mergeEdits } from '../base/edit';
import { excerpt } from '../base/words';
import type { Mutant } from '../model/finding';
import { refusal } from '../model/plan';
import type { FolderLists } from './folder-lists';
import type { LedgerEntry } from './ledger-entries';
import { changeOf, isPlaced, isUndetected, MutantIndex } from './ledger-match';
import type { Places } from './ledger-places';
import { appendEntries, type ListPlan, type NewEntry, refuseBroken, removeEntry } from './list-edits';

/** One entry for each target, or a refusal for all when one of them cannot be named exactly. */
export async function planLedger(
  lists: FolderLists,
  targets: readonly Mutant[],
  mutantsOf: (file: string) => Promise<readonly Mutant[]>,
  reason: string,
): Promise<ListPlan> {
  const { ledger } = lists;
  const broken = ledger.files.problems[0];
  if (broken !== undefined) return refuseBroken(broken);
  // Two findings may be one mutant, and one entry then serves both.
  const entries = new Map<string, NewEntry>();
  const replaced: LedgerEntry[] = [];
  for (const file of new Set(targets.map((target) => target.file))) {
    const name = lists.nameOf(file ?? '');
    const places = file === null ? null : await ledger.placesIn(name);
    if (file === null || places === null) return refusal('A mutant whose source file is unknown cannot be marked.');
    const all = [...(await mutantsOf(file)), ...targets.filter((target) => target.file === file)];
    const mutants = [...new Map(all.map((mutant) => [mutant.id, mutant])).values()];
    const index = new MutantIndex(file, places, mutants);
    const { reviews } = await ledger.judge(name, mutants);
    const lapsed = await ledger.lapsedIn(name, mutants);
    for (const target of mutants.filter((mutant) => targets.includes(mutant))) {
      if (reviews.has(target)) continue;
      const entry = entryFor(name, target, places, index);
      if (typeof entry === 'string') return refusal(`The mutant ${labelOf(target)} in ${file} ${entry}`);
      const unclaimed = lapsed.filter((one) => !replaced.includes(one));
      replaced.push(...predecessorOf(entry, unclaimed));
      entries.set(JSON.stringify(entry), { table: 'mutant', fields: { ...entry, reason } });
    }
  }
  if (entries.size === 0) return refusal('Every chosen mutant is already in the ledger.');
  const plan = appendEntries(ledger.files, lists.files, [...entries.values()]);
  return 'refused' in plan
    ? plan
    : { edits: mergeEdits([...replaced.map(({ entry }) => removeEntry(entry)), ...plan.edits]) };
}

/**
 * The lapsed entry, if any, that a new one replaces: the most similar with the same tool and mutator, and the same
 * function or line of code.
 */
function predecessorOf(fields: NewEntry['fields'], lapsed: readonly LedgerEntry[]): LedgerEntry[] {
  const likeness = ({ name }: LedgerEntry): number =>
    (['function', 'code', 'original', 'replacement', 'description'] as const).filter((key) => name[key] === fields[key])
      .length;
  return lapsed
    .filter(({ name }) => name.tool === fields.tool && name.mutator === fields.mutator)
    .filter(({ name }) => name.function === fields.function || name.code === fields.code)
    .sort((a, b) => likeness(b) - likeness(a))
    .slice(0, 1);
}

/** The entry without its reason, or the end of a sentence that says why there can be none. */
function entryFor(file: string, target: Mutant, places: Places, index: MutantIndex): NewEntry['fields'] | string {
  if (!isUndetected(target)) return `is not a survivor: its status is "${target.status}".`;
  if (target.outdated) return 'is outdated. Run the mutation tool again first.';
  if (!isPlaced(target)) return 'has no known place. Run the mutation tool again first.';
  const wholeLine = target.replacement === null;
  const anchor = places.anchorOf(target.range, wholeLine);
  const key = places.keyOf(target.range, wholeLine);
  const candidates = places.candidates(key);
  if (anchor > target.range.end || key.code.trim() === '' || !candidates.includes(anchor)) {
    return 'lies where there is no code to name it by.';
  }
  const change = changeOf(file, target);
  const twins = index.at(anchor, key.original, change);
  if (twins.some(({ replacement }) => replacement !== target.replacement)) {
    return 'differs from another only in comments or space, so no entry can name it alone.';
  }
  return {
    file,
    function: key.function,
    code: key.code,
    tool: change.tool,
    mutator: change.mutator,
    original: key.original,
    replacement: change.replacement,
    description: change.description,
    candidate: ordinalOf(anchor, candidates),
    twin: wholeLine ? ordinalOf(target, twins) : null,
  };
}

function ordinalOf<Item>(item: Item, all: readonly Item[]): string {
  return `${all.indexOf(item) + 1} of ${all.length}`;
}

function labelOf({ original, replacement, description, mutator }: Mutant): string {
  return `"${excerpt(replacement === null ? (description ?? mutator) : `${original} → ${replacement}`)}"`;
}
