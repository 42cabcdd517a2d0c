// Limits a runner to selected tests. It may run more than were asked for, but none that the project's command would
// not.
const { existsSync } = require('node:fs');
const path = require('node:path');

/** @typedef {{ file: string, titles: string[] }} TestName */

/** @param {string} text */
const literal = (text) => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
exports.literal = literal;

/** @param {TestName} test */
const pathOf = ({ file }) => path.join(process.env.UNPROVEN_ROOT || '', file);

/** The files of those of the tests that lie in this runner's folder, from there. @param {TestName[]} tests */
exports.filesOf = (tests) =>
  [...new Set(tests.map((test) => path.relative('', pathOf(test))))].filter((file) => !file.startsWith('..'));

/** Matches the titles, joined by spaces, of these tests and of those inside them. Null for all. @param {{ titles: string[] }[]} tests */
exports.namePattern = (tests) => {
  if (tests.length === 0 || tests.some(({ titles }) => titles.length === 0)) return null;
  // These are the placeholders that a parameterized test fills in.
  const patternOf = (/** @type {string} */ title) =>
    title
      .split(/\0|%[a-zO#$]|\$[\w.#]+/)
      .map(literal)
      .join('.*');
  return tests.map(({ titles }) => `(?:^| )${titles.map(patternOf).join(' ')}(?: |$)`).join('|');
};

const takesNoValue =
  /^(?:[^-].*|--.*=.*|-i|--(?:no-.*|run|ci|silent|verbose|coverage|runInBand|forceExit|passWithNoTests|globals|detectOpenHandles|colors?))$/;

/** Whether the command chooses files itself. Naming more would add to them. @param {string[]} args */
exports.namesFiles = (args) =>
  args.some(
    (word, at) =>
      /^--testPathPatterns?\b/.test(word) ||
      (!word.startsWith('-') && word !== 'run' && takesNoValue.test(args[at - 1] || 'run')),
  );

/** Those of the files that `node --test` would run with these operands. @type {(files: string[], operands: string[]) => string[]} */
exports.amongNodeTests = (files, operands) => {
  const isUsual = (/** @type {string} */ file) =>
    /(?:^|[/\\])(?:test[/\\].*|test(?:-[^/\\]*)?|[^/\\]*[._-]test)\.[cm]?[jt]s$/.test(file);
  const isNamedBy = (/** @type {string} */ file, /** @type {string} */ operand) => {
    if (!existsSync(operand)) return path.matchesGlob?.(file, operand) === true;
    const inside = path.relative(operand, file);
    return inside === '' || (!inside.startsWith('..') && isUsual(file));
  };
  return files.filter((file) => (operands.length === 0 ? isUsual(file) : operands.some((one) => isNamedBy(file, one))));
};

/**
 * Mocha loads every file, since any may hold a hook for all tests.
 * @typedef {{ tests: { file?: string, fullTitle(): string }[], suites: MochaSuite[] }} MochaSuite
 * @type {(top: MochaSuite, tests: TestName[]) => void}
 */
exports.pruneMocha = (top, tests) => {
  const patterns = new Map(
    tests
      .map(pathOf)
      .map((file) => [file, new RegExp(exports.namePattern(tests.filter((test) => pathOf(test) === file)) || '')]),
  );
  // The loop also visits the suites that it adds.
  const suites = [top];
  for (const suite of suites) {
    suite.tests = suite.tests.filter((test) => patterns.get(test.file || '')?.test(test.fullTitle()));
    suites.push(...suite.suites);
  }
};
