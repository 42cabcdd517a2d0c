import { commandLine } from '../../base/command-line';
import { joinPath } from '../../base/paths';
import { glob } from '../../base/wildcard';
import type { Step } from '../../model/run';
import { lacksPackages, programFoldersOf, programOf } from '../../toolchains/node-package';
import { runnerOf, scriptStep } from '../../toolchains/node-tests';
import { ownFolder, type Package } from '../../toolchains/package';
import { mutationKinds, type MutationRunner, type Narrowing, type Target } from '../run';

export const runStryker: MutationRunner = {
  toolchains: ['JavaScript and TypeScript'],
  mutates: /\.(?:[cm]?[jt]sx?|vue|svelte)$/,
  steps,
};

/** In the order in which Stryker looks for them. */
export const configNames = ['', '.'].flatMap((dot) =>
  ['conf', 'config'].flatMap((word) => ['json', 'js', 'mjs', 'cjs'].map((end) => `${dot}stryker.${word}.${end}`)),
);

function steps(home: Package, narrowing: Narrowing | null): Step[] {
  const own = configNames.find((name) => home.has(name));
  const settings = own === undefined ? '' : home.read(own);
  const runner = runnerOf(home)?.runner.name ?? '';
  const plugin =
    own === undefined && ['vitest', 'jest', 'mocha'].includes(runner) ? `@stryker-mutator/${runner}-runner` : null;
  const tests = scriptStep(home, { coverage: false })?.commands.at(-1);
  // Without a plug-in, Stryker starts the runner for each mutant. The whole test script may hold a linter, which fails on them all.
  const command = commandLine(
    (tests?.words ?? []).map((word) => (word.startsWith('../') ? home.absolute(word) : word)),
  );
  const defaults = plugin === null ? { commandRunner: { command } } : { testRunner: runner, plugins: [plugin] };
  const env = own === undefined ? tests?.env : undefined;
  const start = [...programOf(home, '@stryker-mutator/core', 'stryker'), 'run'];
  const step = {
    tool: 'Stryker',
    folder: home.folder,
    kinds: mutationKinds,
    programFolders: programFoldersOf(home),
    obstacle: lacksPackages(home, '@stryker-mutator/core', ...(plugin === null ? [] : [plugin])),
    // Its own `break` threshold, which the gate reads from the report.
    harmlessStatuses: [1],
    testsFailed: /There were failed tests in the initial test run/,
  };
  const reporters = ['progress-append-only', 'json'];
  if (narrowing === null) {
    if (own !== undefined) return [{ ...step, commands: [{ words: [...start, '--reporters', reporters.join()] }] }];
    const config = `${ownFolder}/stryker.config.mjs`;
    const inputs = { [config]: `export default ${JSON.stringify({ ...defaults, reporters })};\n` };
    return [{ ...step, commands: [{ words: [...start, config], env }], inputs }];
  }
  const { into, changedSince } = narrowing;
  const targets =
    changedSince === null ? narrowing.targets : narrowing.targets.filter(({ file }) => isMutated(settings)(file));
  if (targets.length === 0) return [];
  const config = `${into}/stryker.config.mjs`;
  const overrides = {
    reporters,
    jsonReporter: { fileName: `${into}/mutation.json` },
    incremental: false,
    incrementalFile: `${into}/incremental`,
    // A cancelled run must not leave mutants in the source.
    inPlace: false,
    allowEmpty: true,
    cleanTempDir: 'always',
  };
  const text = `const own = ${own === undefined ? JSON.stringify(defaults) : loading(own, settings, into)};
export default { ...own, ...${JSON.stringify(overrides)}, thresholds: { ...own.thresholds, break: null } };
`;
  return [
    {
      ...step,
      commands: [{ words: [...start, config, '--mutate', targets.flatMap(rangesOf).join()], env }],
      inputs: { [config]: text },
      narrow: { into: joinPath(home.folder, into), nothingToMutate: /with 0 mutant\(s\)/ },
    },
  ];
}

/** An expression for the project's own options, in a module that lies in `into`. */
function loading(file: string, text: string, into: string): string {
  if (file.endsWith('.json')) return `JSON.parse(${JSON.stringify(text)})`;
  return `(await import(${JSON.stringify(`${into.replace(/[^/]+/g, '..')}/${file}`)})).default`;
}

function rangesOf({ file, lines }: Target): string[] {
  // Stryker takes each path for a glob, and splits the list at commas.
  const path = file.replace(/[[*?(]/g, '[$&]').replaceAll(',', '?');
  return lines === null ? [path] : lines.map(({ first, last }) => `${path}:${first}-${last}`);
}

/** `--mutate` replaces the project's own list, so a changed file that the list leaves out is left out here. */
function isMutated(settings: string): (file: string) => boolean {
  const list = /\bmutate["']?\s*:\s*\[((?:\s*(?:"[^"]*"|'[^']*')\s*,?)*)\s*\]/.exec(settings)?.[1];
  if (list === undefined) return (file) => /\bmutate["']?\s*:/.test(settings) || /^(?:src|lib)\//.test(file);
  const rules = [...list.matchAll(/"([^"]*)"|'([^']*)'/g)].map(([, double, single]) => {
    const pattern = (double ?? single ?? '').replace(/:\d.*/, '');
    const excludes = pattern.startsWith('!');
    // Our globs have no groups such as `!(a|b)`. Taking them for `*` can only mutate more.
    const plain = pattern.replace(/^!?(?:\.\/)?/, '');
    return {
      excludes,
      matches: glob(excludes ? plain : plain.replace(/[!?+*@]\([^)]*\)/g, '*').replace(/(?<!\/|^)\*{2,}/g, '*')),
    };
  });
  return (file) => rules.findLast(({ matches }) => matches(file))?.excludes === false;
}
