import { best } from '../../base/collections';
import { baseName, folderOf } from '../../base/paths';
import type { DeclaredTest, TestMatch, TestNaming } from '../language';
import { contains } from '../nodes';
import { anyText, captures, fillTitles, lazyIndex, spelledLength } from '../titles';
import { testName } from './sites';

export const goNaming: TestNaming = {
  finder(project) {
    const byFunction = lazyIndex(
      () => project.sources().filter((file) => file.endsWith('_test.go')),
      (file) => captures(project.files.text(file)?.text, /^func (?:\([^()\n]*\) *)?([TBFE][\p{L}\p{N}_]+)/gmu),
    );
    return (test) => {
      const [top = '', method = ''] = test.name.split('/');
      if (!testName.test(top)) return [];
      const declaring = byFunction().get(top) ?? [];
      const folders = declaring.map(folderOf);
      const withMethod = (byFunction().get(method) ?? []).filter((file) => folders.includes(folderOf(file)));
      const files = [...new Set([...declaring, ...withMethod])];
      if (!test.group) return files;
      // Keep only the reported package's files. Without a go.mod, those are in a folder that the import path ends with.
      const folder = project.goPackageFolder(test.group);
      return files.filter((file) =>
        folder === null ? `/${test.group}`.endsWith(`/${folderOf(file)}`) : folderOf(file) === folder,
      );
    };
  },

  match(test, file, { tests, functions }, text) {
    const titles = test.name.split('/');
    const main = test.name === 'TestMain' ? functions.find(({ name }) => name === test.name) : undefined;
    if (main !== undefined) {
      const [{ range }, start] = [main, text.text.indexOf(test.name, main.range.start)];
      const nameRange = { start, end: start + test.name.length };
      return [{ site: { titles, patterns: titles, isSuite: false, range, nameRange }, titles, certain: true }];
    }
    const plain = test.name.replace(/#\d{2,}$/, '');
    const fits = (patterns: readonly string[]): boolean =>
      [test.name, plain].some((name) => fillTitles(patterns, name, '/') !== null);
    // A subtest that the source does not spell out, or that a helper starts, is placed in the test around it.
    const holders = tests.filter(({ patterns }) => fits(patterns) || fits([...patterns, anyText]));
    const logged = test.logged.filter(({ path }) => baseName(path) === baseName(file));
    const logsIn = ({ range }: DeclaredTest): boolean =>
      logged.some(({ line }) => text.lineAt(range.start) <= line && line <= text.lineAt(range.end));
    const weight = ({ patterns }: DeclaredTest): number =>
      2 * spelledLength(patterns.slice(1)) + Number(fillTitles(patterns, test.name, '/') !== null);
    const sites = best(innermost(holders.some(logsIn) ? holders.filter(logsIn) : holders), weight);
    const around = holders.findLast((outer) =>
      sites.every((site) => site !== outer && contains(outer.range, site.range)),
    );
    return (sites.length > 1 && around ? [around] : sites).map(
      (site): TestMatch => ({ site, titles, certain: true, spelled: site.patterns.length }),
    );
  },
};

function innermost(sites: readonly DeclaredTest[]): DeclaredTest[] {
  return sites.filter((outer) => !sites.some((site) => site !== outer && contains(outer.range, site.range)));
}
