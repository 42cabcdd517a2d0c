// Makes the entries of the reviewed lists follow a file that is renamed.
import type { FileEdit, TextEdit } from '../base/edit';
import { folderOf, isWithin, joinPath } from '../base/paths';
import type { Renames } from '../base/renames';
import { escapeFnmatch, splitFnmatch } from '../base/wildcard';
import { tomlString } from '../languages/toml';
import { noComponent } from './allow-rules';
import type { FolderLists } from './folder-lists';
import { type Entry, rangesOf, stringIn } from './list-file';

/** `renames` takes paths from the root. A package that moves as a whole takes its lists along, which then stay right. */
export function followRenames(lists: FolderLists, renames: Renames): FileEdit[] {
  const { folder, allowList, ledger, saved } = lists;
  const own: Renames = (path) => {
    const renamed = renames(joinPath(folder, path));
    return renamed !== null && isWithin(folder, renamed) ? lists.nameOf(renamed) : null;
  };
  return [...allowList.files.lists, ...ledger.files.lists, ...saved.files.lists].flatMap(({ file, text, entries }) => {
    const edits = entries.flatMap((entry) => renamedFields(entry, own));
    return edits.length === 0 ? [] : { file, base: text, edits };
  });
}

export function renamedFields(entry: Entry, renames: Renames): TextEdit[] {
  return [...entry.fields].flatMap(([key, { value }]) => {
    if (typeof value !== 'string') return [];
    // A marker spells its test's name itself, without a file.
    const isPattern = key === 'path' || (key === 'test' && stringIn(entry, 'component') === noComponent);
    if (!isPattern && key !== 'file' && key !== 'construct_file') return [];
    const renamed = isPattern ? renamedPattern(value, renames) : renames(value);
    return renamed === null ? [] : { ...rangesOf(entry, key).value, text: tomlString(renamed) };
  });
}

/** Renames the file that a pattern starts with, or the folder before its first wildcard. */
function renamedPattern(pattern: string, renames: Renames): string | null {
  const { prefix, rest } = splitFnmatch(pattern);
  const path = rest === '' || prefix.includes('::') ? (prefix.split('::')[0] ?? '') : folderOf(prefix);
  const renamed = path === '' ? null : renames(path);
  return renamed === null ? null : escapeFnmatch(renamed + prefix.slice(path.length)) + rest;
}
