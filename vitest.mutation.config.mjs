import { defineConfig } from 'vitest/config';

// The tests that Stryker runs: those of the mutated code itself, without the slow round trips through real tools.
export default defineConfig({
  test: {
    include: [
      'test/unit/{model,reviews}/*.test.ts',
      'test/unit/locate/text-map*.test.ts',
      'test/unit/tools/{stryker-comments,stryker-audit,stryker-syntax,cargo-*,mutmut-pragmas}.test.ts',
    ],
    setupFiles: ['test/support/setup.ts'],
    testTimeout: 60_000,
    // Loading the modules and grammars again for each test file would take most of the run.
    isolate: false,
  },
});
