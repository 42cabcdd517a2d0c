// The reporters that the observer adds. They write beside the runner's note, and print nothing.
const { spawnSync } = require('node:child_process');
const { mkdirSync, writeFileSync } = require('node:fs');
const { join, relative } = require('node:path');
const reach = require('./reach.cjs');

/**
 * @typedef {{ files(): string[], fileCoverageFor(file: string): FileCoverage }} CoverageMap
 * @typedef {{ loc?: { start: { line: number } }, line?: number }} Place
 * @typedef {{ getLineCoverage(): Record<string, number>, b: Record<string, number[]>, branchMap: Record<string, Place> } & Calls} FileCoverage
 * @typedef {{ f: Record<string, number>, fnMap: Record<string, { decl?: { start: { line: number } } }> }} Calls
 * @typedef {{ file?: string, line?: number, titles: string[], failure?: string, skip?: string }} Result
 */

/** @type {(folder: string, map: CoverageMap) => void} */
function writeLcov(folder, map) {
  const sections = map.files().map((file) => {
    const coverage = map.fileCoverageFor(file);
    const lines = Object.entries(coverage.getLineCoverage()).map(([line, hits]) => `DA:${line},${hits}\n`);
    const branches = Object.entries(coverage.b).flatMap(([block, arms]) => {
      const place = coverage.branchMap[block];
      const line = place?.loc?.start.line || place?.line;
      return line ? arms.map((hits, arm) => `BRDA:${line},${block},${arm},${Math.max(hits || 0, 0)}\n`) : [];
    });
    const calls = Object.entries(coverage.f).flatMap(([id, hits]) => {
      const line = coverage.fnMap[id]?.decl?.start.line;
      return line ? `FN:${line},(${id})\nFNDA:${Math.max(hits || 0, 0)},(${id})\n` : [];
    });
    return `SF:${relative('', file)}\n${calls.join('')}${lines.join('')}${branches.join('')}end_of_record\n`;
  });
  mkdirSync(folder, { recursive: true });
  if (sections.length > 0) writeFileSync(join(folder, 'lcov.info'), sections.join(''));
}

/** In vitest's dialect, where a class is a file and a name has the titles of its suites. @type {(folder: string, results: Result[]) => void} */
function writeJunit(folder, results) {
  const quoted = (/** @type {unknown} */ text) =>
    `"${String(text)
      .replace(/[\u0000-\u001f]/g, ' ')
      .replace(/[<>&"]/g, (sign) => `&#${sign.charCodeAt(0)};`)}"`;
  const cases = results.map(({ file, line, titles, failure, skip }) => {
    const path = file === undefined ? '' : relative('', file).replace(/\\/g, '/');
    const place = `classname=${quoted(path)}${line === undefined ? '' : ` line="${line}"`}`;
    const failed = failure === undefined ? '' : `<failure message=${quoted(failure)}/>`;
    const skipped = skip === undefined ? '' : `<skipped message=${quoted(skip)}/>`;
    return `<testcase ${place} name=${quoted(titles.join(' > ') || path)}>${failed}${skipped}</testcase>\n`;
  });
  writeFileSync(join(folder, 'junit.xml'), `<testsuites name="Mocha Tests">\n${cases.join('')}</testsuites>\n`);
  writeTestFiles(
    folder,
    results.map(({ file }) => file),
  );
}

exports.writeJunit = writeJunit;

/** They tell which packages the runner has been through. @type {(folder: string, files: (string | undefined)[]) => void} */
function writeTestFiles(folder, files) {
  writeFileSync(join(folder, 'files'), JSON.stringify([...new Set(files)].filter(Boolean)));
}

/**
 * nyc, c8 and vitest hand their coverage to istanbul when they report, whichever formats the project has chosen.
 * @type {(folder: string, addToNote: (more: {}) => void) => void}
 */
