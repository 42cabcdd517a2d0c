import type { Commands, Toolchain } from './toolchain';

const scriptRunners: readonly (Omit<Commands, 'mutation'> & { readonly sign: RegExp })[] = [
  {
    sign: /\bvitest\b/,
    coverage: 'npx vitest run --coverage --coverage.reporter=lcov',
    tests: 'npx vitest run --reporter=default --reporter=junit --outputFile.junit=reports/junit.xml',
  },
  {
    sign: /\bjest\b/,
    coverage: 'npx jest --coverage',
    tests: 'npx jest --json --testLocationInResults --outputFile=jest-results.json',
  },
  {
    sign: /\bmocha\b/,
    coverage: 'npx c8 --reporter=lcovonly mocha',
    tests: 'npx mocha --reporter xunit --reporter-option output=junit.xml',
  },
];

const nodeTest = {
  coverage: 'node --test --experimental-test-coverage --test-reporter=lcov --test-reporter-destination=lcov.info',
  tests: 'node --test --test-reporter=junit --test-reporter-destination=junit.xml',
};

export const javascript: Toolchain = {
  name: 'JavaScript and TypeScript',
  manifests: ['package.json'],
  buildTree: { name: 'build' },
  foreignFolders: ['node_modules', '__fixtures__'],
  caches: ['node_modules'],
  dependencies: /(?:^|\/)node_modules\//,
  commands: (read, isOnlyManifest) => {
    const manifest = read('package.json');
    const usesNodeTest = isOnlyManifest || manifest.includes('--test');
    const runner = scriptRunners.find(({ sign }) => sign.test(manifest)) ?? (usesNodeTest ? nodeTest : null);
    return runner && { ...runner, mutation: 'npx stryker run --reporters clear-text,json' };
  },
};
