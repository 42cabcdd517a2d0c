import ignore from 'ignore';
import { folderOf } from '../base/paths';
import { fnmatch } from '../base/wildcard';
import type { Skip } from '../model/finding';
import type { ProjectFiles } from '../model/project-files';
import { type AllowEntry } from './allow-list';
import { noComponent } from './allow-rules';
import type { FolderLists } from './folder-lists';

export interface Suggestion {
  readonly owner: string | null;
  readonly runsForReal: string | null;
}

/**
 * Prefilled values for a new entry: from the latest entry for the same component or file, else from CODEOWNERS, else
 * from an entry in the same folder, else the owner of the latest entry of all.
 */
export function suggestReview({ allowList, files }: FolderLists, skip: Skip, file: string | null): Suggestion {
  const { entries } = allowList;
  const related =
    entries.findLast((entry) => isForComponent(entry, skip)) ??
    entries.findLast((entry) => file !== null && fnmatch(pathOf(entry))(file));
  if (related !== undefined) return { owner: related.review.owner, runsForReal: related.review.runsForReal };
  if (file === null) return { owner: entries.at(-1)?.review.owner ?? null, runsForReal: null };
  const nearby = entries.findLast((entry) => folderOf(pathOf(entry)) === folderOf(file)) ?? entries.at(-1);
  return { owner: codeOwner(files, file) ?? nearby?.review.owner ?? null, runsForReal: null };
}

function isForComponent({ rule }: AllowEntry, { marker }: Skip): boolean {
  return marker !== null && 'component' in rule && fnmatch(rule.component)(marker.component);
}

/** The pattern for the files that an entry is about; empty when it is about a component. */
function pathOf({ rule }: AllowEntry): string {
  if ('path' in rule) return rule.path;
  return rule.component === noComponent ? (rule.test.split('::')[0] as string) : '';
}

/** In the order in which GitHub looks, and then GitLab's own place. */
const codeOwnersFiles = ['.github/CODEOWNERS', 'CODEOWNERS', 'docs/CODEOWNERS', '.gitlab/CODEOWNERS'];

/** The owners on the last line that matches. A line without owners leaves its files unowned. */
function codeOwner(files: ProjectFiles, file: string): string | null {
  const text = codeOwnersFiles.map((name) => files.text(name)).find((found) => found !== null);
  const rules = (text?.text ?? '').split('\n').map(wordsOf);
  const owners = rules.findLast(([pattern]) => pattern !== undefined && owns(pattern, file))?.slice(1) ?? [];
  return owners.length === 0 ? null : owners.join(' ');
}

function wordsOf(line: string): string[] {
  const words = line.match(/(?:\\.|\S)+/g) ?? [];
  const comment = words.findIndex((word) => word.startsWith('#'));
  return comment < 0 ? words : words.slice(0, comment);
}

/** Patterns are gitignore's, except that brackets are literal and `docs/*` does not reach into subfolders. */
function owns(pattern: string, file: string): boolean {
  const literal = pattern.replace(/\\.|[[\]]|^!/g, (found) => (found.length === 1 ? `\\${found}` : found));
  const rules = ignore({ ignorecase: false, allowRelativePaths: true }).add(literal);
  const folder = folderOf(file);
  return rules.ignores(file) && !(pattern.endsWith('/*') && folder !== '' && rules.ignores(`${folder}/`));
}
