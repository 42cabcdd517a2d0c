// A test runner for Stryker that loads the product once and runs our vitest tests in that process for every mutant.
// Stryker's own starts a worker and loads the whole server for each, which takes far longer than the test that kills it.
import { matchesGlob, relative, resolve } from 'node:path';
import { commonTokens, declareClassPlugin, PluginKind } from '@stryker-mutator/api/plugin';
import { determineHitLimitReached, TestStatus, toMutantRunResult } from '@stryker-mutator/api/test-runner';
import { startTests } from '@vitest/runner';
import { getNames } from '@vitest/runner/utils';
import { createServer, createServerModuleRunner } from 'vite';
import { rawTextForTests } from './raw-text.mjs';

// Stryker keeps the time, so the tests have no timeouts of their own.
const config = {
  root: process.cwd(),
  setupFiles: [resolve('test/support/setup.ts')],
  sequence: { hooks: 'stack', setupFiles: 'list' },
  tags: [],
  testTimeout: 0,
  hookTimeout: 0,
};

class WarmRunner {
  static inject = [commonTokens.options];
  /** What instrumented code reads and writes. */
  #stryker = (globalThis.__stryker__ ??= {});
  /** The tests that killed the latest mutants, which are the likeliest to kill their neighbours. */
  #killers = [];

  /** The option `warm` pairs globs of `code` with globs of its `tests`. */
  constructor({ warm }) {
    this.parts = warm;
  }

  capabilities() {
    return { reloadEnvironment: true };
  }

  async init() {
    const server = { middlewareMode: true, ws: false, watch: null };
    const plugins = [rawTextForTests];
    const define = { __dirname: 'import.meta.dirname' };
    this.server = await createServer({ configFile: false, logLevel: 'error', server, define, plugins });
    this.modules = createServerModuleRunner(this.server.environments.ssr, { hmr: false, sourcemapInterceptor: false });
  }

  async dryRun({ files, testFiles }) {
    const tests = [];
    for (const file of testFiles.map(fileOf).filter(this.#testsOf(files))) tests.push(...(await this.#run([file])));
    return { status: 'complete', tests, mutantCoverage: this.#stryker.mutantCoverage };
  }

  /** For a mutant that acts while its module loads, Stryker names whole files instead of tests. */
  async mutantRun(options, isSecondTry = false) {
    const { activeMutant, sandboxFileName, testFilter, hitLimit } = options;
    const isStatic = !testFilter.some((id) => id.includes('#'));
    const reloads = isStatic || isSecondTry;
    const isOwn = this.#testsOf([sandboxFileName]);
    const ids = testFilter.map((id) => (isStatic ? fileOf(id) : id)).filter((id) => isOwn(fileOf(id)));
    const likely = this.#killers.filter((id) => ids.includes(isStatic ? fileOf(id) : id));
    const batches = [
      ...likely.map((id) => [id]),
      ...[...new Set([...likely, ...ids].map(fileOf))].map((file) => ids.filter((id) => fileOf(id) === file)),
    ];

    if (reloads) this.#unload(sandboxFileName);
    Object.assign(this.#stryker, { hitCount: 0, hitLimit });
    const tests = [];
    for (const batch of batches)
      if (!tests.some(hasFailed)) tests.push(...(await this.#run(batch, { mutant: activeMutant.id, isStatic })));
    const endless = determineHitLimitReached(this.#stryker.hitCount, hitLimit);
    Object.assign(this.#stryker, { hitLimit: undefined, activeMutant: undefined });
    if (reloads) this.#unload(sandboxFileName);

    const killer = tests.find(hasFailed);
    if (killer !== undefined && (await this.#run([killer.id])).some(hasFailed)) {
      // This mutant or an earlier one has spoilt a cache. Stryker answers an error by trying again in a new process.
      if (reloads) throw new Error(`${killer.id} fails without the mutant too.`);
      return this.mutantRun(options, true);
    }
    if (killer !== undefined) this.#killers = [...new Set([killer.id, ...this.#killers])].slice(0, 12);
    return toMutantRunResult(endless ?? { status: 'complete', tests });
  }

  async dispose() {
    await this.server?.close();
  }

  /** Tells the test files of these source files. A file in no part is judged by all. */
  #testsOf(sources) {
    const globs = sources.flatMap(
      (source) => this.parts.find(({ code }) => matchesAny(fileOf(source), code))?.tests ?? '**',
    );
    const known = {};
    return (file) => (known[file] ??= matchesAny(file, globs));
  }

  /** Forgets a module and all that import it. */
  #unload(path) {
    const loaded = this.modules.evaluatedModules.getModuleById(path);
    if (!loaded?.promise) return;
    this.modules.evaluatedModules.invalidateModule(loaded);
    for (const importer of loaded.importers) this.#unload(importer);
  }

  /** Runs tests of one file, or all of it. With a mutant it stops at the first failure. */
  async #run(ids, { mutant, isStatic } = {}) {
    const file = fileOf(ids[0]);
    const results = [];
    const nameOf = (test) => getNames(test).slice(1).join(' ');
    const idOf = (test) => `${file}#${nameOf(test)}`;
    const resultOf = (id, name, { state, duration, errors }) => {
      const status = { pass: TestStatus.Success, fail: TestStatus.Failed }[state] ?? TestStatus.Skipped;
      return { id, name, fileName: file, status, timeSpentMs: duration, failureMessage: errors?.[0]?.message };
    };
    const outsideTests = { activeMutant: isStatic ? mutant : undefined, currentTestId: undefined };
    Object.assign(this.#stryker, outsideTests);
    const [{ result }] = await startTests([resolve(file)], {
      config,
      importFile: (path) => {
        this.#unload(path);
        return this.modules.import(path);
      },
      onBeforeRunTask: (test) => {
        const isWanted = (ids[0] === file || ids.includes(idOf(test))) && !(mutant && results.some(hasFailed));
        if (isWanted) Object.assign(this.#stryker, { activeMutant: mutant, currentTestId: idOf(test) });
        else test.mode = 'skip';
      },
      onAfterRunTask: (test) => {
        Object.assign(this.#stryker, outsideTests);
        results.push(resultOf(idOf(test), nameOf(test), test.result));
      },
    });
    return result?.errors ? [...results, resultOf(file, file, result)] : results;
  }
}

/** Of a test's id, or of an absolute path. */
const fileOf = (id) => relative('.', id.split('#')[0]);
const hasFailed = ({ status }) => status === TestStatus.Failed;
const matchesAny = (file, globs) => globs.some((glob) => matchesGlob(file, glob));

export const strykerPlugins = [declareClassPlugin(PluginKind.TestRunner, 'warm', WarmRunner)];
export const strykerValidationSchema = { properties: { warm: { type: 'array' } } };
