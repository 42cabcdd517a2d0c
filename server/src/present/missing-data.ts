import type { PackageFigures } from '../analysis/gate/figures';
import type { Verdict } from '../analysis/gate/verdict';
import { folderLabel } from '../base/paths';
import { exampleFolder } from '../toolchains/layout';

/** For each kind of report, the packages that lack it, apart from examples. Nothing else would show that a tool never entered one. */
export function packagesWithoutData({ packages, coverage, mutation }: Verdict): [label: string, names: string][] {
  const lacking = (has: (figures: PackageFigures) => boolean): string[] =>
    packages
      .filter((figures) => figures.hasSource && !exampleFolder.test(figures.folder) && !has(figures))
      .map(({ folder }) => folderLabel(folder));
  const unmutated = lacking((figures) => figures.mutation !== null);
  const rows: [string, string[]][] = [
    ['No coverage data', coverage === null ? [] : lacking((figures) => figures.coverage !== null)],
    ['No mutation data', mutation !== null || unmutated.length > 1 ? unmutated : []],
    ['No test results', lacking((figures) => !figures.lacksTestResults)],
  ];
  return rows.filter(([, names]) => names.length > 0).map(([label, names]) => [label, listed(names)]);
}

export function listed(names: readonly string[], most = 12): string {
  return names.slice(0, most).join(', ') + (names.length > most ? ` and ${names.length - most} more` : '');
}
