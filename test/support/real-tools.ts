import { mkdirSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { onTestFinished, type TestContext, vi } from 'vitest';
import { toolCache } from '../../scripts/lib/dependencies.mjs';
import { realToolsEnvironment } from '../../scripts/lib/real-tools.mjs';
import { findProgram } from '../../server/src/workspace/process/processes';
import { needComponent } from './components';

/** Puts the installed tools on the PATH until the test ends, and hides that it runs under vitest. */
export function useRealTools(context: TestContext, ...programs: string[]) {
  for (const [name, value] of Object.entries(realToolsEnvironment())) vi.stubEnv(name, value);
  for (const name of Object.keys(process.env).filter((one) => /^(VITEST|NODE_ENV$|NODE_V8_COV)/.test(one)))
    vi.stubEnv(name, undefined);
  onTestFinished(() => void vi.unstubAllEnvs());
  for (const program of programs)
    needComponent(
      context,
      'toolchains',
      findProgram(program, []) !== null,
      `no ${program}; npm test installs what it can`,
    );
}

/** Links packages into a project: our own, or else those of the tool cache. */
export function lend(folder: string, ...names: string[]) {
  for (const name of names) {
    const isOurs = /vitest|stryker/.test(name);
    const from = isOurs ? join(import.meta.dirname, '../..') : join(toolCache, 'test-runners');
    mkdirSync(dirname(join(folder, 'node_modules', name)), { recursive: true });
    symlinkSync(join(from, 'node_modules', name), join(folder, 'node_modules', name), 'junction');
  }
}
