// How each test runner is given our reporters, kept from watching, and measured. The project's own arguments stand.
const { spawnSync } = require('node:child_process');
const { existsSync, openSync, readFileSync, realpathSync, rmSync, writeFileSync } = require('node:fs');
const { dirname, join, relative } = require('node:path');
const { pathToFileURL } = require('node:url');
const { amongNodeTests, filesOf, literal, namePattern, namesFiles } = require('./selection.cjs');

/**
 * @typedef {object} Program
 * @property {string} main The runner's program.
 * @property {string} folder Where its note and its reports go.
 * @property {(more: Record<string, unknown>) => void} addToNote
 * @typedef {import('./observer.cjs').Request & Program} Start
 */

/** @type {Record<string, (start: Start) => void>} */
const starters = { vitest, jest, mocha, ava, playwright, 'node-test': nodeTest };

/** @type {(name: string, start: Start) => void} */
exports.start = (name, start) => (start.serve === undefined ? starters[name]?.(start) : stay(name, start));

/** Node starts a program through `runMain`, which a preloaded module may replace. @type {(name: string, start: Start) => void} */
function stay(name, start) {
  const canStay = name === 'vitest' ? parseInt(versionOf(start.main), 10) >= 2 : start.main.endsWith('/bin/jest.js');
  if (!canStay) process.exit(0);
  const serve = () => require('./warm.cjs').serve(name, start);
  Reflect.set(require('node:module'), 'runMain', () => void serve().catch(() => process.exit(1)));
}

/** The files to add to the command. @param {Start} start */
function wantedFiles({ only }) {
  return only === undefined || namesFiles(process.argv.slice(2)) ? [] : filesOf(only);
}

/** @param {Start} start */
function vitest(start) {
  const { main, folder, reports, coverage, trial, only, bail, addToNote } = start;
  const [files, names] = [wantedFiles(start), namePattern(only || [])];
  if (/^(?:bench|list|init|typecheck|-h|--help|-v|--version)$/.test(process.argv[2] || ''))
    return addToNote({ role: 'other' });
  if (/^(?:watch|dev)$/.test(process.argv[2] || '')) process.argv[2] = 'run';
  removeArguments(/^(?:-w|--watch(?:=.*)?|--ui|--run)$/);
  if (trial || coverage) removeArguments(/^--no-coverage$|^--coverage(?:\.enabled)?=false$/);
  if (trial) removeArguments(/^--coverage(?:\.enabled)?(?:=true)?$/);
  const adds = coverage && !hasArgument(/^--coverage(?:\.enabled)?(?:=true)?$/);
  const provider = adds ? vitestProvider(start) : null;
  // Before release 3, reporters are not told of coverage.
  if (coverage && parseInt(versionOf(main), 10) < 3) require('./reports.cjs').keepCoverageOfIstanbul(folder, addToNote);
  const own = ['index', 'node', 'reporters'].map((name) => join(dirname(main), 'dist', `${name}.js`));
  const reporter = `import { createRequire } from 'node:module';
import { JUnitReporter } from ${JSON.stringify(pathToFileURL(own.find(exportsJunit) || '').href)};
export default createRequire(import.meta.url)(${JSON.stringify(join(__dirname, 'reports.cjs'))})
  .vitestReporter(JUnitReporter, ${JSON.stringify({ folder, coverage, isOurs: provider !== null })});
`;
  const unless = (/** @type {string} */ flag, /** @type {string} */ value) =>
    hasArgument(new RegExp(`^${flag}(?:=|$)`)) ? [] : [`${flag}=${value}`];
  addArguments(
    '--run',
    ...(reports ? [...unless('--reporter', 'default'), `--reporter=${written(folder, 'reporter.mjs', reporter)}`] : []),
    ...(trial ? ['--coverage.enabled=false'] : []),
    ...(provider === null
      ? []
      : [
          '--coverage.enabled',
          ...unless('--coverage.provider', provider),
          ...unless('--coverage.reportOnFailure', 'true'),
          ...unless('--coverage.reporter', 'none'),
          ...unless('--coverage.reportsDirectory', join(folder, 'scratch')),
        ]),
    ...(only ? [...files, ...unless('--passWithNoTests', 'true')] : []),
    ...(names && !hasArgument(/^-t$/) ? unless('--testNamePattern', names) : []),
    ...(bail ? unless('--bail', '1') : []),
  );
}

/** @param {string} module */
function exportsJunit(module) {
  return existsSync(module) && /^export \{[^}]*\bJUnitReporter\b/m.test(readFileSync(module, 'utf8'));
}

/**
 * The provider of coverage that is installed. With both, the one that the configuration names. Null with neither.
 * @param {Start} start
 */