exports.keepCoverageOfIstanbul = (folder, addToNote) => {
  /** @typedef {{ createContext(options?: { coverageMap?: CoverageMap }): unknown, summarizers?: { pkg(map: CoverageMap): unknown } }} Library */
  const loader = /** @type {{ _load(name: string, ...rest: unknown[]): Library }} */ (
    /** @type {unknown} */ (require('node:module'))
  );
  const keep = (/** @type {CoverageMap | undefined} */ map) => {
    if (map === undefined) return;
    writeLcov(folder, map);
    // nyc does not see ES modules.
    addToNote(map.files().length === 0 && /\bnyc\b/.test(process.argv[1] || '') ? { lacks: 'c8@10' } : {});
  };
  const [{ _load }, hooked] = [loader, new Set()];
  loader._load = function (name, ...rest) {
    const library = _load.call(this, name, ...rest);
    // An `import` of it comes here with its whole path.
    if (!/(?:^|[/\\])istanbul-lib-report(?:[/\\]index\.js)?$/.test(name) || hooked.has(library)) return library;
    hooked.add(library);
    const { createContext, summarizers } = library;
    library.createContext = (options) => {
      keep(options?.coverageMap);
      return createContext.call(library, options);
    };
    // Before nyc 15, the coverage comes this way.
    if (summarizers) {
      const { pkg } = summarizers;
      summarizers.pkg = (map) => {
        keep(map);
        return pkg(map);
      };
    }
    return library;
  };
};

/**
 * @typedef {{ config: { test?: { coverage?: { enabled?: boolean } } } }} ViteServer
 * @typedef {{ config?: { outputFile?: unknown }, vite?: ViteServer, server?: ViteServer, coverageProvider?: { options?: { thresholds?: unknown }, onAfterSuiteRun(): unknown }, state?: { getFiles(): [] } }} Vitest
 * @typedef {{ onInit(vitest: Vitest): unknown }} Junit
 * @param {new (options: { outputFile: string }) => Junit} JUnitReporter
 * @param {{ folder: string, coverage: boolean, isOurs: boolean }} settings `isOurs` when we switched coverage on.
 */
exports.vitestReporter = (JUnitReporter, { folder, coverage, isOurs }) =>
  class extends JUnitReporter {
    /** @type {Vitest} */
    vitest = {};
    isTraced = false;

    constructor() {
      super({ outputFile: join(folder, 'junit.xml') });
    }

    /** @override @param {Vitest} vitest */
    onInit(vitest) {
      this.vitest = vitest;
      // The first releases take the file only from the configuration, where the project's own reporters look too.
      const { config = {} } = vitest;
      const { outputFile } = config;
      config.outputFile = join(folder, 'junit.xml');
      const ready = super.onInit(vitest);
      config.outputFile = outputFile;
      return ready;
    }

    /** @param {{ moduleId?: string, filepath?: string }[]} files */
    onPathsCollected(files = []) {
      writeTestFiles(
        folder,
        files.map((file) => (typeof file === 'string' ? file : file.moduleId)),
      );
      this.dropThresholds();
      const { coverageProvider, state } = this.vitest;
      if (!coverage || !coverageProvider || this.isTraced) return;
      this.isTraced = true;
      reach.traceVitest(coverageProvider, () => state?.getFiles() || [], folder);
    }

    /** @param {{ moduleId?: string }[]} specifications */
    onTestRunStart(specifications) {
      this.onPathsCollected(specifications);
    }

    /** @param {CoverageMap | undefined} map */
    onCoverage(map) {
      if (coverage && map) writeLcov(folder, map);
    }

    /** Thresholds that the project's own command does not check must not fail it now. */
    dropThresholds() {
      const { config } = this.vitest.vite || this.vitest.server || {};
      const options = this.vitest.coverageProvider?.options;
      if (isOurs && options && config?.test?.coverage?.enabled !== true) options.thresholds = undefined;
    }
  };

/**
 * @typedef {{ testFilePath: string, failureMessage?: string, testExecError?: unknown, numFailingTests: number, testResults: unknown[] }} JestFile
 * @param {{ folder: string, coverage: boolean, own: string[] | null }} settings `own` is the command as it was, when we switched coverage on.
 */
