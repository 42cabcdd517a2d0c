import { best, sampleOf } from '../base/collections';
import {
  ancestorsOf,
  folderLabel,
  folderOf,
  isAbsolutePath,
  isWithin,
  joinPath,
  leavesRoot,
  normalisePath,
} from '../base/paths';
import type { UnmatchedPath } from '../model/evidence';
import type { CoverageFacts, Facts, MutationFacts } from '../model/facts';
import { isWindowsPath, LetterCase } from './paths-case';
import { GoModules } from './paths-go';
import { filesInPackage } from './paths-jvm';
import type { ReportedPath, ReportInProject } from './paths-reported';
import { inferRewrite, type Rewrite, rewritten } from './paths-rewrite';
import { packagesThatFit, startingFolders } from './paths-rivals';

export interface PathContext extends ReportInProject {
  /** The root as an absolute path with `/`, in each spelling that a tool may have seen. */
  readonly rootPaths: readonly string[];
  /** `[paths]` from `unproven.toml`. */
  readonly mappings: readonly Rewrite[];
  readonly goModules: GoModules;
  /** The tool is known to have run in `reportFolder`, so the report cannot have been moved there from a package. */
  readonly ranThere?: boolean;
}

export interface Resolution {
  /** From the report's spelling to a file of the project. */
  readonly files: ReadonlyMap<string, string>;
  readonly unmatched: readonly UnmatchedPath[];
  /** Paths that are no file because a compiler directive made them up. They are not among the unmatched. */
  readonly generated: ReadonlySet<string>;
  /** The rules that placed them, in words. */
  readonly rules: readonly string[];
}

type PathFacts = Pick<Facts, 'roots' | 'pathStyle' | 'pathsOfWhole'>;

/** A way to read a report's paths: `filesFor` gives the existing files that one could mean. */
interface PathRule {
  readonly words: string;
  filesFor(path: ReportedPath): readonly string[];
}

/** The rule is chosen on an evenly spread sample of this many of a report's paths. */
const sampleSize = 300;

/**
 * Finds the files that a report's paths name. After the user's mappings, one rule reads the whole report, so that a
 * deleted file or a dependency's is never taken for a namesake elsewhere.
 */
export function resolvePaths(reported: readonly string[], report: PathFacts, context: PathContext): Resolution {
  const roots = report.roots.map(normalisePath).filter((root) => root !== '');
  const exact = resolveSpelled(reported, report, context, (path) => spell(path, roots));
  const isFromWindows = [...report.roots, ...context.rootPaths].some(isWindowsPath) || reported.some(isWindowsPath);
  if (!isFromWindows || exact.unmatched.length === 0) return exact;
  const letterCase = new LetterCase(context.files.all(), [
    ...context.mappings.map(({ from }) => from),
    ...context.rootPaths,
  ]);
  const corrected = resolveSpelled(reported, report, context, (one) => {
    const { path, spellings } = spell(one, roots);
    return {
      reported: one,
      path: letterCase.corrected(path),
      spellings: spellings.map((full) => letterCase.corrected(full)),
    };
  });
  return corrected.files.size > exact.files.size ? corrected : exact;
}

/** The same for a report that is read only once. */
export function filesNamedIn(
  facts: CoverageFacts | MutationFacts,
  context: Omit<PathContext, 'goModules'>,
): Resolution['files'] {
  const paths = facts.files.map(({ path }) => path);
  return resolvePaths(paths, facts, { ...context, goModules: new GoModules(context.files) }).files;
}

function resolveSpelled(
  reported: readonly string[],
  report: PathFacts,
  context: PathContext,
  spelled: (reported: string) => ReportedPath,
): Resolution {
  const paths = [...new Set(reported)].map(spelled);
  const isMapped = (path: ReportedPath): boolean => mappedSpellings(path, context).length > 0;
  const byMapping: PathRule = {
    words: '[paths] in unproven.toml',
    filesFor: (path) => existing(mappedSpellings(path, context), context),
  };
  const whole = report.pathsOfWhole ?? paths.map((path) => path.reported);
  const unmapped = context.mappings.length === 0 ? whole : whole.filter((path) => !isMapped(spelled(path)));
  const sample = sampleOf(unmapped, sampleSize).map(spelled);
  const general = sample.length === 0 ? byMapping : chooseRule(sample, report, context);
  const files = new Map<string, string>();
  const unmatched: UnmatchedPath[] = [];
  const generated = new Set<string>();
  const rules = new Set<string>();
  for (const path of paths) {
    const rule = isMapped(path) ? byMapping : general;
    const candidates = rule.filesFor(path);
    if (candidates.length === 1 && candidates[0] !== undefined) {
      files.set(path.reported, candidates[0]);
      rules.add(rule.words);
    } else if (report.pathStyle === 'go-import' && context.goModules.isLineDirective(path.path, context.reportFolder)) {
      generated.add(path.reported);
    } else {
      unmatched.push({ path: path.reported, candidates, message: whyUnmatched(path, candidates, isMapped(path)) });
    }
  }
  return { files, unmatched, generated, rules: [...rules] };
}