function vitestProvider({ main, addToNote }) {
  const installed = ['v8', 'istanbul'].filter((name) => packageAt(`@vitest/coverage-${name}`, main) !== null);
  const configs = ['vitest', 'vite'].flatMap((name) =>
    ['ts', 'mts', 'js', 'mjs'].map((end) => `${name}.config.${end}`),
  );
  const settings = configs.filter(existsSync).map((file) => readFileSync(file, 'utf8'));
  const named = (/provider\W+(v8|istanbul|custom)/.exec(process.argv.join(' ') + settings.join()) || [])[1];
  if (named === 'custom' || installed.includes(named || '')) return named || null;
  if (named === undefined && installed[0] !== undefined) return installed[0];
  addToNote({ lacks: `@vitest/coverage-${named || 'v8'}@${versionOf(main)}` });
  return null;
}

/** @type {(main: string) => string} */
function versionOf(main) {
  return require(join(dirname(main), 'package.json')).version;
}

/** @param {Start} start */
function jest(start) {
  const { main, folder, reports, coverage, trial, only, bail, addToNote } = start;
  const [files, names] = [wantedFiles(start), namePattern(only || [])];
  if (hasArgument(/^--(?:showConfig|listTests|clearCache|init|help|version)$/)) return addToNote({ role: 'other' });
  removeArguments(/^--watch(?:All)?(?:=.*)?$/);
  const own = [...process.execArgv, main, ...process.argv.slice(2)];
  const switches = /^--(?:no-)?(?:coverage|collectCoverage)(?:=.*)?$/;
  const isOurs = coverage && !hasArgument(/^--(?:coverage|collectCoverage)(?:=true)?$/);
  if (trial || isOurs) removeArguments(switches);
  const reporter = `module.exports = require(${JSON.stringify(join(__dirname, 'reports.cjs'))})
  .jestReporter(${JSON.stringify({ folder, coverage, own: isOurs ? own : null })});
`;
  addArguments(
    ...(only ? ['--passWithNoTests=true', ...files.map(literal)] : []),
    // Create React App watches unless it is told this.
    '--watchAll=false',
    ...(reports && !hasArgument(/^--reporters\b/) ? ['--reporters=default'] : []),
    ...(reports ? [`--reporters=${written(folder, 'reporter.cjs', reporter)}`, '--testLocationInResults'] : []),
    ...(trial ? ['--coverage=false'] : []),
    ...(isOurs ? ['--coverage', '--coverageReporters=none'] : []),
    ...(names && !hasArgument(/^(?:-t|--testNamePattern)\b/) ? [`--testNamePattern=${names}`] : []),
    ...(bail ? ['--bail=1'] : []),
  );
}

/** @param {Start} start */
function mocha(start) {
  const { main, folder, reports, coverage, only, bail } = start;
  removeArguments(/^(?:-w|--watch)$/);
  const listener = `require(${JSON.stringify(join(__dirname, 'reports.cjs'))})
  .listenToMocha(require(${JSON.stringify(dirname(dirname(main)))}), ${JSON.stringify({ folder, coverage, only })});
`;
  if (bail) addArguments('--bail');
  addArguments('--no-watch', ...(reports ? [`--require=${written(folder, 'listener.cjs', listener)}`] : []));
  const measurer = measurerFor(start);
  if (measurer.length > 0) runInstead([...measurer, ...process.execArgv, ...process.argv.slice(1)]);
}

/** @param {Start} start */
function ava(start) {
  removeArguments(/^(?:-w|--watch|-t|--tap|-v|--verbose)$/);
  if (!start.reports) return;
  addArguments('--tap', ...wantedFiles(start));
  const report = openSync(join(start.folder, 'ava.tap'), 'w');
  const measured = process.env.NODE_V8_COVERAGE || join(start.folder, 'scratch');
  if (start.coverage) process.on('exit', () => require('./reach.cjs').traceApart(measured, start.folder));
  runInstead([...measurerFor(start), ...process.execArgv, ...process.argv.slice(1)], report);
}

/** @param {Start} start */
function playwright({ folder, reports }) {
  removeArguments(/^--ui$/);
  if (!reports) return;
  const at = process.argv.findIndex((word) => /^--reporter(?:=|$)/.test(word));
  const own = at < 0 ? 'line' : process.argv.splice(at, process.argv[at] === '--reporter' ? 2 : 1).join('=');
  addArguments(`--reporter=${own.replace('--reporter=', '')},json`);
  process.env.PLAYWRIGHT_JSON_OUTPUT_NAME = join(folder, 'playwright-results.json');
  process.env.PLAYWRIGHT_JSON_OUTPUT_FILE = process.env.PLAYWRIGHT_JSON_OUTPUT_NAME;
}

