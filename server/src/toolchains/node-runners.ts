// JavaScript's test runners. The package's `test` script says which one it uses, and with which arguments.
import { glob, isGlob } from '../base/wildcard';
import { isTestCode } from '../languages/code';
import type { Invocation, Step } from '../model/run';
import { commandsOfScript, dependsOn, isInstalled, lacksPackages, programFoldersOf, programOf } from './node-package';
import { type Package, reportPath } from './package';
import type { TestRequest } from './toolchain';

interface Runner {
  readonly name: string;
  /** Matches the word that starts it in a script. */
  readonly program: RegExp;
  /** The script's own arguments that ours replace: switches, and flags that take a value. */
  readonly replaced: { readonly switches: RegExp; readonly flags?: RegExp };
  /** `needs` are the packages that must be installed. */
  run(home: Package, own: readonly string[], request: TestRequest): Invocation & { readonly needs: string[] };
}

const vitest: Runner = {
  name: 'vitest',
  program: /^vitest$/,
  replaced: {
    switches: /^(?:run|watch|dev|--run|-w|--watch.*|--ui|--(?:no-)?coverage(?:(?:\.enabled)?(?:=.*)?))$/,
    flags: /^--(?:reporter|outputFile[.\w]*|coverage\.reporter)$/,
  },
  run(home, own, request) {
    const config = home.files
      .filter((file) => /^vite(?:st)?\.config\./.test(file))
      .map((file) => home.read(file))
      .join();
    const usesIstanbul = /provider\W+istanbul/.test(config + own.join());
    const fallsBack =
      !usesIstanbul && !isInstalled(home, '@vitest/coverage-v8') && isInstalled(home, '@vitest/coverage-istanbul');
    const coverage = [
      '--coverage.enabled',
      '--coverage.reporter=lcovonly',
      '--coverage.reportOnFailure',
      ...(fallsBack ? ['--coverage.provider=istanbul'] : []),
      ...(config.includes('reportsDirectory') ? ['--coverage.reportsDirectory=reports/coverage'] : []),
    ];
    const reporters = [
      '--reporter=default',
      '--reporter=junit',
      `--outputFile.junit=${reportPath(request, 'reports/junit.xml')}`,
    ];
    const installed = home.installed('node_modules/vitest/package.json', 'disk');
    const version = /"version": *"([^"]+)"/.exec(home.machine.readText(home.absolute(installed ?? '')) ?? '')?.[1];
    const provider = `@vitest/coverage-${usesIstanbul || fallsBack ? 'istanbul' : 'v8'}${version === undefined ? '' : `@${version}`}`;
    return {
      words: [
        ...programOf(home, 'vitest'),
        'run',
        ...own,
        ...reporters,
        ...(request.coverage ? coverage : ['--coverage.enabled=false']),
      ],
      needs: ['vitest', ...(request.coverage ? [provider] : [])],
    };
  },
};

const jest: Runner = {
  name: 'jest',
  program: /^jest$|\/jest(?:\.js)?$/,
  replaced: {
    switches: /^--(?:watch.*|json|coverage(?:=.*)?|collectCoverage)$/,
    flags: /^--(?:outputFile|coverageReporters|coverageDirectory)$/,
  },
  run: (home, own, request) => ({
    words: [
      ...programOf(home, 'jest'),
      ...own,
      '--json',
      '--testLocationInResults',
      `--outputFile=${reportPath(request, 'jest-results.json')}`,
      ...(request.coverage
        ? ['--coverage', '--coverageReporters=lcovonly', '--coverageDirectory=coverage']
        : ['--coverage=false']),
    ],
    needs: ['jest'],
  }),
};

const mocha: Runner = {
  name: 'mocha',
  program: /^_?mocha$|\/_?mocha(?:\.js)?$/,
  replaced: { switches: /^(?:-w|--watch|-b|--bail)$/, flags: /^(?:-R|-O|--reporter(?:-options?)?)$/ },
  run(home, own, request) {
    const reporter = ['--reporter=xunit', `--reporter-option=output=${reportPath(request, 'junit.xml')}`];
    return measured(home, request, { words: [...programOf(home, 'mocha'), ...own, ...reporter], needs: ['mocha'] });
  },
};

const ava: Runner = {
  name: 'ava',
  program: /^ava$/,
  replaced: { switches: /^(?:-w|--watch|-t|--tap|-v|--verbose)$/ },
  run: (home, own, request) => ({
    ...measured(home, request, { words: [...programOf(home, 'ava'), ...own, '--tap'], needs: ['ava'] }),
    output: { file: reportPath(request, 'ava.tap') },
  }),
};