function spell(reported: string, roots: readonly string[]): ReportedPath {
  const path = normalisePath(reported);
  const spellings = isAbsolutePath(path) || roots.length === 0 ? [path] : roots.map((root) => joinPath(root, path));
  return { reported, path, spellings };
}

function mappedSpellings({ path, spellings }: ReportedPath, { mappings }: PathContext): string[] {
  if (mappings.length === 0) return [];
  const mapAll = (all: readonly string[]): string[] =>
    all.flatMap((spelling) => {
      const longestFirst = mappings.toSorted((a, b) => b.from.length - a.from.length);
      return longestFirst.flatMap((mapping) => rewritten(spelling, mapping) ?? []).slice(0, 1);
    });
  const full = mapAll(spellings);
  return full.length > 0 ? full : mapAll([path]);
}

function chooseRule(
  paths: readonly ReportedPath[],
  { pathStyle: style, roots }: PathFacts,
  context: PathContext,
): PathRule {
  if (style === 'package') return bySourceRoot(paths, context);
  const inModule = style === 'go-folder' ? byGoFolder(paths, roots[0], context) : null;
  if (inModule !== null) return inModule;
  const placedBy = (rule: PathRule): number => paths.filter((path) => rule.filesFor(path).length > 0).length;
  const own = byOwnRoots(context, style);
  const placedByOwn = placedBy(own);
  if (placedByOwn * 2 > paths.length) return own;

  const folders = ancestorsOf(context.reportFolder).map((folder) => {
    const rule = byFolder(folder, context);
    return { folder, rule, placed: placedBy(rule) };
  });
  const most = Math.max(...folders.map(({ placed }) => placed));
  // The nearest folder wins even when a few of its files are gone and a folder further up has namesakes.
  const nearest = folders.find(({ placed }) => placed > 0 && placed * 2 >= most);
  if (placedByOwn > 0) return nearest === undefined ? own : either(own, nearest.rule);
  // A report's own root, such as `/ci/packages/a`, is better evidence than a `src/index.ts` that our root has too.
  const rootsMayKnowBetter = nearest?.folder === '' && paths.some(({ path, spellings }) => spellings[0] !== path);
  const convincing = nearest !== undefined && nearest.placed * 2 >= paths.length;
  const byNearest = ({ placed, folder }: { placed: number; folder: string }): PathRule => {
    const mayBeMoved = folder === '' && context.ranThere !== true;
    return byAnyFolder(mayBeMoved ? packagesThatFit(paths, placed, context) : [folder], context);
  };
  if (convincing && !rootsMayKnowBetter) return byNearest(nearest);

  const inferred = byInferredRewrite(paths, context);
  if (nearest === undefined) return inferred ?? own;
  if (inferred === null) return byNearest(nearest);
  const placed = placedBy(inferred);
  const decided = paths.every((path) => inferred.filesFor(path).length < 2);
  const isBetter = placed > nearest.placed || (rootsMayKnowBetter && decided && placed === nearest.placed);
  return isBetter ? inferred : byNearest(nearest);
}

function byOwnRoots(context: PathContext, style: Facts['pathStyle']): PathRule {
  const local = (spelling: string): string[] =>
    isAbsolutePath(spelling)
      ? context.rootPaths.flatMap((from) => rewritten(spelling, { from, to: '' }) ?? [])
      : context.goModules.locate(spelling, context.reportFolder);
  return {
    words: style === 'go-import' ? 'the module lines of go.mod' : "the report's own paths",
    filesFor: ({ path, spellings }) => {
      const rooted = spellings.filter((one) => isAbsolutePath(one) || style === 'go-import' || one !== path);
      return existing(rooted.flatMap(local), context);
    },
  };
}

