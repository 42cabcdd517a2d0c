import { ancestorsOf, baseName, folderOf, joinPath, relativeTo } from '../../base/paths';
import type { SourceText } from '../../base/source-text';
import type { ReportedTest } from '../../model/facts';
import type { ProjectFiles } from '../../model/project-files';
import type { DeclaredTest, FileOutline, TestMatch, TestNaming } from '../language';
import { captures, sourceIndex } from '../titles';

export const rustNaming: TestNaming = {
  finder(project) {
    const byFunction = sourceIndex(project, (text) =>
      text.includes('test') ? captures(text, /\bfn\s+((?:r#)?[\p{L}\p{N}_]+)/gu) : [],
    );
    const byIncludedName = sourceIndex(project, (text) =>
      captures(text, /(?:#\[path\s*=|include!\()\s*"([^"\n]+)"/g).map(baseName),
    );
    // `#[path]` and `include!` put a file in any module, and a marker may start with its crate's name.
    const canBeModuleOf = ({ name, marker }: ReportedTest, file: string): boolean =>
      modulePathsOf(file).some((path) => path === '' || `::${name}`.includes(`::${path}::`)) ||
      (marker !== null && !name.includes('::')) ||
      byIncludedName().has(baseName(file));
    return (test) => {
      const doctest = doctestOf(test);
      if (doctest !== null) {
        const file = project.resolve(doctest.path);
        return file === null ? [] : [file];
      }
      // Macros such as rstest put each case in a module named after the function.
      const named = test.name
        .split('::')
        .slice(-4)
        .flatMap((segment) => byFunction().get(segment) ?? []);
      return [...new Set(named)].filter(
        (file) => canBeModuleOf(test, file) && canBeInBinary(file, test.group, project.files),
      );
    };
  },

  match(test, file, outline, text) {
    const doctest = doctestOf(test);
    if (doctest !== null) return matchDoctest(doctest, text);
    const segments = test.name.split('::');
    const isCrateRoot = /(?:^|\/)(?:lib|main)\.rs$/.test(file);
    const matches = outline.tests
      .flatMap((site) => matchTest(segments, site, file) ?? [])
      .filter(({ certain }) => certain || test.marker !== null || (!isCrateRoot && segments.length > 1));
    // libtest always prints the reason of an `#[ignore]`. That tells tests of the same name apart in a log without
    // crate names.
    const isFromLog = test.group === null && test.marker === null && test.outcome === 'skipped';
    return matches.filter(({ site }) => !isFromLog || test.reason !== null || !alwaysGivesReason(site, outline));
  },
};

function matchTest(segments: readonly string[], site: DeclaredTest, file: string): TestMatch | null {
  const fits = (start: number): boolean => site.titles.every((title, index) => title === segments[start + index]);
  const start = segments.findLastIndex((_, index) => fits(index));
  if (start < 0) {
    const isBareName = segments.length === 1 && segments[0] === site.titles.at(-1);
    return isBareName ? { site, titles: site.titles, certain: false } : null;
  }
  const certain = modulePathsOf(file).includes(segments.slice(0, start).join('::'));
  return { site, titles: segments.slice(start), certain };
}

/** The paths that a file's module may have, going by where it lies. */
function modulePathsOf(file: string): string[] {
  const folders = file
    .replace(/\.rs$/, '')
    .replace(/\/(?:mod|lib|main)$/, '')
    .split('/');
  const top = folders.findLastIndex((folder) => folder === 'src');
  if (top >= 0 && folders[top + 1] !== 'bin') return [folders.slice(top + 1).join('::')];
  // Under tests/ or src/bin/, a file or folder is a crate of its own or a module of its neighbour.
  const within = folders.slice(folders.findLastIndex((folder) => /^(?:tests|bin|benches|examples)$/.test(folder)) + 1);
  return [within.join('::'), within.slice(1).join('::')];
}

function alwaysGivesReason(site: DeclaredTest, { constructs }: FileOutline): boolean {
  return constructs.some(({ scope, conditional, reason }) => scope === site.range && !conditional && reason !== null);
}

/** `group` is cargo's `Running unittests src/lib.rs (target/debug/deps/store-1f)` or nextest's `store::backend`. */
function canBeInBinary(file: string, group: string | null, files: ProjectFiles): boolean {
  const crate = ancestorsOf(folderOf(file)).find((folder) => files.has(joinPath(folder, 'Cargo.toml')));
  if (!group || crate === undefined) return true;
  const manifest = files.text(joinPath(crate, 'Cargo.toml'))?.text;
  const names = captures(manifest, /^[ \t]*name\s*=\s*["']([^"'\n]+)/gm).map(asIdentifier);
  const path = relativeTo(crate, file);
  const logged = /(?:^|\s)(\S+\.rs) \(.*[/\\]([\w-]+)-[\da-f]+(?:\.exe)?\)$/.exec(group.slice(-500));
  if (logged !== null) {
    const [entry, binary] = [(logged[1] ?? '').replaceAll('\\', '/'), asIdentifier(logged[2] ?? '')];
    if (/^src\/(?:lib|main)\.rs$/.test(entry)) {
      return names.includes(binary) && path.startsWith('src/') && (path === entry || !isEntry(path));
    }
    return files.has(joinPath(crate, entry)) && belongsTo(path, entry, crate, files);
  }
  const [name = '', target] = group.split('::');
  if (!/^[\w-]+$/.test(name)) return true;
  if (!names.includes(asIdentifier(name))) return false;
  if (target === undefined) return path !== 'src/main.rs' && !/^(?:tests|benches|examples|src\/bin)\//.test(path);
  if (target.startsWith('bin/')) return path.startsWith('src/') && path !== 'src/lib.rs';
  const stem = target.replace(/^(bench|example)\/|^/, (_, kind) =>
    kind === 'bench' ? 'benches/' : `${kind ?? 'test'}s/`,
  );
  const entry = [`${stem}.rs`, `${stem}/main.rs`].find((found) => files.has(joinPath(crate, found)));
  return entry === undefined ? !path.startsWith('src/') : belongsTo(path, entry, crate, files);
}

function isEntry(path: string): boolean {
  return /^src\/(?:lib\.rs|main\.rs|bin\/)/.test(path);
}

/** Whether the file is the entry itself or lies under a module that the entry declares. */
function belongsTo(path: string, entry: string, crate: string, files: ProjectFiles): boolean {
  const source = files.text(joinPath(crate, entry))?.text;
  const modules = [...captures(source, /\bmod\s+(\w+)/g), ...captures(source, /#\[path\s*=\s*"([^"\n]+)\.rs"/g)];
  const stems = modules.map((name) => joinPath(folderOf(entry), name));
  return path === entry || stems.some((stem) => path === `${stem}.rs` || path.startsWith(`${stem}/`));
}

function asIdentifier(name: string): string {
  return name.replaceAll('-', '_');
}

interface Doctest {
  readonly path: string;
  readonly item: string;
  readonly line: number;
}

/** `src/lib.rs - Store::get (line 7)`. */
function doctestOf({ name }: ReportedTest): Doctest | null {
  const cut = name.indexOf('.rs - ');
  const ending = cut < 0 ? null : /\(line (\d+)\)(?: - compile(?: fail)?)?$/.exec(name);
  if (ending === null) return null;
  return { path: name.slice(0, cut + 3), item: name.slice(cut + 6, ending.index).trim(), line: Number(ending[1]) };
}

/** The id counts the examples of the comment instead of giving the line, so that it survives a move. */
function matchDoctest({ item, line }: Doctest, text: SourceText): TestMatch[] {
  const isFence = (at: number): boolean => /```|~~~/.test(text.lineText(at));
  if (line > text.lineCount || !(isFence(line) || text.lineText(line).includes('doc'))) return [];
  let fences = 0;
  for (let above = line - 1; above > 0 && /^\s*\/\/[/!]/.test(text.lineText(above)); above--)
    fences += Number(isFence(above));
  const number = fences < 2 ? '' : ` ${Math.floor(fences / 2) + 1}`;
  const titles = [`${item} (doctest${number})`.trim()];
  const range = text.trimmedLine(line);
  let last = line;
  while (isFence(line) && last < text.lineCount && !isFence(++last));
  const example = text.slice({ start: range.start, end: text.lineEnd(last) });
  const site = { titles, patterns: titles, isSuite: false, range, nameRange: range, example };
  return [{ site, titles, certain: true }];
}
