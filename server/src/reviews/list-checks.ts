import { concatenated } from '../base/collections';
import type { Range } from '../base/source-text';
import { excerpt, nearestName } from '../base/words';
import type { FileProblem, Fix, ReviewProblem } from '../model/finding';
import { type EntryTable, type ListFormat, lookUp } from './keys';
import { addFields, editFix, removalFix } from './list-edits';
import { type Entry, type ListFile, type ListFiles, rangesOf } from './list-file';

/** Caches the field maps that passed validation. An entry keeps its map while other entries of the list are edited. */
const sound = new WeakSet<Entry['fields']>();

/**
 * Sorts entries into valid ones and problems. An invalid entry excuses nothing: with a misspelt `test` it would
 * otherwise cover every test.
 */
export function checkLists({ format, lists }: ListFiles): { valid: Entry[]; problems: ReviewProblem[] } {
  const valid: Entry[] = [];
  const problems = lists.flatMap((list) => list.strays.map((stray) => strayProblem(format, list, stray)));
  for (const entry of concatenated(lists.map((list) => list.entries))) {
    if (!sound.has(entry.fields)) {
      const found = entryProblems(entry, format.tables[entry.table] as EntryTable, format.whenInvalid);
      problems.push(...found);
      if (found.length > 0) continue;
      sound.add(entry.fields);
    }
    valid.push(entry);
  }
  return { valid, problems };
}

/** In a later format the same keys could mean something else, so such a file is neither used nor edited. */
export function withKnownVersion(read: ListFiles, version: number, what: string): ListFiles {
  const problemsOf = ({ file, text, settings }: ListFile): FileProblem[] =>
    settings
      .filter(({ value }) => value !== version)
      .map((setting) => ({
        file,
        span: text.spanOf(setting.range),
        message: `This release reads version ${version} of ${what}, not ${excerpt(text.slice(setting.valueRange))}. Update Unproven.`,
      }));
  return {
    ...read,
    lists: read.lists.filter((list) => problemsOf(list).length === 0),
    problems: [...read.problems, ...read.lists.flatMap(problemsOf)],
  };
}

/** A problem that fails the gate. Removing the entry is always among its fixes. */
export function entryProblem(entry: Entry, range: Range, message: string, ...fixes: Fix[]): ReviewProblem {
  return { file: entry.file, range, message, advisory: false, fixes: [...fixes, removalFix(entry)] };
}

/** An entry that provably covers nothing. It only warns. Where its file may have moved, removing it takes a decision. */
export function deadEntry(entry: Entry, cause: string, moves: readonly Fix[] = []): ReviewProblem {
  const problem = entryProblem(entry, entry.header, `This entry covers nothing: ${cause}. Remove it.`, ...moves);
  return {
    ...problem,
    advisory: true,
    ...(moves.length === 0 && { fixes: [{ ...removalFix(entry), automatic: true }] }),
  };
}

function entryProblems(entry: Entry, { keys }: EntryTable, lead = 'This entry excuses nothing'): ReviewProblem[] {
  const problems: ReviewProblem[] = [];
  const absent = Object.keys(keys).filter((name) => !entry.fields.has(name));
  const misspelt = new Set<string>();
  for (const [name, { value }] of entry.fields) {
    const key = lookUp(keys, name);
    if (key === undefined) {
      const nearest = nearestName(name, Object.keys(keys)) as string;
      const range = rangesOf(entry, name).key;
      const fixes = absent.includes(nearest)
        ? [editFix(`Change to ${nearest}`, entry, { ...range, text: nearest })]
        : [];
      const message = `${lead}: \`${excerpt(name)}\` is not a key of [[${entry.table}]]. Did you mean \`${nearest}\`?`;
      problems.push(entryProblem(entry, range, message, ...fixes));
      misspelt.add(nearest);
      continue;
    }
    const wanted = key.check(value);
    if (wanted !== null) {
      problems.push(entryProblem(entry, rangesOf(entry, name).pair, `${lead}: \`${name}\` must be ${wanted}.`));
    }
  }
  const missing = absent.filter((name) => keys[name]?.required === true && !misspelt.has(name));
  if (missing.length > 0) {
    const blanks = missing.map((name) => `${name} = ""`);
    const message = `${lead}: it needs ${missing.map((name) => `\`${name}\``).join(', ')}.`;
    problems.push(
      entryProblem(entry, entry.header, message, editFix(`Add ${missing.join(', ')}`, entry, addFields(entry, blanks))),
    );
  }
  return problems;
}

function strayProblem(format: ListFormat, list: ListFile, stray: ListFile['strays'][number]): ReviewProblem {
  const { name, label: range, isTable } = stray;
  const nearest = nearestName(name, Object.keys(isTable ? format.tables : { ...format.tables, ...format.keys }));
  const right = lookUp(format.keys, nearest as string) === undefined ? `[[${nearest}]]` : (nearest as string);
  const wrong = excerpt(list.text.slice(range));
  return {
    file: list.file,
    range,
    message: `\`${wrong}\` has no effect in ${format.fileName}. Did you mean \`${right}\`?`,
    advisory: false,
    fixes: isTable ? [editFix(`Change to ${right}`, list, { ...range, text: right })] : [],
  };
}
