import { leavesRoot } from '../../base/paths';
import { fnmatch } from '../../base/wildcard';
import { isMeasurable } from '../../languages/code';
import type { Step } from '../../model/run';
import type { Package } from '../../toolchains/package';
import { mutmutFolder, pytestOptions } from '../../toolchains/python/tests';
import { pythonEnvironment } from '../../toolchains/python/environment';
import { mutationKinds, type MutationRunner, type Narrowing, narrowRun, type StepPlace, type Target } from '../run';
import { settingsFor } from './settings';

export const runMutmut: MutationRunner = {
  toolchains: ['Python'],
  mutates: /\.py$/,
  takesFunctions: true,
  steps,
  standingIn,
};

function standingIn(home: Package): 'used' | 'installed' | null {
  const settings = home.files.filter((file) =>
    /^(?:pyproject\.toml|setup\.cfg|Pipfile|requirements.*\.(?:txt|in))$/.test(file),
  );
  if (settings.some((file) => /^[^#\n]*\bmutmut\b/m.test(home.read(file)))) return 'used';
  return pythonEnvironment(home).lacks('mutmut') === undefined ? 'installed' : null;
}

const reachesNone = /could not find any test case for any mutant/;
const nothingToMutate = new RegExp(`Filtered for specific mutants, but nothing matches|${reachesNone.source}`);
/** mutmut's exit code for a mutant that no test reaches. */
const unreached = 33;

/** mutmut always writes into its working directory, so it runs in a copy of the project. */
function steps(home: Package, narrowing: Narrowing | null, place: StepPlace): Step[] {
  const environment = pythonEnvironment(home);
  const output = mutmutFolder(home);
  // Without a pattern, mutmut keeps the verdicts of its last run, whatever tests were added since.
  const patterns = narrowing?.targets.flatMap(patternsOf) ?? ['*'];
  if (patterns.length === 0) return [];
  const outside = `mutmut's mutants_dir is ${output}, outside the package, where a run would overwrite your results.`;
  const env = {
    PYTHONUTF8: '1',
    ...pytestOptions(home.argumentsFor('pytest'), home.machine.variable('PYTEST_ADDOPTS')),
  };
  const all = home.files.filter((file) => file.endsWith('.py') && isMeasurable(file));
  const files = narrowing?.targets.map(({ file }) => file) ?? all;
  // mutmut gives up when no test reaches the wanted files. In a part of the project that is an answer, which trials check.
  const isUnreached = (lines: readonly string[]): boolean =>
    narrowing !== null && lines.some((line) => reachesNone.test(line));
  return [
    {
      tool: 'mutmut',
      folder: home.folder,
      into: place.nextFolder(),
      kinds: mutationKinds,
      programFolders: environment.programFolders,
      obstacle: environment.lacks('mutmut') ?? (leavesRoot(output) ? outside : undefined),
      testsFailed: /^FAILED \S+::|Failed to run clean test/,
      failedAfterListing: /Failed to run clean test|failed to collect stats/i,
      commands: [{ words: [...environment.start('mutmut'), 'run', ...patterns], env }],
      isHarmless: (_, lines) => isUnreached(lines),
      inCopy: {
        texts: settingsFor(home, files, narrowing?.isOfWhole ? all : files),
        without: output,
        keep: (read, lines) => resultsOf(files, patterns, (file) => read(`${output}/${file}`), isUnreached(lines)),
      },
      ...(narrowing && { narrow: narrowRun(home, narrowing, nothingToMutate) }),
    },
  ];
}

/** mutmut mutates top-level functions and methods, and cannot be asked for less than a whole one. */
function patternsOf({ file, lines, functions }: Target): string[] {
  const module = file.replace(/^src\/|(?:\/__init__)?\.py$/g, '').replaceAll('/', '.');
  if (lines === null) return [`${module}.x[_ǁ]*`];
  const outermost = functions.filter(
    (one) => !functions.some(({ first, last }) => first < one.first && one.last <= last),
  );
  const names = outermost.filter(({ isWanted }) => isWanted).map(({ name }) => name);
  return [...new Set(names)].map(
    (name) => `${module}.x${name.includes('.') ? `ǁ${name.replaceAll('.', 'ǁ')}` : `_${name}`}__mutmut_*`,
  );
}

/** Each file's results, without the mutants that this run was not asked to test. */
function resultsOf(
  files: readonly string[],
  patterns: readonly string[],
  read: (file: string) => string | null,
  isUnreached: boolean,
): Record<string, string> {
  const kept: Record<string, string> = {};
  const matchers = patterns.map(fnmatch);
  for (const file of files) {
    const meta = JSON.parse(read(`${file}.meta`) ?? '{}') as { exit_code_by_key?: Record<string, unknown> };
    const tested = Object.entries(meta.exit_code_by_key ?? {}).filter(([key]) =>
      matchers.some((matches) => matches(key)),
    );
    if (tested.length === 0) continue;
    const codes = tested.map(([key, code]) => [key, isUnreached ? unreached : code] as const);
    kept[`mutants/${file}.meta`] = JSON.stringify({ ...meta, exit_code_by_key: Object.fromEntries(codes) });
    kept[`mutants/${file}`] = read(file) ?? '';
    kept['mutants/mutmut-stats.json'] = read('mutmut-stats.json') ?? '{}';
  }
  return kept;
}
