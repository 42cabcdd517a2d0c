// One project for each test runner, around a function with about twenty mutants that tests can all kill.
import { join } from 'node:path';
import { toolCache } from './dependencies.mjs';

const each = (items, line) => items.map(line).join('');
const limits = (length) => Array.from({ length }, (_, at) => 10 * (at + 1));
const scoreOf = (numbers, x) => numbers.reduce((total, n) => (x > n ? total + n : total), 1);

/** The cases for a function with these limits. Without `exact`, they miss the first boundary. */
export function casesFor(numbers, exact = true) {
  const inputs = numbers.flatMap((n, at) => (exact || at > 0 ? [n, n + 1] : [n - 1, n + 1]));
  return inputs.map((x) => [x, scoreOf(numbers, x)]);
}

const javascript = (runner) => {
  const isJest = runner === 'jest';
  const head = isJest ? '' : "import { expect, test } from 'vitest';\n";
  return {
    numbers: limits(3),
    file: 'src/score.js',
    testFile: 'test/score.test.js',
    packages: isJest ? [join(toolCache, 'stryker-jest', 'node_modules')] : null,
    files: {
      'package.json': JSON.stringify({
        type: isJest ? 'commonjs' : 'module',
        scripts: { test: isJest ? 'jest' : 'vitest run' },
      }),
      'stryker.config.json': JSON.stringify({ testRunner: runner, reporters: ['json'] }),
    },
    source: (numbers) =>
      `${isJest ? 'exports.score = ' : 'export '}function score(x) {\n  let total = 1;\n${each(numbers, (n) => `  if (x > ${n}) total = total + ${n};\n`)}  return total;\n}\n`,
    tests: (cases) =>
      `${head}${isJest ? "const { score } = require('../src/score.js');" : "import { score } from '../src/score.js';"}\n${each(cases, ([x, is]) => `test('at ${x}', () => expect(score(${x})).toBe(${is}));\n`)}`,
    slowTest: ['test/slow.test.js', `${head}test('slow', () => new Promise((end) => setTimeout(end, 5000)), 9000);\n`],
    suite: [
      'node',
      isJest ? 'node_modules/jest/bin/jest.js' : 'node_modules/vitest/vitest.mjs',
      ...(isJest ? [] : ['run']),
    ],
    tool: ['node', 'node_modules/@stryker-mutator/core/bin/stryker.js', 'run'],
    report: ['reports/mutation/mutation.json', /"(?:Killed|Timeout)"/g, '"Survived"'],
  };
};

/** `report` is the tool's file, and the edit that turns its kills into survivors. */
export const scoreProjects = {
  pytest: {
    numbers: limits(4),
    file: 'shop/score.py',
    testFile: 'tests/test_score.py',
    files: {
      'pyproject.toml':
        '[tool.mutmut]\nsource_paths = ["shop"]\n\n[tool.pytest.ini_options]\npythonpath = ["."]\ntestpaths = ["tests"]\n',
      'shop/__init__.py': '',
    },
    source: (numbers) =>
      `def score(x):\n    total = 1\n${each(numbers, (n) => `    if x > ${n}:\n        total = total + ${n}\n`)}    return total\n`,
    tests: (cases) =>
      `from shop.score import score\n${each(cases, ([x, is]) => `\n\ndef test_at_${x}():\n    assert score(${x}) == ${is}\n`)}`,
    slowTest: ['tests/test_slow.py', 'import time\n\n\ndef test_slow():\n    time.sleep(5)\n'],
    suite: ['pytest'],
    tool: ['mutmut', 'run'],
    report: ['mutants/shop/score.py.meta', /(?<=__mutmut_\d+": )1\b(?!\.)/g, '0'],
  },
  vitest: javascript('vitest'),
  jest: javascript('jest'),
  go: {
    numbers: limits(7),
    file: 'score.go',
    testFile: 'score_test.go',
    files: { 'go.mod': 'module example.test/shop\n\ngo 1.21\n' },
    source: (numbers) =>
      `package shop\n\nfunc Score(x int) int {\n\ttotal := 1\n${each(numbers, (n) => `\tif x > ${n} {\n\t\ttotal = total + ${n}\n\t}\n`)}\treturn total\n}\n`,
    tests: (cases) =>
      `package shop\n\nimport "testing"\n${each(cases, ([x, is]) => `\nfunc TestAt${x}(t *testing.T) {\n\tif Score(${x}) != ${is} {\n\t\tt.Fail()\n\t}\n}\n`)}`,
    slowTest: [
      'slow/slow_test.go',
      'package slow\n\nimport "testing"\nimport "time"\n\nfunc TestSlow(*testing.T) { time.Sleep(5 * time.Second) }\n',
    ],
    suite: ['go', 'test', '-count=1', './...'],
    tool: ['gremlins', 'unleash', '--output=gremlins.json', '--timeout-coefficient=100'],
    report: ['gremlins.json', /"KILLED"/g, '"LIVED"'],
  },
  cargo: {
    numbers: limits(4),
    file: 'src/lib.rs',
    testFile: 'tests/score.rs',
    files: { 'Cargo.toml': '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n' },
    source: (numbers) =>
      `pub fn score(x: i32) -> i32 {\n    let mut total = 1;\n${each(numbers, (n) => `    if x > ${n} {\n        total = total + ${n};\n    }\n`)}    total\n}\n`,
    tests: (cases) => each(cases, ([x, is]) => `#[test]\nfn at_${x}() { assert_eq!(shop::score(${x}), ${is}); }\n`),
    suite: ['cargo', 'test'],
    tool: ['cargo-mutants', 'mutants'],
    report: ['mutants.out/outcomes.json', /"CaughtMutant"/g, '"MissedMutant"'],
  },
};
