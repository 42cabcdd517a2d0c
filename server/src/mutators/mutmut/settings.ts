// mutmut reads its settings only from files, so we rewrite those files in the copy that it runs in.
import { ancestorsOf, isWithin } from '../../base/paths';
import { escapeFnmatch, fnmatch } from '../../base/wildcard';
import type { Package } from '../../toolchains/package';
import { pyprojectTable } from '../../toolchains/python/pyproject';
import { mutmutFolder, productCode } from '../../toolchains/python/tests';

type Lists = Readonly<Record<string, readonly string[]>>;

/** The name and text of the configuration file for a run on these files. */
export function settingsFor(home: Package, files: readonly string[], among: readonly string[]): Record<string, string> {
  const pyproject = home.read('pyproject.toml');
  const table = pyprojectTable(home, 'tool', 'mutmut');
  const config = home.read('setup.cfg');
  const section = /^\[mutmut\].*\r?\n((?:(?!\[).*\r?\n?)*)/m.exec(config)?.[1] ?? '';
  const ownList = (key: string): string[] => {
    if (table !== null) return [table[key] ?? []].flat().map(String);
    const value = new RegExp(`^${key}\\s*[=:](.*(?:\\r?\\n[ \\t]+\\S.*)*)`, 'm').exec(section)?.[1] ?? '';
    return value.split('\n').flatMap((line) => line.trim() || []);
  };
  const lists = listsFor(home, files, among, ownList);
  if (table !== null) {
    const entries = Object.entries({ ...table, ...lists }).map(([key, value]) => `${key} = ${JSON.stringify(value)}`);
    const others = pyproject.replace(/^\s*\[tool\.mutmut\]/m, '\n[tool.mutmut-as-the-project-has-it]');
    return { 'pyproject.toml': `${others}\n[tool.mutmut]\n${entries.join('\n')}\n` };
  }
  const kept = section.replace(new RegExp(`^(?=(?:${Object.keys(lists).join('|')})\\s*[=:])`, 'gm'), 'own_');
  const entries = Object.entries(lists).map(
    ([key, values]) => `${key} =\n${values.map((one) => `    ${one.replaceAll('%', '%%')}\n`).join('')}`,
  );
  const others = config.replace(/^\[mutmut\].*\r?\n(?:(?!\[).*\r?\n?)*/m, '');
  return { 'setup.cfg': `${others}\n[mutmut]\n${entries.join('')}${kept}` };
}

/** The source folders are chosen to hold the files of `among`, so that every shard of a run has the same ones. */
function listsFor(
  home: Package,
  files: readonly string[],
  among: readonly string[],
  own: (key: string) => string[],
): Lists {
  const named = [...own('source_paths'), ...own('paths_to_mutate')].map((path) => path.replace(/^\.\/|\/$/g, ''));
  // Without `source_paths`, mutmut guesses a single source folder.
  const holders = productCode(home).filter((top) => among.some((file) => isWithin(top, file)));
  const sources = named.length > 0 ? named : holders.length > 0 ? holders : among;
  const allowed = own('only_mutate').map(fnmatch);
  const wanted = files.filter((file) => allowed.length === 0 || allowed.some((matches) => matches(file)));
  // mutmut copies only the sources and `tests` into its folder. Anything else that the tests need goes in `also_copy`.
  const ownFolders = [...sources, mutmutFolder(home)];
  const isCopied = (file: string): boolean =>
    /^tests?\//.test(file) || ownFolders.some((folder) => isWithin(folder, file));
  // It makes no folder for a single file, so each is named by its highest folder that holds no source.
  const beside = home.files
    .filter((file) => !isCopied(file))
    .map((file) => ancestorsOf(file).findLast((path) => !sources.some((source) => isWithin(path, source))) ?? file);
  return {
    source_paths: sources,
    paths_to_mutate: sources,
    only_mutate: wanted.length > 0 ? wanted.map(escapeFnmatch) : ['nothing at all.py'],
    also_copy: [...new Set([...own('also_copy'), ...beside])],
  };
}
