import { readdirSync, readFileSync } from 'node:fs';
import { defineConfig } from 'vitest/config';
import { rawTextForTests } from './scripts/lib/raw-text.mjs';

const project = (name, test) => ({
  plugins: [rawTextForTests],
  test: { name, include: [`test/${name}/**/*.test.ts`], setupFiles: ['test/support/setup.ts'], ...test },
});
// Node reads these certificates at every start, which triples its start-up time. Only tests that install need them.
const offline = { env: { NODE_EXTRA_CA_CERTS: '', INSTALL_CA_CERTS: process.env.NODE_EXTRA_CA_CERTS ?? '' } };
const built = { globalSetup: ['test/support/build-once.ts'] };
// The rest of the client runs only inside the editor, where coverage is not measured.
const clientUnits = readdirSync('test/unit/client').map((name) => `client/src/**/${name.replace('.test', '')}`);

// Loading the server afresh for each file would take a quarter of the time, so only the files that need it do.
const mocking = readdirSync('test/unit', { recursive: true })
  .map((name) => `test/unit/${name.replaceAll('\\', '/')}`)
  .filter(
    (file) => file.endsWith('.test.ts') && /vi\.mock\(|needs modules of its own/.test(readFileSync(file, 'utf8')),
  );

export default defineConfig({
  test: {
    coverage: { provider: 'v8', include: ['server/src/**', ...clientUnits], reporter: ['lcovonly'] },
    projects: [
      project('unit', { ...offline, testTimeout: 60_000, isolate: false, exclude: mocking }),
      project('unit-mocking', { ...offline, testTimeout: 60_000, include: mocking }),
      project('protocol', { ...built, ...offline, testTimeout: 120_000, hookTimeout: 120_000, isolate: false }),
      project('windows', { ...built, testTimeout: 180_000, hookTimeout: 180_000, fileParallelism: false }),
      project('editor', {
        globalSetup: ['test/editor/support/shared-editor.ts'],
        testTimeout: 300_000,
        hookTimeout: 400_000,
        isolate: false,
        fileParallelism: false,
      }),
      project('tools', { ...built, testTimeout: 1_800_000, hookTimeout: 1_800_000, fileParallelism: false }),
    ],
  },
});
