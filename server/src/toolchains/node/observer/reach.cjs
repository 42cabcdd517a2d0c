// Notes which functions each file of tests ran, from the coverage that the runner gathers anyway.
const { appendFileSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } = require('node:fs');
const { SourceMap } = require('node:module');
const { join } = require('node:path');
const { fileURLToPath } = require('node:url');

/**
 * @typedef {Record<string, (number | string)[]>} Reached By file, a line in each function that ran, or its name.
 * @typedef {{ url: string, functions: { functionName: string, ranges: { count: number }[] }[] }} V8Script
 * @typedef {{ f: Record<string, number>, fnMap: Record<string, { loc: { start: { line: number, column: number } } }>, inputSourceMap?: import('node:module').SourceMapPayload }} IstanbulFile
 */

/** @type {(folder: string, file: string, milliseconds: number, reached: Reached) => void} */
function write(folder, file, milliseconds, reached) {
  appendFileSync(join(folder, 'reach'), `${JSON.stringify({ file, titles: [], milliseconds, reached })}\n`);
}
exports.write = write;

/** @type {(scripts: V8Script[]) => Reached} */
function ofV8(scripts) {
  const own = scripts.filter(({ url }) => /^(?:file:|\/|\w:)/.test(url) && !/[/\\]node_modules[/\\]/.test(url));
  return Object.fromEntries(
    own.map(({ url, functions }) => [
      url.startsWith('file:') ? fileURLToPath(url) : url,
      functions
        .filter(({ functionName, ranges }) => functionName !== '' && ranges[0]?.count)
        .map(({ functionName }) => functionName.replace(/.*[. ]/, '')),
    ]),
  );
}
exports.ofV8 = ofV8;

/** @type {(files: Record<string, IstanbulFile>, before?: Record<string, Record<string, number>>) => Reached} */
function ofIstanbul(files, before) {
  const entries = Object.entries(files).map(([file, { f, fnMap, inputSourceMap }]) => {
    const ran = Object.entries(fnMap).filter(([key]) => (f[key] || 0) > (before?.[file]?.[key] || 0));
    const map = ran.length > 0 && inputSourceMap ? new SourceMap(inputSourceMap) : null;
    const lines = ran.map(([, { loc }]) => {
      const origin = map?.findEntry(loc.start.line - 1, loc.start.column);
      return origin && 'originalLine' in origin ? origin.originalLine + 1 : loc.start.line;
    });
    return /** @type {const} */ ([file, lines]);
  });
  // With `before`, one process runs all test files, so a source file that is merely loaded says nothing about this one.
  return Object.fromEntries(entries.filter(([, lines]) => before === undefined || lines.length > 0));
}
exports.ofIstanbul = ofIstanbul;

/**
 * @typedef {{ coverage?: { result?: V8Script[] }, testFiles?: string[], projectName?: string }} SuiteRun
 * @typedef {{ name: string, filepath: string, projectName?: string, result?: { duration?: number } }} VitestFile
 * @type {(provider: { onAfterSuiteRun(run: SuiteRun): unknown }, filesOf: () => VitestFile[], folder: string) => void}
 */
exports.traceVitest = (provider, filesOf, folder) => {
  const { onAfterSuiteRun } = provider;
  /** @type {Map<string, Reached>} */
  const traces = new Map();
  provider.onAfterSuiteRun = (run) => {
    const { coverage, testFiles = [], projectName = '' } = run;
    const reached = coverage?.result ? ofV8(coverage.result) : ofIstanbul(/** @type {{}} */ (coverage || {}));
    for (const name of coverage ? testFiles : []) traces.set(`${projectName} ${name}`, reached);
    return onAfterSuiteRun.call(provider, run);
  };
  process.on('exit', () => {
    for (const { name, filepath, projectName, result } of filesOf()) {
      const reached = traces.get(`${projectName || ''} ${name}`);
      if (reached) write(folder, filepath, result?.duration || 0, reached);
    }
  });
};

/** Mocha runs one file after the other. Gives what to call before each test, and at the end. @param {string} folder */
exports.traceMocha = (folder) => {
  const from = process.env.NODE_V8_COVERAGE;
  const take = from ? takerOfV8(from) : takerOfNyc();
  /** @type {{ file?: string, since: number }} */
  let current = { since: 0 };
  return (/** @type {string | undefined} */ file) => {
    if (file === current.file) return;
    const reached = take();
    if (current.file && reached) write(folder, current.file, Date.now() - current.since, reached);
    current = { file, since: Date.now() };
  };
};

/** A taker gives what has run since it was last called. nyc counts in a global. @returns {() => Reached | null} */
function takerOfNyc() {
  /** @type {Record<string, Record<string, number>>} */
  let before = {};
  return () => {
    const counted = /** @type {Record<string, IstanbulFile> | undefined} */ (Reflect.get(globalThis, '__coverage__'));
    if (counted === undefined) return null;
    const reached = ofIstanbul(counted, before);
    before = Object.fromEntries(Object.entries(counted).map(([path, { f }]) => [path, { ...f }]));
    return reached;
  };
}

/** V8 writes its counts so far and starts again, and c8 adds the files up. @type {(from: string) => () => Reached | null} */
function takerOfV8(from) {
  let [spent, taken] = [0, 0];
  return () => {
    if (spent > 1000 + 200 * process.uptime()) return null;
    const startedAt = Date.now();
    require('node:v8').takeCoverage();
    const name = readdirSync(from).find((one) => new RegExp(`^coverage-${process.pid}-\\d+-0\\.json$`).test(one));
    if (name === undefined) return null;
    const { result } = JSON.parse(readFileSync(join(from, name), 'utf8'));
    // V8 names the file by the millisecond, so it is moved before the next overwrites it. Source maps are dropped,
    // since V8's last file repeats them.
    writeFileSync(join(from, `taken-${process.pid}-${taken++}.json`), JSON.stringify({ result }));
    rmSync(join(from, name));
    spent += Date.now() - startedAt;
    return ofV8(result);
  };
}
/**
 * Each file of node:test has a process, and each of ava a thread, which leaves its coverage in `from`.
 * @type {(from: string, folder: string) => void}
 */
exports.traceApart = (from, folder) => {
  if (!existsSync(from)) return;
  /** @type {string[] | null} */
  const tests = existsSync(join(folder, 'files')) ? JSON.parse(readFileSync(join(folder, 'files'), 'utf8')) : null;
  const isTests = (/** @type {string} */ file) =>
    tests?.includes(file) ?? /['"]ava['"]/.test(readFileSync(file, 'utf8'));
  for (const name of readdirSync(from).filter((one) => one.startsWith('coverage-'))) {
    try {
      const reached = ofV8(JSON.parse(readFileSync(join(from, name), 'utf8')).result);
      for (const file of Object.keys(reached).filter(isTests)) write(folder, file, 0, reached);
    } catch {
      // A process that a test killed leaves half a file. Its tests are then untraced, and may reach anything.
    }
  }
};
