// The warm runner. It replaces vitest's or jest's main program, stays alive, and runs test files on request.
const { writeFileSync } = require('node:fs');
const { createRequire } = require('node:module');
const { connect } = require('node:net');
const { dirname, join, resolve } = require('node:path');
const { createInterface } = require('node:readline');
const { pathToFileURL } = require('node:url');
const { namePattern } = require('./selection.cjs');

/**
 * @typedef {{ path: string, tests: { titles: string[] }[] }} WantedFile
 * @typedef {{ titles: string[], state: 'passed' | 'failed' | 'flaky' }} Ended
 * @typedef {{ tests: Ended[], error?: string, repeats: boolean }} FileRun
 * @typedef {{ invalidate(path: string): void, run(path: string, pattern: string | null): Promise<FileRun> }} Runner
 */

const mostHeapBytes = 1.2e9;
const slashed = (/** @type {string} */ path) => path.replace(/\\/g, '/');

/** @type {(name: string, start: { main: string, folder: string, serve?: string }) => Promise<void>} */
exports.serve = async (name, { main, folder, serve = '' }) => {
  const runner = await (name === 'vitest' ? vitest(main) : jest(main, folder));
  const socket = connect(serve);
  for (const event of ['close', 'error']) socket.on(event, () => process.exit(0));
  for await (const line of createInterface({ input: socket })) {
    /** @type {{ changed: string[], files: WantedFile[] }} */
    const { changed, files } = JSON.parse(line);
    for (const path of changed) runner.invalidate(path);
    const reply = `${JSON.stringify(await answer(runner, files))}\n`;
    if (process.memoryUsage().heapUsed > mostHeapBytes) socket.end(reply);
    else socket.write(reply);
  }
};

/** @type {(runner: Runner, files: WantedFile[]) => Promise<object>} */
async function answer(runner, files) {
  let passed = 0;
  for (const { path, tests: wanted } of files) {
    const { tests, error, repeats } = await runner.run(path, namePattern(wanted));
    const { titles } = tests.find(({ state }) => state === 'failed') || {};
    const failed = titles && { path, titles, name: titles.join(' > '), language: 'typescript' };
    if (failed || error !== undefined) return { ending: 'failed', failed, message: error, wasRepeated: repeats };
    if (tests.some(({ state }) => state === 'flaky')) return { ending: 'unsure' };
    passed += tests.length;
  }
  return { ending: 'passed', passed };
}

/**
 * @typedef {{ message?: string }} Failure
 * @typedef {{ name: string, tasks?: Task[], result?: { state: string, retryCount?: number, errors?: Failure[] } }} Task
 * @param {string} main
 * @returns {Promise<Runner>}
 */
