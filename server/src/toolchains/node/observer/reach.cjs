// Notes which functions each file of tests ran, from the coverage that the runner gathers anyway.
const { appendFileSync, existsSync, readdirSync, readFileSync } = require('node:fs');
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
  // Where one process runs all files, each has loaded everything.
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

/** Mocha runs one file after the other, and nyc counts in a global. Gives what to call before each test, and at the end. @param {string} folder */
exports.traceMocha = (folder) => {
  /** @type {{ file?: string, since: number, before: Record<string, Record<string, number>> }} */
  let current = { since: 0, before: {} };
  return (/** @type {string | undefined} */ file) => {
    const counted = /** @type {Record<string, IstanbulFile> | undefined} */ (Reflect.get(globalThis, '__coverage__'));
    if (counted === undefined || file === current.file) return;
    if (current.file) write(folder, current.file, Date.now() - current.since, ofIstanbul(counted, current.before));
    const before = Object.fromEntries(Object.entries(counted).map(([path, { f }]) => [path, { ...f }]));
    current = { file, since: Date.now(), before };
  };
};

/** Each file of node:test has a process, which leaves its coverage in `from`. @type {(from: string, folder: string) => void} */
exports.traceNodeTest = (from, folder) => {
  if (!existsSync(from) || !existsSync(join(folder, 'files'))) return;
  /** @type {string[]} */
  const tests = JSON.parse(readFileSync(join(folder, 'files'), 'utf8'));
  for (const name of readdirSync(from).filter((one) => one.startsWith('coverage-'))) {
    try {
      const reached = ofV8(JSON.parse(readFileSync(join(from, name), 'utf8')).result);
      for (const file of tests.filter((one) => one in reached)) write(folder, file, 0, reached);
    } catch {
      // A process that a test killed leaves half a file. Its tests are then untraced, and may reach anything.
    }
  }
};