exports.jestReporter = ({ folder, coverage, own }) =>
  class {
    /** Thresholds that the project's own command does not check must not fail it now. @param {{ coverageThreshold?: Record<string, unknown> }} config */
    constructor({ coverageThreshold = {} }) {
      if (own === null || Object.keys(coverageThreshold).length === 0) return;
      const { stdout } = spawnSync(process.execPath, [...own, '--showConfig', '--watchAll=false'], {
        encoding: 'utf8',
      });
      if (!/"collectCoverage": true/.test(stdout))
        for (const key of Object.keys(coverageThreshold)) delete coverageThreshold[key];
    }

    /** @type {(test: unknown, file: { testFilePath: string, perfStats: { runtime?: number }, coverage?: {}, v8Coverage?: { result: Parameters<typeof reach.ofV8>[0][0] }[] }) => void} */
    onTestResult(_test, { testFilePath, perfStats, coverage: counted, v8Coverage }) {
      const reached = v8Coverage
        ? reach.ofV8(v8Coverage.map(({ result }) => result))
        : counted && reach.ofIstanbul(counted);
      if (coverage && reached) reach.write(folder, testFilePath, perfStats.runtime || 0, reached);
    }

    /** @type {(contexts: unknown, all: { testResults: JestFile[], coverageMap?: CoverageMap }) => void} */
    onRunComplete(_contexts, all) {
      const testResults = all.testResults.map((file) => ({
        name: file.testFilePath,
        status: file.testExecError || file.numFailingTests > 0 ? 'failed' : 'passed',
        message: (file.failureMessage || '').replace(/^[^]*?failed to run\S*\s*/, ''),
        assertionResults: file.testResults.map((test) => ({ ...Object(test), failureDetails: undefined })),
      }));
      writeFileSync(
        join(folder, 'jest-results.json'),
        JSON.stringify({ numTotalTestSuites: testResults.length, testResults }),
      );
      writeTestFiles(
        folder,
        testResults.map(({ name }) => name),
      );
      // Jest's own reporter of coverage comes after this one.
      process.on('exit', () => coverage && all.coverageMap && writeLcov(folder, all.coverageMap));
    }
  };

/**
 * Mocha has room for one reporter, which stays the project's.
 * @typedef {{ file?: string, titlePath(): string[] }} MochaTest
 * @typedef {{ on(event: string, listener: (test: MochaTest, error?: Error) => void): void }} MochaRunner
 * @typedef {{ folder: string, coverage: boolean, only?: { file: string, titles: string[] }[] }} MochaRequest
 * @type {(Mocha: { prototype: { suite: { tests: [], suites: [] }, run(...given: unknown[]): MochaRunner } }, request: MochaRequest) => void}
 */
exports.listenToMocha = (Mocha, { folder, coverage, only }) => {
  const { run } = Mocha.prototype;
  Mocha.prototype.run = function (...given) {
    // A later run in this process is one that a test has started.
    Mocha.prototype.run = run;
    if (only) require('./selection.cjs').pruneMocha(this.suite, only);
    const runner = run.apply(this, given);
    const trace = reach.traceMocha(folder);
    for (const event of coverage ? ['suite', 'test'] : []) runner.on(event, ({ file }) => file && trace(file));
    if (coverage) runner.on('end', () => trace(undefined));
    /** @type {Result[]} */
    const results = [];
    const resultOf = (/** @type {MochaTest} */ test) => ({ file: test.file, titles: test.titlePath() });
    runner.on('pass', (test) => results.push(resultOf(test)));
    runner.on('pending', (test) => results.push({ ...resultOf(test), skip: '' }));
    runner.on('fail', (test, error) => results.push({ ...resultOf(test), failure: String(error?.message) }));
    runner.on('end', () => writeJunit(folder, results));
    return runner;
  };
};

/**
 * @typedef {{ type?: string, error?: { message?: string, failureType?: string } }} Details
 * @typedef {{ name: string, nesting: number, file?: string, line?: number, message?: string, skip?: string | boolean, todo?: string | boolean, details?: Details }} NodeTest
 * @param {string} folder
 */
exports.nodeTestReporter = (folder) =>
  async function* (/** @type {AsyncIterable<{ type: string, data: NodeTest }>} */ events) {
    /** @type {Result[]} */
    const results = [];
    /** @type {string[]} */
    const titles = [];
    /** The first error that each file printed, which is all that tells why it could not be loaded. @type {Map<unknown, string>} */
    const errors = new Map();
    for await (const { type, data } of events) {
      const { name, nesting, file, line, skip, todo, details } = data;
      if (type === 'test:stderr' && !errors.has(file) && /^\w*Error\b/.test(data.message || ''))
        errors.set(file, data.message || '');
      if (type === 'test:start') titles.splice(nesting, Infinity, name);
      if (type !== 'test:pass' && type !== 'test:fail') continue;
      const [excuse, isFile] = [skip ?? todo, nesting === 0 && relative(name, file || '') === ''];
      const isPassedSuite = details?.type === 'suite' && type === 'test:pass';
      if (excuse === undefined && (isPassedSuite || details?.error?.failureType === 'subtestsFailed')) continue;
      const failure = (isFile && errors.get(file)) || details?.error?.message || 'It failed.';
      results.push({
        file,
        ...(isFile ? { titles: [] } : { line, titles: [...titles.slice(0, nesting), name] }),
        ...(excuse !== undefined
          ? { skip: typeof excuse === 'string' ? excuse : '' }
          : type === 'test:fail' && { failure }),
      });
    }
    writeJunit(folder, results);
    yield '';
  };
