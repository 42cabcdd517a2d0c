// JavaScript's test runners, each with the arguments that make it write its reports.
import { glob, isGlob } from '../base/wildcard';
import type { Invocation } from '../model/run';
import { dependsOn, isInstalled, programOf } from './node-package';
import { type Package, reportPath } from './package';
import type { TestRequest } from './toolchain';

export interface Runner {
  readonly name: string;
  /** Matches the word that starts it in a script. */
  readonly program: RegExp;
  /** The script's own arguments that ours replace: switches, and flags that take a value. */
  readonly replaced: { readonly switches: RegExp; readonly flags?: RegExp };
  /** `needs` are the packages that must be installed. */
  run(home: Package, own: readonly string[], request: TestRequest): Invocation & { readonly needs: string[] };
}

export const vitest: Runner = {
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

export const jest: Runner = {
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

export const mocha: Runner = {
  name: 'mocha',
  program: /^_?mocha$|\/_?mocha(?:\.js)?$/,
  replaced: { switches: /^(?:-w|--watch|-b|--bail)$/, flags: /^(?:-R|-O|--reporter(?:-options?)?)$/ },
  run(home, own, request) {
    const reporter = ['--reporter=xunit', `--reporter-option=output=${reportPath(request, 'junit.xml')}`];
    return measured(home, request, { words: [...programOf(home, 'mocha'), ...own, ...reporter], needs: ['mocha'] });
  },
};

export const ava: Runner = {
  name: 'ava',
  program: /^ava$/,
  replaced: { switches: /^(?:-w|--watch|-t|--tap|-v|--verbose)$/ },
  run: (home, own, request) => ({
    ...measured(home, request, { words: [...programOf(home, 'ava'), ...own, '--tap'], needs: ['ava'] }),
    output: { file: reportPath(request, 'ava.tap') },
  }),
};

export const nodeTest: Runner = {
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

export const playwright: Runner = {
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

export const runners = [vitest, jest, mocha, ava, nodeTest, playwright];
