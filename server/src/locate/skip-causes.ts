import { remembered } from '../base/collections';
import { ancestorsOf, baseName, folderOf, isWithin } from '../base/paths';
import type { Range, SourceText } from '../base/source-text';
import { lastPart } from '../base/words';
import type { DeclaredTest, FileOutline, Language, OutlinedConstruct } from '../languages/language';
import { contains } from '../languages/nodes';
import { languageOf, languages, mayHoldSkip } from '../languages/registry';
import type { Syntax } from '../languages/syntax';
import { anyText, fillTitles, spelledLength } from '../languages/titles';
import type { LoggedLine, ReportedTest } from '../model/facts';
import type { ConstructInFile } from '../model/outline';
import type { ProjectFiles } from '../model/project-files';

export interface TestContext {
  /** `text()` is the text that the report describes. */
  readonly files: ProjectFiles;
  readonly syntax: Syntax;
  readonly reportFolder: string;
  /** A full path from the report → a file. */
  resolve(reportPath: string): string | null;
  goPackageFolder(importPath: string): string | null;
  /** Replaces `sourcesIn`, for a caller that records its look-ups as a cache key. */
  sources?(language: Language): readonly string[];
}

interface ParsedFile {
  readonly file: string;
  readonly text: SourceText;
  readonly outline: FileOutline;
}

export interface TestInFile extends ParsedFile {
  readonly site: DeclaredTest;
}

export type Cause = ConstructInFile<OutlinedConstruct>;

/** A construct in a helper function, and the names of the functions in its file that lead to it. */
interface Helper extends Cause {
  readonly names: readonly string[];
}

/** Works out which constructs a reported skip comes from, and where its mark goes. */
export class SkipCauses {
  private readonly helpers = new Map<Language, Promise<Helper[]>>();

  constructor(private readonly context: Required<TestContext>) {}

  async of(test: ReportedTest, located: TestInFile): Promise<{ mark: Range; constructs: Cause[] }> {
    const { file, text, site } = located;
    const logged = loggedLinesIn(test, located, this.context);
    const evidence = (construct: OutlinedConstruct): number =>
      (reasonFits(construct.reason, test.reason) ? 4 : 0) +
      (logged.some((line) => coversLine(text, construct.range, line)) ? 2 : 0) +
      (construct.conditional ? 0 : 1);
    const direct = constructsOn(located).toSorted((a, b) => evidence(b) - evidence(a));
    const [likeliest] = direct;
    const explained = likeliest !== undefined && (evidence(likeliest) > 0 || test.reason === null);
    const indirect = explained ? [] : await this.inHelpers(test, located);
    const constructs = [...indirect, ...direct.map((construct) => ({ file, construct }))];

    const isOwn = likeliest !== undefined && indirect.length === 0 && contains(site.range, likeliest.range);
    const lastLogged = logged.at(-1);
    const mark = isOwn ? likeliest.range : lastLogged === undefined ? site.nameRange : text.trimmedLine(lastLogged);
    return { mark, constructs };
  }

  private async inHelpers(test: ReportedTest, located: TestInFile): Promise<Cause[]> {
    const atLogged = await this.atLoggedLines(test, located);
    if (atLogged.length > 0) return atLogged;
    const naming = languageOf(located.file)?.naming;
    const kindred = languages.filter((language) => language.naming === naming);
    const searches = kindred.map((language) => remembered(this.helpers, language, () => this.findHelpers(language)));
    const helpers = (await Promise.all(searches)).flat();
    const words = wordsReachedFrom(located);
    const used = helpers.filter(({ file, construct, names }) =>
      construct.reach === 'folder' ? isWithin(folderOf(file), located.file) : names.some((name) => words.has(name)),
    );
    const sameReason = (pool: readonly Helper[]): Helper[] =>
      pool.filter(({ construct }) => reasonFits(construct.reason, test.reason));
    const [pool = []] = [sameReason(used), used, sameReason(helpers)].filter((found) => found.length > 0);
    // Of helpers that share a name, the test uses the nearest.
    const folders = ancestorsOf(folderOf(located.file)).reverse();
    const nearness = ({ file }: Helper): number =>
      file === located.file ? folders.length : folders.findLastIndex((folder) => isWithin(folder, file));
    return pool
      .filter(
        (helper) => !pool.some((other) => other.names[0] === helper.names[0] && nearness(other) > nearness(helper)),
      )
      .map(({ file, construct }) => ({ file, construct }));
  }

