import { commandLine } from '../../base/command-line';
import { baseName, folderOf } from '../../base/paths';
import { isMeasurable } from '../../languages/code';
import type { FilePart, Step } from '../../model/run';
import { recordsFolder } from '../../model/stamp';
import { dependsOn, isInstalled, lacksPackages, programFoldersOf, programOf } from '../../toolchains/node/manifest';
import { runnerOf, testStep } from '../../toolchains/node/tests';
import type { Package } from '../../toolchains/package';
import { exampleFolder } from '../../toolchains/layout';
import { mutationKinds, type MutationRunner, type Narrowing, narrowRun, type StepPlace } from '../run';
import optionsCode from './options.cjs?raw';

export const runStryker: MutationRunner = {
  toolchains: ['JavaScript and TypeScript'],
  mutates: /\.(?:[cm]?[jt]sx?|vue|svelte)$/,
  steps,
  standingIn: (home) =>
    configNames.some((name) => home.has(name)) || dependsOn(home, core)
      ? 'used'
      : isInstalled(home, core)
        ? 'installed'
        : null,
};

/** In the order in which Stryker looks for them. */
const configNames = ['', '.'].flatMap((dot) =>
  ['conf', 'config'].flatMap((word) => ['json', 'js', 'mjs', 'cjs'].map((end) => `${dot}stryker.${word}.${end}`)),
);

function steps(home: Package, narrowing: Narrowing | null, place: StepPlace): Step[] {
  const own = configNames.find((name) => home.has(name));
  const settings = own === undefined ? '' : home.read(own);
  const targets = narrowing?.targets;
  const into = place.nextFolder();
  const runner = runnerOf(home) ?? '';
  const plugin =
    own === undefined && ['vitest', 'jest', 'mocha'].includes(runner) ? `@stryker-mutator/${runner}-runner` : null;
  // Without a plug-in, Stryker runs the whole `test` script for each mutant. The observer keeps its linters from failing them all.
  const command = commandLine(testStep(home, { coverage: false, into })?.commands[0]?.words ?? []);
  const defaults = plugin === null ? { commandRunner: { command } } : { testRunner: runner, plugins: [plugin] };
  // The sandbox must lie in the package, where Node finds what a monorepo keeps further up.
  const sandbox = `.stryker-tmp-${baseName(folderOf(into))}`;
  const overrides = {
    reporters: ['progress-append-only', 'json'],
    jsonReporter: { fileName: `${into}/mutation.json` },
    // The user's own files never hold a mutant.
    inPlace: false,
    tempDirName: sandbox,
    cleanTempDir: 'always',
    ...(targets && { incremental: false, incrementalFile: `${into}/scratch/incremental`, allowEmpty: true }),
  };
  const config = `${into}/stryker.config.mjs`;
  const [options, startsFile] = [`${into}/options.cjs`, `${into}/scratch/starts`];
  const wanted = targets?.map((target) => ({
    file: target.file,
    patterns: rangesOf(target),
    isNamed: narrowing?.changedSince === null,
  }));
  const lists = [wanted ?? null, usualSources(home), testCode].map((list) => JSON.stringify(list));
  const text = `import { pathToFileURL } from 'node:url';
import ours from './options.cjs';
const own = ${own === undefined ? JSON.stringify(defaults) : loading(home.absolute(own), settings)};
export default {
  ...own,
  ...ours.runnerOptions(own, ${JSON.stringify(startsFile)}),
  ...${JSON.stringify(overrides)},
  mutate: ours.mutateList(own, ${lists.join(', ')}),
  ignorePatterns: [...(own.ignorePatterns ?? []), own.tempDirName ?? '.stryker-tmp', '.stryker-tmp-*', '${recordsFolder}'],${
    targets ? '\n  thresholds: { ...own.thresholds, break: null },' : ''
  }
};
`;
  // When the project's own `mutate` list does not apply, the targets also go on the command line, where the user sees
  // them.
  const isPlain = targets !== undefined && (own === undefined || narrowing?.changedSince === null);
  const mutate = isPlain && targets.length <= 20 ? ['--mutate', targets.flatMap(rangesOf).join()] : [];
  return [
    {
      tool: 'Stryker',
      folder: home.folder,
      into,
      kinds: mutationKinds,
      commands: [{ words: [...programOf(home, core, 'stryker'), 'run', config, ...mutate] }],
      inputs: { [config]: text, [options]: optionsCode },
      ...((own !== undefined || plugin !== null) && { startsFile }),
      programFolders: programFoldersOf(home),
      obstacle: lacksPackages(
        home,
        ...[core, ...(plugin === null ? [] : [plugin])].map((name) => name + releaseFor(home)),
      ),
      observation:
        own === undefined && plugin === null
          ? { of: ['node'], reports: false, coverage: false, trial: true }
          : undefined,
      sandbox,
      // Missing Stryker's own `break` threshold is harmless here, since the gate reads it from the report.
      isHarmless: (_, lines) => lines.some((line) => line.includes('under breaking threshold')),
      testsFailed: /There were failed tests in the initial test run/,
      ...(narrowing && { narrow: narrowRun(home, narrowing, /with 0 mutant\(s\)/) }),
    },
  ];
}

const core = '@stryker-mutator/core';

/** The release to install: that of Stryker's core if it is there, and else the latest that the project's Node can run. */
function releaseFor(home: Package): string {
  if (isInstalled(home, core)) {
    const manifest = home.installed(`node_modules/${core}/package.json`, 'disk') ?? '';
    const version = /"version": *"([^"]+)"/.exec(home.machine.readText(home.absolute(manifest)) ?? '')?.[1];
    return version === undefined ? '' : `@${version}`;
  }
  const node = Number(/\d+/.exec(home.ask('node', '--version') ?? '')?.[0] ?? 20);
  return node >= 22 ? '' : node >= 20 ? '@9' : '@8';
}

/** An expression for the project's own options. */
function loading(path: string, text: string): string {
  if (path.endsWith('.json')) return `JSON.parse(${JSON.stringify(text)})`;
  return `(await import(pathToFileURL(${JSON.stringify(path)}))).default`;
}

function rangesOf({ file, lines }: FilePart): string[] {
  // Stryker takes each path for a glob, and splits the list at commas.
  const path = file.replace(/[[*?(]/g, '[$&]').replaceAll(',', '?');
  return lines === null ? [path] : lines.map(({ first, last }) => `${path}:${first}-${last}`);
}

const testCode = ['**/{test,tests,__tests__,__mocks__,spec,e2e}/**', '**/*.{test,spec,d,config}.*'];

/** Stryker's own default finds nothing outside `src` and `lib`. */
function usualSources({ files }: Package): string[] {
  const sources = files.filter((file) => runStryker.mutates.test(file) && isMeasurable(file));
  const isUsual = sources.some((file) => /^(?:src|lib)\//.test(file));
  return isUsual
    ? ['{src,lib}/**/*.{cjs,mjs,js,ts,mts,cts,jsx,tsx,html,vue,svelte}']
    : sources.filter((file) => !exampleFolder.test(file)).flatMap((file) => rangesOf({ file, lines: null }));
}
