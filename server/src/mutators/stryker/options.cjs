// Runs inside Stryker, imported by the configuration that we generate, after the project's own options have been loaded.
const { existsSync, readFileSync } = require('node:fs');
const path = require('node:path');

/**
 * @typedef {{ name: string, options: string[], args: string[], env: Record<string, string> }} Start
 * @typedef {{ mutate?: string[], testRunner?: string, testRunnerNodeArgs?: string[], vitest?: {}, jest?: { config?: {} }, mochaOptions?: {} }} Options
 */

/**
 * The list to mutate. `--mutate` would replace the project's own list, so that is applied here, by Stryker's rules.
 * @param {Options} own
 * @param {{ file: string, patterns: string[], isNamed: boolean }[] | null} targets Null for a whole run.
 * @param {string[]} usual What to mutate when the project has no list.
 * @param {string[]} tests Patterns for the test code.
 */
exports.mutateList = ({ mutate }, targets, usual, tests) => {
  if (targets === null) return [...(mutate ?? usual), ...tests.map((pattern) => `!${pattern}`)];
  // Node's matcher is the library that Stryker uses.
  const matches = (/** @type {string} */ file, /** @type {string} */ pattern) =>
    path.posix.matchesGlob?.(file, pattern) ?? true;
  const isListed = (/** @type {string} */ file) =>
    mutate?.findLast((one) => matches(file, one.replace(/^!?(?:\.\/)?|:\d+(?::\d+)?-\d.*/g, '')))?.startsWith('!') ===
    false;
  const kept = targets.filter(({ file, isNamed }) => isNamed || mutate === undefined || isListed(file));
  return kept.length === 0 ? ['!**'] : kept.flatMap(({ patterns }) => patterns);
};

/**
 * The options that start the runner as the `test` script does. The project's own Stryker options take precedence.
 * @param {Options} own
 * @param {string} startsFile
 */
exports.runnerOptions = (own, startsFile) => {
  /** @type {Start[]} */
  const starts = existsSync(startsFile) ? JSON.parse(readFileSync(startsFile, 'utf8')) : [];
  const start = starts.find(({ name }) => name === own.testRunner);
  if (start === undefined) return {};
  for (const [name, value] of Object.entries(start.env))
    if (!/^(?:npm_|PWD$|INIT_CWD$)/i.test(name)) process.env[name] = value;
  const { flags, operands } = parse(start.args);
  const all = (/** @type {string[]} */ ...names) => names.flatMap((name) => flags[name] ?? []);
  const one = (/** @type {string[]} */ ...names) => all(...names).at(-1);
  const given = (/** @type {Record<string, string | string[] | undefined>} */ values) =>
    Object.fromEntries(Object.entries(values).filter(([, value]) => value !== undefined && String(value) !== ''));
  const common = { testRunnerNodeArgs: own.testRunnerNodeArgs ?? start.options };
  if (start.name === 'vitest')
    return { ...common, vitest: { ...given({ configFile: one('config', 'c'), dir: one('dir') }), ...own.vitest } };
  if (start.name === 'jest') {
    const config = { ...given({ testEnvironment: one('env', 'testEnvironment') }), ...own.jest?.config };
    return { ...common, jest: { ...given({ configFile: one('config', 'c') }), ...own.jest, config } };
  }
  const isRecursive = start.args.includes('--recursive');
  const spec = [...operands, ...all('spec')].map((one) =>
    /[*.]/.test(path.basename(one)) ? one : path.posix.join(one, isRecursive ? '**' : '', '*.{js,cjs,mjs,ts}'),
  );
  const ofMocha = {
    spec,
    require: all('require', 'r'),
    file: all('file'),
    config: one('config'),
    ui: one('ui', 'u'),
    grep: one('grep', 'g'),
  };
  return { ...common, mochaOptions: { ...given(ofMocha), ...own.mochaOptions } };
};

const takesValue =
  /^(?:config|c|dir|env|testEnvironment|spec|require|r|file|ui|u|grep|g|reporter|R|timeout|t|slow|s|extension|ignore|exclude|retries)$/;

/** @param {string[]} args */
function parse(args) {
  /** @type {Record<string, string[]>} */
  const flags = {};
  const operands = [];
  for (let at = 0; at < args.length; at++) {
    const [, name, value] = /^--?([\w-]+)(?:=(.*))?$/s.exec(args[at] ?? '') ?? [];
    if (name === undefined) operands.push(args[at] ?? '');
    else if (takesValue.test(name)) (flags[name] ??= []).push(value ?? args[++at] ?? '');
  }
  return { flags, operands };
}