const nodeTest: Runner = {
  name: 'node:test',
  program: /^--test$/,
  replaced: { switches: /^--(?:watch|experimental-test-coverage)$/, flags: /^--test-reporter(?:-destination)?$/ },
  run(home, own, request) {
    const reporter = (name: string, file: string): string[] => [
      `--test-reporter=${name}`,
      `--test-reporter-destination=${file}`,
    ];
    // Node 20 counts the tests among the covered code, which c8 does not.
    const isBuiltIn = request.coverage && !isInstalled(home, 'c8');
    const words = [
      'node',
      '--test',
      ...(isBuiltIn ? ['--experimental-test-coverage', ...reporter('lcov', 'lcov.info')] : reporter('spec', 'stdout')),
      ...reporter('junit', reportPath(request, 'junit.xml')),
      // A script leaves its globs to the shell, and Node 20 expands none.
      ...own.flatMap((word) =>
        isGlob(word) && !word.startsWith('-') ? home.files.filter(glob(word.replace(/^\.\//, ''))) : word,
      ),
    ];
    return isBuiltIn ? { words, needs: [] } : measured(home, request, { words, needs: [] });
  },
};

const playwright: Runner = {
  name: 'Playwright',
  program: /^playwright$/,
  replaced: { switches: /^(?:test|--ui)$/, flags: /^--reporter$/ },
  run: (home, own, request) => ({
    words: [...programOf(home, '@playwright/test', 'playwright'), 'test', ...own, '--reporter=line,json'],
    env: { PLAYWRIGHT_JSON_OUTPUT_NAME: home.absolute(reportPath(request, 'playwright-results.json')) },
    needs: ['@playwright/test'],
  }),
};

/** Puts c8, or the project's nyc, around a runner that measures nothing itself. */
function measured(
  home: Package,
  request: TestRequest,
  { words, needs }: ReturnType<Runner['run']>,
): ReturnType<Runner['run']> {
  if (!request.coverage) return { words, needs };
  const tool = !dependsOn(home, 'c8') && dependsOn(home, 'nyc') ? 'nyc' : 'c8';
  return {
    words: [...programOf(home, tool), '--reporter=lcovonly', '--report-dir=coverage', ...words],
    needs: [...needs, tool],
  };
}

const runners = [vitest, jest, mocha, ava, nodeTest, playwright];

interface Use {
  readonly runner: Runner;
  /** The script's words before and after the runner's name. */
  readonly before: readonly string[];
  readonly after: readonly string[];
  /** The commands of the script that come first. */
  readonly earlier: readonly (readonly string[])[];
  /** It finds the tests of the packages inside this one. */
  readonly takesInPackages: boolean;
}

/** The runner that the `test` script starts, or else the one that the package depends on or configures. */
export function runnerOf(home: Package): Use | null {
  const commands = commandsOfScript(home, 'test');
  for (const runner of runners) {
    const at = commands.findIndex((words) => words.some((word) => runner.program.test(word)));
    const words = commands[at] ?? [];
    const index = words.findIndex((word) => runner.program.test(word));
    if (index < 0) continue;
    const [before, after] = [words.slice(0, index), words.slice(index + 1)];
    return {
      runner,
      before,
      after,
      earlier: commands.slice(0, at),
      takesInPackages: runner === vitest || runner === jest,
    };
  }
  const isConfigured = (name: string): boolean =>
    home.has(`.${name}rc.json`) ||
    ['js', 'cjs', 'mjs', 'ts', 'mts'].some((end) => home.has(`${name}.config.${end}`) || home.has(`.${name}rc.${end}`));
  const runner = [vitest, jest, mocha, ava].find(({ name }) => dependsOn(home, name) || isConfigured(name));
  return runner === undefined ? null : { runner, before: [], after: [], earlier: [], takesInPackages: false };
}

export function scriptStep(home: Package, request: TestRequest): Step | null {
  const tests = home.files.filter(
    (file) => /\.[cm]?[jt]sx?$/.test(file) && (isTestCode(file) || /(?:^|[/-])tests?\.\w+$/.test(file)),
  );
  if (tests.length === 0) return null;
  const use = runnerOf(home) ?? byImport(home, tests);
  if (use === null) return null;
  const { runner, before, after, earlier } = use;
  const { needs, ...command } = runner.run(
    home,
    withoutReplaced(runner, [...nodeOptions(use), ...after]),
    runner === playwright ? { ...request, coverage: false } : request,
  );
  const variables = before.flatMap((word) =>
    /^[A-Za-z_]\w*=/.test(word) ? [[word.replace(/=.*/s, ''), word.slice(word.indexOf('=') + 1)] as const] : [],
  );
  const flags = runner === nodeTest || before[0] !== 'node' ? [] : before.slice(1);
  const env = {
    ...(flags.length > 0 && { NODE_OPTIONS: flags.join(' ') }),
    ...Object.fromEntries(variables),
    ...command.env,
  };
  return home.step(
    runner.name,
    { coverage: request.coverage && runner !== playwright },
    {
      commands: [...earlier.flatMap((words) => buildOf(home, words)), { ...command, env }],
      programFolders: programFoldersOf(home),
      obstacle: lacksPackages(home, ...needs),
    },
  );
}

/** Node's own runner leaves no trace in a manifest. */
function byImport(home: Package, tests: readonly string[]): Use | null {
  const usesNodeTest = tests.some((file) => /["']node:test["']/.test(home.read(file)));
  return usesNodeTest ? { runner: nodeTest, before: [], after: [], earlier: [], takesInPackages: false } : null;
}

/** What stands between `node` and `--test`, such as a loader. */
function nodeOptions({ runner, before }: Use): string[] {
  const start = before.findIndex((word) => word === 'node' || word === 'tsx');
  if (runner !== nodeTest || start < 0) return [];
  return [...(before[start] === 'tsx' ? ['--import=tsx'] : []), ...before.slice(start + 1)];
}

function withoutReplaced({ replaced: { switches, flags } }: Runner, words: readonly string[]): string[] {
  const isFlag = (word = ''): boolean => flags?.test(word) === true;
  return words.filter(
    (word, at) => !switches.test(word) && !isFlag(word.replace(/=.*/s, '')) && !isFlag(words[at - 1]),
  );
}

/** Of the commands before the runner, a build is run, since the tests may need it. A linter is not. */
function buildOf(home: Package, words: readonly string[]): Invocation[] {
  if (words[0] === 'tsc' && !words.includes('--noEmit'))
    return [{ words: [...programOf(home, 'typescript', 'tsc'), ...words.slice(1)], prepares: true }];
  return /^(?:npm|pnpm|yarn|bun) (?:run )?(?:build|compile)/.test(words.join(' ')) ? [{ words, prepares: true }] : [];
}
