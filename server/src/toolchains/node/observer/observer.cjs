// Loaded into every Node process of a project's test command. In a test runner it adds reporters and leaves a note.
// It runs on the project's Node, which may be older than ours, and must change nothing in any other program.
const { ChildProcess } = require('node:child_process');
const { mkdirSync, readFileSync, realpathSync, writeFileSync } = require('node:fs');
const { delimiter, join } = require('node:path');
const { isMainThread } = require('node:worker_threads');

/**
 * What Unproven asks for, as JSON in `UNPROVEN_OBSERVE`.
 * @typedef {object} Request
 * @property {string} into The folder that gets one folder of notes and reports for each program.
 * @property {boolean} reports
 * @property {boolean} coverage
 * @property {boolean} trial Only the tests count, so linters and coverage thresholds are passed over.
 * @property {{ file: string, titles: string[] }[]} [only]
 * @property {boolean} [bail]
 * @property {boolean} [survey] No test runs: each runner only notes how it was started.
 * @property {string} [serve] The address at which a runner is to stay and take requests.
 */

const preload = `--require "${__filename.replace(/[\\"]/g, '\\$&')}"`;
const launchers = join(__dirname, 'bin');

/** @type {[name: string, main: RegExp][]} */
const runners = [
  ['vitest', /\/vitest\/vitest\.mjs$/],
  ['jest', /\/jest(?:-cli)?\/bin\/jest\.js$|\/(?:react-scripts|@craco\/craco(?:\/dist)?)\/scripts\/test\.js$/],
  ['mocha', /\/mocha\/bin\/_?mocha(?:\.js)?$/],
  ['ava', /\/ava\/(?:entrypoints\/)?cli\.m?js$/],
  ['playwright', /\/(?:@playwright\/test|playwright)\/cli\.js$/],
];
const linters =
  /\/node_modules\/(eslint|prettier|standard|semistandard|ts-standard|xo|oxlint|@biomejs\/biome|tslint|jshint|stylelint|markdownlint-cli2?|knip|tsd|publint)\//;
const measurers = /\/node_modules\/(c8|nyc)\/bin\//;

if (isMainThread && process.env.UNPROVEN_OBSERVE) observe(JSON.parse(process.env.UNPROVEN_OBSERVE));

/** @param {Request} request */
function observe(request) {
  const main = mainFile();
  const runner = runnerOf(main);
  const isTypeCheck = main.endsWith('/typescript/bin/tsc') && process.argv.includes('--noEmit');
  const linter = isTypeCheck ? 'tsc' : (linters.exec(main) || [])[1];
  const measurer = (measurers.exec(main) || [])[1];
  if (linter && request.trial) process.exit(0);

  const folder = join(request.into, `${runner || 'node'}-${process.pid}-${Math.random().toString(36).slice(2, 6)}`);
  /** @type {Record<string, unknown>} */
  const note = { folder: process.cwd(), script: process.env.npm_lifecycle_event, startedAt: Date.now() };
  /** @param {Record<string, unknown>} more */
  const addToNote = (more) => {
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, 'note'), JSON.stringify(Object.assign(note, more)));
  };
  const role = runner ? 'runner' : linter ? 'linter' : measurer ? 'coverage' : 'other';
  Object.assign(note, { role, name: runner || linter || measurer || main.replace(/.*\/node_modules\/|.*\//, '') });
  process.on('exit', (code) => {
    const status = Number(process.exitCode || code);
    if (role === 'runner' || status !== 0) addToNote({ status, endedAt: Date.now() });
    if (measurer && request.trial) process.exitCode = 0;
  });

  if (runner) {
    hideFromTests();
    addToNote(request.survey ? { start: startOf(runner) } : {});
    if (request.survey) process.exit(0);
    require('./runners.cjs').start(runner, { ...request, main, folder, addToNote });
  } else {
    if (measurer) process.env.UNPROVEN_MEASURED = '1';
    if (measurer && request.coverage) require('./reports.cjs').keepCoverageOfIstanbul(folder, addToNote);
    followChildren();
  }
}

/** All that it takes to start this runner again, without a coverage tool around it. @param {string} runner */
function startOf(runner) {
  const words = process.argv.slice(1);
  const main = runner === 'node-test' && process.execArgv.includes('--test') ? '' : words.shift();
  const env = Object.entries(process.env).filter(
    ([name]) => !/^(?:UNPROVEN_|NYC_|NODE_PRELOAD|NODE_V8_COV)/.test(name),
  );
  return { options: process.execArgv, main, args: words, env: Object.fromEntries(env) };
}

function mainFile() {
  try {
    return realpathSync(require.resolve(process.argv[1] || '')).replace(/\\/g, '/');
  } catch {
    return '';
  }
}

/** @param {string} main */
function runnerOf(main) {
  if (process.execArgv.includes('--test')) return 'node-test';
  const [name] = runners.find(([, pattern]) => pattern.test(main)) || [];
  if (name === 'playwright') return process.argv[2] === 'test' ? name : undefined;
  if (name !== undefined || main === '' || main.includes('/node_modules/')) return name;
  // A file of node:test runs by itself too.
  return /^[^/'"`\n]*['"]node:test['"]/m.test(readFileSync(main, 'latin1')) ? 'node-test' : undefined;
}

/** The tests get the environment that they would have had, and a runner that a test starts is not taken for the suite. */
function hideFromTests() {
  const { env } = process;
  const options = (env.NODE_OPTIONS || '').split(preload).join('').trim();
  if (options === '') delete env.NODE_OPTIONS;
  else env.NODE_OPTIONS = options;
  env.PATH = (env.PATH || '')
    .split(delimiter)
    .filter((folder) => folder !== launchers)
    .join(delimiter);
  delete env.UNPROVEN_OBSERVE;
}

/** A program such as cross-env may replace `NODE_OPTIONS` for its children, which would hide them. */
function followChildren() {
  const prototype = /** @type {{ spawn(options: { envPairs?: string[] }): unknown }} */ (
    /** @type {unknown} */ (ChildProcess.prototype)
  );
  const { spawn } = prototype;
  prototype.spawn = function (options) {
    const isReplaced = (/** @type {string} */ pair) => pair.startsWith('NODE_OPTIONS=') && !pair.includes(preload);
    options.envPairs = options.envPairs?.map((pair) => (isReplaced(pair) ? `${pair} ${preload}` : pair));
    return spawn.call(this, options);
  };
}
