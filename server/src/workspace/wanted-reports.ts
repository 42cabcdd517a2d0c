import type { Policy } from '../analysis/policy/policy';
import { expandReportPattern } from './named-reports';
import type { Wanted } from './report-store';
import { type Root, realPathOf } from './root';

/** The reports to read: those of `--artifact` alone, or else the policy's `artifacts` and the discovered candidates. */
export function wantedReports(
  root: Root,
  artifacts: readonly string[] | undefined,
  policy: Policy,
  candidates: readonly string[],
): { readonly reports: Wanted[]; readonly namedFolders: string[] } {
  const expansions = (artifacts ?? policy.artifacts).map((pattern) => ({
    pattern,
    ...expandReportPattern(root.path, pattern),
  }));
  const required = artifacts !== undefined;
  const wanted = expansions.flatMap(({ pattern, files, literal }) =>
    (files.length === 0 && required ? [pattern] : files).map((file) => ({
      path: root.nameOf(file),
      named: literal,
      required,
    })),
  );
  if (!required) wanted.push(...candidates.map((path) => ({ path, named: false, required })));
  // One file under two names, through a link, is one report.
  const byFile = new Map<string, Wanted>();
  for (const report of wanted.filter(({ path }) => required || !policy.ignores(path))) {
    const real = realPathOf(root.absolute(report.path)) ?? report.path;
    if (!byFile.has(real)) byFile.set(real, report);
  }
  return { reports: [...byFile.values()], namedFolders: expansions.flatMap(({ folders }) => folders) };
}