/** Node has read its own options by now, so it is started again with more. @param {Start} start */
function nodeTest(start) {
  const { folder, reports, coverage, only } = start;
  const operands = only === undefined ? process.argv.slice(1) : nodeTestOperands(filesOf(only));
  if (operands === null) {
    require('./reports.cjs').writeJunit(folder, []);
    process.exit(0);
  }
  const options = process.execArgv.filter((word) => word !== '--watch');
  const all = `${process.env.NODE_OPTIONS || ''} ${options.join(' ')}`;
  const reporter = (/** @type {string} */ name, /** @type {string} */ destination) => [
    `--test-reporter=${name}`,
    `--test-reporter-destination=${destination}`,
  ];
  const isMeasured = all.includes('--experimental-test-coverage');
  // Node 20 counts the tests among the covered code, which c8 does not.
  const measurer = isMeasured || packageAt('c8', join(process.cwd(), '-')) === null ? [] : measurerFor(start);
  const isBuiltIn = coverage && measurer.length === 0 && (isMeasured || !process.env.UNPROVEN_MEASURED);
  const ours = `module.exports = require(${JSON.stringify(join(__dirname, 'reports.cjs'))})
  .nodeTestReporter(${JSON.stringify(folder)});
`;
  const added = [
    ...(/--test-reporter[= ]/.test(all) ? [] : ['--test-reporter=spec']),
    ...(all.includes('--test-reporter-destination') ? [] : ['--test-reporter-destination=stdout']),
    ...reporter(pathToFileURL(written(folder, 'reporter.cjs', ours)).href, 'stdout'),
    ...(isBuiltIn ? ['--experimental-test-coverage', ...reporter('lcov', join(folder, 'lcov.info'))] : []),
  ];
  if (coverage) {
    const measured = (measurer.length === 0 && process.env.NODE_V8_COVERAGE) || join(folder, 'scratch');
    if (isBuiltIn) process.env.NODE_V8_COVERAGE = measured;
    process.on('exit', () => require('./reach.cjs').traceApart(measured, folder));
  }
  runInstead([...measurer, ...options, ...(reports ? added : []), ...operands]);
}

/** Null when the command runs none of these files. @param {string[]} files */
function nodeTestOperands(files) {
  const own = process.argv.slice(1);
  if (!process.execArgv.includes('--test')) return files.includes(relative('', own[0] || '')) ? own : null;
  const wanted = amongNodeTests(files, own);
  return wanted.length === 0 ? null : wanted;
}

/**
 * The words that put the project's c8 or nyc around a runner that measures nothing itself. None when it is measured already.
 * @param {Start} start
 */
function measurerFor({ folder, coverage, addToNote }) {
  if (!coverage || process.env.UNPROVEN_MEASURED) return [];
  for (const name of ['c8', 'nyc']) {
    const home = packageAt(name, join(process.cwd(), '-'));
    if (home === null) continue;
    // nyc does not see ES modules, and then reports no file.
    process.on('exit', () => {
      const report = join(folder, 'lcov.info');
      if (!existsSync(report) || readFileSync(report, 'utf8').trim() !== '') return;
      rmSync(report);
      addToNote(name === 'nyc' ? { lacks: 'c8@10' } : { whyUnmeasured: 'c8 measured no file.' });
    });
    const places = [`--report-dir=${folder}`, `--temp-directory=${join(folder, 'scratch')}`];
    // The project's own command does not check its thresholds, so they must not fail it now.
    return [
      join(home, 'bin', `${name}.js`),
      '--reporter=lcovonly',
      ...places,
      '--check-coverage=false',
      process.execPath,
    ];
  }
  addToNote({ lacks: 'c8@10' });
  return [];
}

/**
 * The folder of a package as Node finds it from a file, or null.
 * @param {string} name
 * @param {string} from
 */
function packageAt(name, from) {
  try {
    return realpathSync(dirname(require.resolve(`${name}/package.json`, { paths: [dirname(from)] })));
  } catch {
    return null;
  }
}

/**
 * @param {string[]} words
 * @param {number | 'inherit'} output
 */
function runInstead(words, output = 'inherit') {
  const { status } = spawnSync(process.execPath, words, { stdio: ['inherit', output, 'inherit'] });
  process.exit(status === null ? 1 : status);
}

/** @type {(folder: string, name: string, text: string) => string} */
function written(folder, name, text) {
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}

/** @param {RegExp} pattern */
function hasArgument(pattern) {
  return process.argv.slice(2).some((word) => pattern.test(word));
}

/** @param {RegExp} pattern */
function removeArguments(pattern) {
  process.argv = process.argv.filter((word, at) => at < 2 || !pattern.test(word));
}

/**
 * Each is one word, since a project's configuration may read the command line too. What follows `--` is never an option.
 * @param {string[]} words */
function addArguments(...words) {
  const end = process.argv.indexOf('--', 2);
  process.argv.splice(end < 0 ? process.argv.length : end, 0, ...words);
}
