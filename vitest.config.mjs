import { defineConfig } from 'vitest/config';

const project = (name, test) => ({
  test: { name, include: [`test/${name}/**/*.test.ts`], setupFiles: ['test/support/setup.ts'], ...test },
});
const built = { globalSetup: ['test/support/build-once.ts'] };

export default defineConfig({
  test: {
    coverage: { provider: 'v8', include: ['server/src/**'], reporter: ['lcovonly'] },
    projects: [
      project('unit', { testTimeout: 60_000 }),
      project('protocol', { ...built, testTimeout: 120_000, hookTimeout: 120_000 }),
      project('windows', { ...built, testTimeout: 180_000, hookTimeout: 180_000, fileParallelism: false }),
      project('editor', {
        globalSetup: ['test/editor/support/shared-editor.ts'],
        testTimeout: 300_000,
        hookTimeout: 400_000,
        fileParallelism: false,
      }),
      project('tools', { ...built, testTimeout: 1_800_000, hookTimeout: 1_800_000, fileParallelism: false }),
    ],
  },
});