async function vitest(main) {
  const { createVitest, parseCLI } = await import(pathToFileURL(join(dirname(main), 'dist', 'node.js')).href);
  Object.assign(process.env, { TEST: 'true', VITEST: 'true', NODE_ENV: process.env.NODE_ENV || 'test' });
  const { filter, options } = parseCLI(['vitest', ...process.argv.slice(2)], { allowUnknownOptions: true });
  const { exclude, ...own } = options;
  const ours = { run: true, watch: false, reporters: [{}], coverage: { enabled: false }, update: false, bail: 1 };
  const excluded = exclude === undefined ? {} : { cliExclude: [exclude].flat() };
  const started = await createVitest('test', { ...own, ...excluded, ...ours, silent: true, cache: false });
  await (started.standalone || started.init).call(started);
  const choosesNames = Boolean(started.config.testNamePattern);
  for (const { config } of started.projects) config.retry ||= 1;
  /** @type {Map<string, unknown[]>} */
  const known = new Map();
  // Release 2 has other names for these.
  const glob = started.globTestSpecifications || started.globTestSpecs || started.globTestFiles;
  const runSome = started.runTestSpecifications || started.runFiles;
  return {
    invalidate(path) {
      for (const { server } of started.invalidateFile ? [] : started.projects)
        server.moduleGraph.onFileChange(slashed(path));
      if (started.invalidateFile) started.invalidateFile(slashed(path));
      else started.invalidates.add(slashed(path));
    },
    async run(path, pattern) {
      if (!known.has(path)) {
        known.clear();
        for (const project of started.projects) project.testFilesList = null;
        for (const one of await glob.call(started, filter)) {
          const file = resolve(one.moduleId || one[1]);
          known.set(file, [...(known.get(file) || []), one]);
        }
        if (!known.has(path)) known.set(path, []);
      }
      const specifications = known.get(path) || [];
      if (specifications.length === 0) return { tests: [], repeats: true };
      if (!choosesNames) started.configOverride.testNamePattern = pattern ? new RegExp(pattern) : undefined;
      started.state.clearErrors();
      await runSome.call(started, specifications, false);
      /** @type {Ended[]} */
      const tests = [];
      /** @type {Failure[]} */
      const errors = [...started.state.getUnhandledErrors()];
      /** @type {(task: Task, titles: string[]) => void} */
      const visit = ({ tasks, result }, titles) => {
        if (result?.state === 'fail') errors.push(...(result.errors || []));
        if (tasks) for (const task of tasks) visit(task, [...titles, task.name]);
        else if (result?.state === 'fail') tests.push({ titles, state: 'failed' });
        else if (result?.state === 'pass') tests.push({ titles, state: result.retryCount ? 'flaky' : 'passed' });
      };
      for (const file of started.state.getFiles([slashed(path)])) visit(file, []);
      return { tests, error: errors[0] && String(errors[0].message), repeats: true };
    },
  };
}

/**
 * @typedef {{ ancestorTitles: string[], title: string, status: string }} JestTest
 * @typedef {{ testResults: JestTest[], failureMessage?: string | null }} JestFile
 * @param {string} main
 * @param {string} folder
 * @returns {Promise<Runner>}
 */
async function jest(main, folder) {
  const cli = createRequire(main).resolve('jest-cli');
  const { runCLI } = createRequire(cli)('@jest/core');
  process.env.NODE_ENV ||= 'test';
  // Release 29 does not export it.
  const { buildArgv = require(join(dirname(cli), 'run.js')).buildArgv } = require(cli);
  const own = await buildArgv(process.argv.slice(2));
  // A sequencer sees the files that the project's command would run, and so can choose among them.
  const [testSequencer, reporter] = [join(folder, 'sequencer.cjs'), join(folder, 'silent.cjs')];
  const sequencer = `module.exports = class {
  sort(tests) { return tests.filter(({ path }) => path === module.exports.wanted); }
  cacheResults() {}
};`;
  writeFileSync(testSequencer, sequencer);
  writeFileSync(reporter, 'module.exports = class {};');
  const ours = { runInBand: true, watch: false, watchAll: false, ci: true, silent: true, passWithNoTests: true };
  const quiet = { coverage: false, collectCoverage: false, bail: 0, json: false, watchman: false };
  const argv = { ...own, ...ours, ...quiet, maxWorkers: undefined, testSequencer, reporters: [reporter] };
  return {
    // Jest reads each file again for each run.
    invalidate: () => undefined,
    async run(path, pattern) {
      require(testSequencer).wanted = path;
      const testNamePattern = own.testNamePattern || pattern || undefined;
      const { results } = await runCLI({ ...argv, testNamePattern }, own.projects || [process.cwd()]);
      /** @type {JestFile[]} */
      const files = results.testResults;
      const tests = files.flatMap(({ testResults }) =>
        testResults.flatMap(({ ancestorTitles, title, status }) =>
          status === 'passed' || status === 'failed'
            ? /** @type {Ended} */ ({ titles: [...ancestorTitles, title], state: status })
            : [],
        ),
      );
      return { tests, error: files.find((file) => file.failureMessage)?.failureMessage || undefined, repeats: false };
    },
  };
}