function byFolder(folder: string, context: PathContext): PathRule {
  return {
    words: `relative to ${folderLabel(folder)}`,
    filesFor: ({ path, spellings }) => {
      if (isAbsolutePath(path)) return [];
      const within = (all: readonly string[]): string[] =>
        existing(
          all.flatMap((one) => (isAbsolutePath(one) ? [] : joinPath(folder, one))),
          context,
        );
      const underRoots = within(spellings);
      return underRoots.length > 0 || spellings[0] === path ? underRoots : within([path]);
    },
  };
}

/** With several folders, the paths that exist in more than one are ambiguous. */
function byAnyFolder(folders: readonly string[], context: PathContext): PathRule {
  const rules = folders.map((folder) => byFolder(folder, context));
  return {
    words: rules.map(({ words }) => words).join(', or '),
    filesFor: (path) => rules.flatMap((rule) => rule.filesFor(path)),
  };
}

/** Reads the paths from the folders of the Go module under which most of them exist. Null if none exists. */
function byGoFolder(paths: readonly ReportedPath[], module: string | undefined, context: PathContext): PathRule | null {
  const { files, goModules, reportFolder } = context;
  const homes = module === undefined ? [] : goModules.locate(module, reportFolder);
  const moduleOf = (folder: string): string | undefined =>
    ancestorsOf(folder).find((above) => files.has(joinPath(above, 'go.mod')));
  const fitting = [...startingFolders(paths, files)].filter(
    ([folder]) => homes.length === 0 || homes.some((home) => home === moduleOf(folder)),
  );
  const folders = best(fitting, ([, found]) => found).map(([folder]) => folder);
  if (folders.length === 0) return null;
  // A report in a package's own folder was written there. One in the module's folder may be about any package.
  const isWrittenInPackage = folders.includes(reportFolder) && moduleOf(reportFolder) !== reportFolder;
  return byAnyFolder(isWrittenInPackage ? [reportFolder] : folders.sort(), context);
}

function either(first: PathRule, second: PathRule): PathRule {
  return {
    words: `${first.words}, or ${second.words}`,
    filesFor: (path) => {
      const found = first.filesFor(path);
      return found.length > 0 ? found : second.filesFor(path);
    },
  };
}

/** Equally good rewrites are all kept, which makes the paths that they disagree on ambiguous. */
function byInferredRewrite(paths: readonly ReportedPath[], context: PathContext): PathRule | null {
  const rewrites = inferRewrite(paths, context);
  if (rewrites.length === 0) return null;
  return {
    words: rewrites.map(({ from, to }) => `${folderLabel(from)} read as ${folderLabel(to)}`).join(', '),
    filesFor: ({ spellings }) =>
      existing(
        rewrites.flatMap((rewrite) => spellings.flatMap((spelling) => rewritten(spelling, rewrite) ?? [])),
        context,
      ),
  };
}

/** Java's paths start at a source root, of which one report may have several. */
function bySourceRoot(paths: readonly ReportedPath[], context: PathContext): PathRule {
  const known = paths.map(({ path }) => filesInPackage(path, context.files)).filter((files) => files.length > 0);
  const holdsMost = (folder: string): boolean =>
    known.filter((files) => files.some((file) => isWithin(folder, file))).length * 2 >= known.length;
  const module = ancestorsOf(context.reportFolder).find(holdsMost) ?? '';
  return {
    words: `by package, under ${folderLabel(module)}`,
    filesFor: ({ path }) => {
      const files = filesInPackage(path, context.files).filter((file) => isWithin(module, file));
      const own = files.filter((file) => isWithin(joinPath(module, 'src/main'), file));
      return own.length > 0 ? own : files;
    },
  };
}

function existing(files: readonly string[], context: PathContext): string[] {
  const found = files.filter((file) => !leavesRoot(file) && context.files.has(file));
  return found.length > 1 ? [...new Set(found)] : found;
}

function whyUnmatched({ path }: ReportedPath, candidates: readonly string[], mapped: boolean): string {
  const [first] = candidates;
  if (first === undefined) {
    return mapped
      ? 'is mapped by [paths] in unproven.toml to a file that does not exist. Correct the mapping, or run the tool again.'
      : 'is not a file of this project. If it is one, map its folder under [paths] in unproven.toml; if it was moved or deleted, run the tool again.';
  }
  const shown =
    candidates.slice(0, 5).join(' or ') + (candidates.length > 5 ? ` or ${candidates.length - 5} more` : '');
  const example = `${JSON.stringify(folderLabel(folderOf(path)))} = ${JSON.stringify(folderLabel(folderOf(first)))}`;
  return `is ambiguous: it could be ${shown}. Map it under [paths] in unproven.toml, such as ${example}.`;
}
