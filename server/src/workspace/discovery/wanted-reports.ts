import type { Policy } from '../../config/policy';
import type { Unlistable } from '../disk/listing';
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
  for (const found of wanted) {
    const report = { ...found, required, ignored: !required && policy.ignores(found.path) };
    const real = realPathOf(root.absolute(report.path)) ?? report.path;
    if (byFile.get(real)?.ignored !== false) byFile.set(real, report);
  }
  const unlistable = expansions
    .flatMap((expansion) => expansion.unlistable)
    .map(({ folder, cause }) => ({ folder: root.nameOf(folder), cause }))
    .filter(({ folder }) => required || !policy.ignores(folder));
  return { reports: [...byFile.values()], namedFolders: expansions.flatMap(({ folders }) => folders), unlistable };
}
