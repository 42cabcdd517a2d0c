import { append } from '../base/collections';
import { ancestorsOf, folderLabel, isAbsolutePath, isWithin, joinPath, relativeTo } from '../base/paths';
import { escapeFnmatch, isGlob, type Matcher } from '../base/wildcard';
import type { Config } from './config';
import type { FloorRule, Policy, SourceFiles } from './policy';

/** Adds the `unproven.toml` of a folder below the root, whose paths are relative to that folder. */
export function withNested(outer: Policy, folder: string, inner: Config): Policy {
  const either =
    (above: Matcher, own: Matcher): Matcher =>
    (path) =>
      above(path) || (isWithin(folder, path) && own(relativeTo(folder, path)));
  return {
    ...outer,
    configuredFolders: [...outer.configuredFolders, folder],
    artifacts: [...outer.artifacts, ...inner.artifacts.map((pattern) => patternIn(folder, pattern))],
    ignores: either(outer.ignores, inner.ignores),
    excludes: either(outer.excludes, inner.excludes),
    excludesTests: either(outer.excludesTests, inner.excludesTests),
    failsOnWeakening: either(outer.failsOnWeakening, inner.failsOnWeakening),
    trustsOtherJobs: either(outer.trustsOtherJobs, inner.trustsOtherJobs),
    isSkipHelper: either(outer.isSkipHelper, inner.isSkipHelper),
    floors: [...outer.floors, ...inner.floors.map((rule) => floorsIn(folder, rule))],
    ownCommands: [...outer.ownCommands, ...inner.ownCommands],
    ownArguments: [...outer.ownArguments, ...inner.ownArguments],
    mutationChoices: [...outer.mutationChoices, ...inner.mutationChoices],
    problems: [...outer.problems, ...inner.problems],
    unapplied: [
      ...outer.unapplied,
      ...inner.rootOnly
        .filter(({ isMetBy }) => !isMetBy(outer))
        .map(({ file, range, name }) => ({
          file,
          range,
          message: `${name} is not applied here, only when ${folder} is checked by itself. To apply it, set it at the root too.`,
          advisory: true,
          fixes: [],
        })),
    ],
  };
}

function patternIn(folder: string, pattern: string): string {
  if (isAbsolutePath(pattern)) return pattern;
  return joinPath(isGlob(pattern) ? escapeFnmatch(folder).replaceAll('{', '?') : folder, pattern);
}

/** Evaluates a nested file's rule on paths relative to `folder`, and makes the resulting paths relative to the root. */
function floorsIn(folder: string, rule: FloorRule): FloorRule {
  const fromRoot = (path: string): string => joinPath(folder, path);
  return {
    measure: rule.measure,
    floors: (sources) =>
      rule.floors(sourcesIn(folder, sources)).map((floor) => ({
        ...floor,
        label: floor.label === folderLabel(floor.folder) ? fromRoot(floor.folder) : `${floor.label} in ${folder}`,
        folder: fromRoot(floor.folder),
        files: floor.files.map(fromRoot),
      })),
  };
}

function sourcesIn(folder: string, sources: SourceFiles): SourceFiles {
  const all = (sources.under.get(folder) ?? []).map((file) => relativeTo(folder, file));
  const under = new Map<string, string[]>();
  for (const file of all) for (const place of ancestorsOf(file)) append(under, place, file);
  return { all, under, isMeasured: (file) => sources.isMeasured(joinPath(folder, file)) };
}