  /** Constructs outside the test that the runner points at: in a helper, or on a base class's test. */
  private async atLoggedLines(test: ReportedTest, located: TestInFile): Promise<Cause[]> {
    const causes: Cause[] = [];
    for (const { path, line } of test.logged) {
      const resolved = baseName(path) === path ? null : this.context.resolve(path);
      for (const file of resolved === null ? this.context.files.named(path) : [resolved]) {
        const parsed = await this.parse(file);
        for (const construct of parsed?.outline.constructs ?? []) {
          if (parsed === null || (file === located.file && contains(located.site.range, construct.range))) continue;
          // A bare file name could be in any package, so only a helper whose reason fits the reported one counts.
          const fits = construct.reason === null || reasonFits(construct.reason, test.reason);
          if (resolved === null && (construct.reach !== 'callers' || !fits)) continue;
          const startsTest = construct.titles.length > 0 && parsed.text.lineAt(construct.scope.start) === line;
          if (startsTest || coversLine(parsed.text, construct.range, line)) causes.push({ file, construct });
        }
      }
    }
    return causes;
  }

  private async findHelpers(language: Language): Promise<Helper[]> {
    const helpers: Helper[] = [];
    for (const file of this.context.sources(language)) {
      const parsed = await this.parse(file);
      for (const construct of parsed?.outline.constructs ?? []) {
        if (parsed === null || (construct.reach !== 'callers' && construct.reach !== 'folder')) continue;
        helpers.push({ file, construct, names: namesLeadingTo(construct.titles.at(-1) ?? '', parsed) });
      }
    }
    return helpers;
  }

  /** Null for a file that can hold no construct. */
  private async parse(file: string): Promise<ParsedFile | null> {
    const text = this.context.files.text(file);
    if (text === null || !mayHoldSkip(file, text.text)) return null;
    return { file, text, outline: await this.context.syntax.outline(file, text) };
  }
}

/** The constructs in the test's own file that can skip it directly, not through a helper function. */
export function constructsOn({ site, outline }: TestInFile): OutlinedConstruct[] {
  const direct = outline.constructs.filter(
    ({ reach, scope }) =>
      (reach === 'within' && contains(scope, site.range)) ||
      (reach === 'own' && scope.start === site.range.start && scope.end === site.range.end),
  );
  if (direct.some(({ conditional }) => !conditional)) return direct;
  const focuses = outline.constructs.filter(({ reach }) => reach === 'others');
  return focuses.some(({ scope }) => contains(scope, site.range)) ? direct : [...direct, ...focuses];
}

/** The lines of the test that the runner printed. */
export function loggedLinesIn(test: ReportedTest, { file, text, site }: TestInFile, context: TestContext): number[] {
  const isHere = ({ path }: LoggedLine): boolean =>
    baseName(path) === path ? path === baseName(file) : context.resolve(path) === file;
  return test.logged
    .filter((logged) => coversLine(text, site.range, logged.line) && isHere(logged))
    .map(({ line }) => line);
}

/** Whether the reason in the source, which may be a format string, gives the reported one. */
export function reasonFits(written: string | null, reported: string | null): boolean {
  if (written === null || reported === null) return false;
  const pattern = written.trim().replace(/%[-+#.\d]{0,8}[a-zA-Z]|\$?\{[^{}]*\}/g, anyText);
  // A runner may put words of its own in front, such as "Assumption failed: ".
  const fits = (whole: string): boolean => fillTitles([whole], reported.trim(), '') !== null;
  return spelledLength([pattern]) > 0 && (fits(pattern) || fits(`${anyText}: ${pattern}`));
}

export function coversLine(text: SourceText, range: Range, line: number): boolean {
  return text.lineAt(range.start) <= line && line <= text.lineAt(range.end);
}

function wordsIn(text: string): string[] {
  return text.match(/[\p{L}\p{N}_$]+/gu) ?? [];
}

/** The words of the test, of the heads of its suites, and of the functions in its file that those name. */
function wordsReachedFrom({ site, text, outline }: TestInFile): Set<string> {
  const heads = outline.tests
    .filter((suite) => suite.isSuite && contains(suite.range, site.range))
    .map((suite) => text.slice({ start: suite.range.start, end: suite.nameRange.start }));
  const words = new Set(wordsIn([text.slice(site.range), ...heads].join(' ')));
  // A set's loop also visits what is added meanwhile.
  for (const word of words) {
    for (const { name, range } of outline.functions) {
      if (name.endsWith(word) && lastPart(name) === word)
        for (const next of wordsIn(text.slice(range))) words.add(next);
    }
  }
  return words;
}

function namesLeadingTo(helper: string, { text, outline }: ParsedFile): string[] {
  const names = new Set([lastPart(helper)]);
  const others = outline.functions.filter(
    ({ range }) => !outline.tests.some((test) => !test.isSuite && contains(test.range, range)),
  );
  for (const known of names) {
    for (const { name, range } of others) {
      const body = text.slice(range);
      if (body.includes(known) && wordsIn(body).includes(known)) names.add(lastPart(name));
    }
  }
  return [...names];
}
