import type { ReportedTest } from '../../model/facts';
import { filesEndingIn } from '../../model/project-files';
import type { DeclaredTest, TestMatch, TestNaming, TestProject } from '../language';
import { unescape } from '../nodes';
import { anyText, fillTitles, lazyIndex, spelledLength } from '../titles';
import { isTestFile } from './hints';
import { withRowValues } from './literals';

export const javascriptNaming: TestNaming = {
  // In JUnit XML, Vitest and Playwright give the test's file as its class name.
  groupIsPath: /\.(?:test|spec)\.[cm]?[jt]sx?$/,
  finder,
  match(test, _file, outline) {
    const spellings = spellingsOf(test);
    return outline.tests.flatMap((site) => matchSite(site, test, spellings) ?? []);
  },
};

const scriptPath = /\.[cm]?[jt]sx?$/;
const className = /^(?:\w+\.)+([\w$]+)$/;
const firstArgument = /\(\s*(?:'((?:[^'\\\n]|\\.){1,500})'|"((?:[^"\\\n]|\\.){1,500})"|`([^`]{1,500})`)\s*[,)+]/g;

function finder(project: TestProject): (test: ReportedTest) => readonly string[] {
  const testFiles = (): string[] => project.sources().filter(isTestFile);
  const titlesIn = (file: string): string[] =>
    Array.from((project.files.text(file)?.text ?? '').matchAll(firstArgument), ([, single, double, template]) =>
      unescape(single ?? double ?? template ?? '').trim(),
    );
  const byTitle = lazyIndex(testFiles, titlesIn);
  const byTemplatePiece = lazyIndex(testFiles, (file) => titlesIn(file).flatMap(longestPiece));

  return (test) => {
    // Vitest and Playwright put the file's path in JUnit's class name. Playwright's is relative to its test folder.
    const path = [test.path, test.group, ...test.suites].find((name) => name !== null && scriptPath.test(name));
    if (typeof path === 'string') {
      const resolved = project.resolve(path);
      if (resolved !== null) return [resolved];
      const named = filesEndingIn(project.files, path.replaceAll('\\', '/').replace(/^(?:\.{1,2}\/)+/, ''));
      if (named.length > 0) return named;
      // A real path that names no file ends the search. A suite called `Node.js` only looks like one, so titles are tried.
      if (path === test.path || path.includes('/')) return [];
    }
    // A Java, Python or .NET class may have a test of the same title, whose skip must not be matched to a JavaScript
    // test.
    const [qualified, ownName = ''] = className.exec(test.group ?? '') ?? [];
    if (
      qualified !== undefined &&
      path === undefined &&
      qualified !== test.name &&
      !byTitle().has(qualified) &&
      !byTitle().has(ownName)
    )
      return [];
    const name = test.name.trim();
    const cuts = Array.from(name.slice(0, 2000).matchAll(/ /g), ({ index }) => index);
    const keys = [name, ...test.suites, ...cuts.flatMap((cut) => [name.slice(0, cut), name.slice(cut + 1)])];
    const found = new Set(keys.flatMap((key) => byTitle().get(key) ?? []));
    if (found.size === 0 || test.outcome === 'skipped') {
      for (const [piece, files] of byTemplatePiece())
        if (name.includes(piece)) for (const file of files) found.add(file);
    }
    return [...found];
  };
}

function longestPiece(title: string): string[] {
  const pieces = withRowValues(title.replace(/\$\{[^{}]*\}/g, anyText)).split(anyText);
  const longest = pieces.reduce((best, piece) => (piece.length > best.length ? piece : best));
  return pieces.length > 1 && longest.trim() !== '' ? [longest] : [];
}

/** A test's whole name, and the separator between its titles. */
type JoinedName = readonly [name: string, separator: string];
const exactBreak = '\x02';

function spellingsOf({ name, titles, group, suites }: ReportedTest): JoinedName[] {
  if (titles !== null) return [[titles.join(exactBreak), exactBreak]];
  const spellings: JoinedName[] = [
    // node:test nests a suite element for each `describe`.
    [[...suites, name].join(exactBreak), exactBreak],
    // Vitest, and skip markers.
    [name, ' > '],
    // Playwright, with or without its project in front.
    [name, ' › '],
    [name.replace(/^\[[^\]]*\] /, ''), ' › '],
    // jest-junit, which puts a space before a test outside any `describe`.
    [name.replace(/^ /, ''), ' '],
  ];
  // Mocha gives the suites' titles as the class.
  const isSuitePath = group !== null && group !== name && !scriptPath.test(group);
  return isSuitePath ? [[`${group} ${name}`, ' '], ...spellings] : spellings;
}

function matchSite(site: DeclaredTest, test: ReportedTest, spellings: readonly JoinedName[]): TestMatch | null {
  const last = site.patterns.at(-1);
  if (last === undefined) return null;
  // Most sites are ruled out by how their own title ends.
  const ending = last.slice(last.lastIndexOf(anyText) + 1);
  if (!(test.titles?.at(-1) ?? test.name).endsWith(ending)) return null;
  const spelled = spelledLength(site.patterns);
  const certain = spelledLength([last]) > 0;
  // A suite whose title ends in a parameter would swallow the names of its tests.
  if (site.isSuite && last.endsWith(anyText) && (!certain || test.suites.length > 0)) return null;
  for (const [name, separator] of spellings) {
    const titles = fillTitles(site.patterns, name, separator);
    if (titles !== null && !titles.join('').includes(exactBreak)) return { site, titles, certain, spelled };
  }
  if (!certain) return null;
  // A test that a shared function declares runs under suites that are not around it in the source.
  for (const [name, separator] of spellings) {
    const [outer, ...inner] =
      (separator === ' ' ? null : fillTitles([anyText, ...site.patterns], name, separator)) ?? [];
    if (outer === undefined || (separator === exactBreak && test.titles === null && test.group !== 'test')) continue;
    return { site, titles: [...outer.split(separator), ...inner], certain: false, spelled };
  }
  for (const [name, separator] of site.isSuite ? [] : spellings) {
    const titles = name.split(separator);
    if (separator !== ' ' && isAmong(site.patterns, titles)) return { site, titles, certain: false, spelled };
  }
  // A marker may give only the test's own title.
  if (test.marker === null || fillTitles([last], test.name, '') === null) return null;
  return { site, titles: [...site.titles.slice(0, -1), test.name], certain: false, spelled: spelledLength([last]) };
}

/** A helper that takes a callback may put suites of its own between those that the source shows. */
function isAmong(patterns: readonly string[], titles: readonly string[]): boolean {
  const fits = (pattern = '', title = ''): boolean => fillTitles([pattern], title, '') !== null;
  const found = titles
    .slice(0, -1)
    .reduce((next, title) => next + Number(next < patterns.length - 1 && fits(patterns[next], title)), 0);
  return found === patterns.length - 1 && fits(patterns.at(-1), titles.at(-1));
}
