import { join, resolve } from 'node:path';
import { glob, isGlob } from '../../base/wildcard';
import { entriesOf, statOf, type Unlistable } from '../disk/listing';
import { slashed } from '../disk/root';
import { cargoMutantsFiles, cargoMutantsFolder, hasReportExtension, mutmutResultEnding } from './report-places';

export interface Expansion {
  /** Absolute. */
  readonly files: readonly string[];
  /** The pattern is one file's own name, not a glob or a folder. */
  readonly literal: boolean;
  /** The folders that were looked in, or would be if they existed. */
  readonly folders: readonly string[];
  /** Those of them that cannot be listed, and so may hide reports. */
  readonly unlistable: readonly Unlistable[];
}

/** The files that a path, a folder or a glob names, from `base`. It may lead anywhere, also out of the workspace. */
export function expandReportPattern(base: string, pattern: string): Expansion {
  const literal = resolve(base, pattern);
  const stats = statOf(literal);
  if (stats?.isDirectory() === true) return { ...search(literal, Infinity, isReportInFolder), literal: false };
  if (stats !== null || !isGlob(pattern))
    return { files: [literal], literal: true, folders: [resolve(literal, '..')], unlistable: [] };
  const segments = slashed(pattern).split('/');
  const fixed = segments.findIndex(isGlob);
  const rest = segments.slice(fixed);
  const start = resolve(base, fixed === 0 ? '.' : `${segments.slice(0, fixed).join('/')}/`);
  return { ...search(start, rest.includes('**') ? Infinity : rest.length, glob(rest.join('/'))), literal: false };
}

function isReportInFolder(path: string): boolean {
  return hasReportExtension(path.slice(path.lastIndexOf('/') + 1)) || path.endsWith(mutmutResultEnding);
}

function search(start: string, depth: number, matches: (relativePath: string) => boolean): Omit<Expansion, 'literal'> {
  const files: string[] = [];
  const folders = [''];
  const unlistable: Unlistable[] = [];
  for (const folder of folders) {
    const entries = entriesOf(join(start, folder), (cause) => unlistable.push({ folder: join(start, folder), cause }));
    const isCargoMutants =
      join(start, folder).endsWith(cargoMutantsFolder) || entries.some(({ name }) => name === 'missed.txt');
    const only = isCargoMutants
      ? cargoMutantsFiles.find((name) => entries.some((entry) => entry.name === name))
      : undefined;
    for (const entry of only === undefined ? entries : entries.filter(({ name }) => name === only)) {
      const path = folder === '' ? entry.name : `${folder}/${entry.name}`;
      if (!entry.isDirectory()) {
        if (matches(path)) files.push(join(start, path));
      } else if (path.split('/').length < depth && !['node_modules', '.git', 'mutants.out.old'].includes(entry.name)) {
        folders.push(path);
      }
    }
  }
  return { files: files.sort(), folders: folders.map((folder) => join(start, folder)), unlistable };
}
