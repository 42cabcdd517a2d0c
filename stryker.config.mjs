// Mutation testing of the code whose mistakes would excuse the wrong finding, damage a file or move a mark.
const matching = [
  'base/wildcard.ts',
  'reviews/{allow-list,ledger-match,ledger-places}.ts',
  'tools/stryker/directives.ts',
  'tools/cargo-mutants/pattern.ts',
];
const editPlanning = [
  'reviews/{allow-plan,ledger-plan,list-edits}.ts',
  'tools/stryker/{placement,removal,comment-syntax}.ts',
  'tools/cargo-mutants/config-edits.ts',
  'tools/mutmut/pragma.ts',
];
const positionMapping = ['locate/text-map.ts', 'locate/text-diff/*.ts'];

export default {
  mutate: [...matching, ...editPlanning, ...positionMapping].map((files) => `server/src/${files}`),
  testRunner: 'vitest',
  vitest: { configFile: 'vitest.mutation.config.mjs' },
  thresholds: { high: 95, low: 90, break: 90 },
  reporters: ['json', 'progress-append-only', 'clear-text'],
  clearTextReporter: { reportTests: false, reportMutants: false },
  incremental: true,
  // A mutant in a module's constants needs every test run again in a new process.
  ignoreStatic: true,
  concurrency: 2,
  ignorePatterns: ['/dist', '/demo', '/docs', '/coverage', '/reports'],
  disableTypeChecks: false,
  // Stryker would rewrite tsconfig.json through a compiler API that TypeScript 7 does not have.
  tsconfigFile: 'none',
};
