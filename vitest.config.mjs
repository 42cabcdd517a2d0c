import { readdirSync } from 'node:fs';
import { defineConfig } from 'vitest/config';

const project = (name, test) => ({
  test: { name, include: [`test/${name}/**/*.test.ts`], setupFiles: ['test/support/setup.ts'], ...test },
});
const built = { globalSetup: ['test/support/build-once.ts'] };
// The rest of the client runs only inside the editor, where coverage is not measured.
const clientUnits = readdirSync('test/unit/client').map((name) => `client/src/**/${name.replace('.test', '')}`);

export default defineConfig({
  test: {
    coverage: { provider: 'v8', include: ['server/src/**', ...clientUnits], reporter: ['lcovonly'] },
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
