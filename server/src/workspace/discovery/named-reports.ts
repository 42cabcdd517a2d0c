import { join, relative, resolve } from 'node:path';
import { baseName } from '../../base/paths';
import { glob, isGlob } from '../../base/wildcard';
import { hasReportExtension, isSandboxReport, outputFolders } from '../../formats/places';
import { isDependency } from '../../toolchains/layout';
import { entriesOf, statOf, type Unlistable } from '../disk/listing';
import { slashed } from '../disk/root';

export interface Expansion {
  /** Absolute. */
  readonly files: readonly string[];
  /** The pattern is one file's own name, not a glob or a folder. */
  readonly literal: boolean;
  /** The folders that were looked in, or would be if they existed. */
  readonly folders: readonly string[];
  /** Where the pattern is a folder: the name of the folder directly under it that holds one of the files. */
  readonly jobOf?: (file: string) => string | undefined;
  /** The folders that cannot be listed, and so may hide reports. */
  readonly unlistable: readonly Unlistable[];
}

/** The files that a path, a folder or a glob names, from `base`. It may lead anywhere, also out of the workspace. */
export function expandReportPattern(base: string, pattern: string): Expansion {
  const literal = resolve(base, pattern);
  const stats = statOf(literal);
  if (stats?.isDirectory() === true) {
    const jobOf: Expansion['jobOf'] = (file) => /^([^/]+)\//.exec(slashed(relative(literal, file)))?.[1];
    return { ...search(literal, Infinity, isReportInFolder), literal: false, jobOf };
  }
  if (stats !== null || !isGlob(pattern))
    return { files: [literal], literal: true, folders: [resolve(literal, '..')], unlistable: [] };
  const segments = slashed(pattern).split('/');
  const fixed = segments.findIndex(isGlob);
  const rest = segments.slice(fixed);
  const start = resolve(base, fixed === 0 ? '.' : `${segments.slice(0, fixed).join('/')}/`);
  return { ...search(start, rest.includes('**') ? Infinity : rest.length, glob(rest.join('/'))), literal: false };
}

function isReportInFolder(path: string): boolean {
  return hasReportExtension(baseName(path)) || isSandboxReport(path);
}

/** Fewer folders than discovery passes over, since the user has said where to look. */
function isPassedOver(name: string): boolean {
  return name === '.git' || isDependency(`${name}/`) || outputFolders.some((output) => name === `${output.name}.old`);
}

function search(start: string, depth: number, matches: (relativePath: string) => boolean): Omit<Expansion, 'literal'> {
  const files: string[] = [];
  const folders = [''];
  const unlistable: Unlistable[] = [];
  for (const folder of folders) {
    const entries = entriesOf(join(start, folder), (cause) => unlistable.push({ folder: join(start, folder), cause }));
    const has = (wanted: string): boolean => entries.some(({ name }) => name === wanted);
    const only = outputFolders
      .find(({ name, mark }) => join(start, folder).endsWith(name) || has(mark))
      ?.files.find(has);
    for (const entry of only === undefined ? entries : entries.filter(({ name }) => name === only)) {
      const path = folder === '' ? entry.name : `${folder}/${entry.name}`;
      if (!entry.isDirectory()) {
        if (matches(path)) files.push(join(start, path));
      } else if (path.split('/').length < depth && !isPassedOver(entry.name)) {
        folders.push(path);
      }
    }
  }
  return { files: files.sort(), folders: folders.map((folder) => join(start, folder)), unlistable };
}
