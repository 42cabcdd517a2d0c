import { basename, dirname, sep } from 'node:path';
import { remembered } from '../../base/collections';
import type { Policy } from '../../config/policy';
import { entriesOf, type Unlistable } from '../disk/listing';
import type { Wanted } from '../disk/report-store';
import { realPathOf, type Root } from '../disk/root';
import { expandReportPattern } from './named-reports';

/** The reports to read: those of `--artifact` alone, or else the policy's `artifacts` and the discovered candidates. */
export function wantedReports(
  root: Root,
  artifacts: readonly string[] | undefined,
  policy: Policy,
  candidates: readonly string[],
): { readonly reports: Wanted[]; readonly namedFolders: string[]; readonly unlistable: Unlistable[] } {
  const expansions = (artifacts ?? policy.artifacts).map((pattern) => ({
    pattern,
    ...expandReportPattern(root.path, pattern),
  }));
  const required = artifacts !== undefined;
  const wanted = expansions.flatMap(({ pattern, files, literal, jobOf }) =>
    (files.length === 0 && required ? [pattern] : files).map((file) => ({
      path: root.nameOf(file),
      named: literal,
      given: true,
      job: jobOf?.(file) ?? root.nameOf(file),
    })),
  );
  if (!required) wanted.push(...candidates.map((path) => ({ path, named: false, given: false, job: path })));
  // One file under two names, through a link, is one report.
  const byFile = new Map<string, Wanted>();
  const folders = new Map<string, ListedFolder>();
  for (const { path, named, given, job } of wanted) {
    const report = { path, named, given, job, required, ignored: !required && policy.ignores(path) };
    const real = realPathAmong(folders, root.absolute(path)) ?? path;
    if (byFile.get(real)?.ignored !== false) byFile.set(real, report);
  }
  const unlistable = expansions
    .flatMap((expansion) => expansion.unlistable)
    .map(({ folder, cause }) => ({ folder: root.nameOf(folder), cause }))
    .filter(({ folder }) => required || !policy.ignores(folder));
  return { reports: [...byFile.values()], namedFolders: expansions.flatMap(({ folders }) => folders), unlistable };
}

interface ListedFolder {
  /** Its real path, with a separator at the end. */
  readonly start: string;
  /** The names in it that are no links. */
  readonly plain: ReadonlySet<string>;
}

/** As `realPathOf`. One look at a folder is far quicker than following the path of each of thousands of files in it. */
function realPathAmong(folders: Map<string, ListedFolder>, path: string): string | null {
  const folder = dirname(path);
  const { start, plain } = remembered(folders, folder, () => {
    const real = realPathOf(folder) ?? folder;
    const files = entriesOf(folder).filter((entry) => entry.isFile());
    return { start: real.endsWith(sep) ? real : real + sep, plain: new Set(files.map(({ name }) => name)) };
  });
  const name = basename(path);
  return plain.has(name) ? start + name : realPathOf(path);
}
