// One small project for each mutation tool. Function `n` is `x > n`, and its mutant `x >= n` survives until a test tries `n`.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { repository } from './dependencies.mjs';

const each = (numbers, line) => numbers.map(line).join('');

/**
 * `files` are the project without its tests. `tests` gives the text of `testFile` for cases of a function's number, an
 * argument and the answer; each case is a test called `case` and its index. `mutate` writes the full report.
 */
export const limitProjects = {
  stryker: {
    source: 'src/limits.js',
    testFile: 'test/limits.test.js',
    mutate: ['node', 'node_modules/@stryker-mutator/core/bin/stryker.js', 'run'],
    files: (numbers) => ({
      'package.json': '{ "type": "module" }',
      'stryker.config.json': '{ "testRunner": "vitest", "reporters": ["json"], "concurrency": 1 }',
      'src/limits.js': each(numbers, (n) => `export function over${n}(x) {\n  return x > ${n};\n}\n`),
    }),
    tests: (cases) =>
      `import { expect, test } from 'vitest';\nimport * as limits from '../src/limits.js';\n${each(
        cases,
        ([n, x, is], at) => `test('case${at}', () => expect(limits.over${n}(${x})).toBe(${is}));\n`,
      )}`,
  },
  'cargo-mutants': {
    source: 'src/lib.rs',
    testFile: 'tests/limits.rs',
    mutate: ['cargo-mutants', 'mutants', '--re', '>='],
    files: (numbers) => ({
      'Cargo.toml': '[package]\nname = "limits"\nversion = "0.1.0"\nedition = "2021"\n',
      'src/lib.rs': each(numbers, (n) => `pub fn over${n}(x: i32) -> bool {\n    x > ${n}\n}\n`),
    }),
    tests: (cases) =>
      each(cases, ([n, x, is], at) => `#[test]\nfn case${at}() { assert_eq!(limits::over${n}(${x}), ${is}); }\n`),
  },
  mutmut: {
    source: 'src/shop/limits.py',
    testFile: 'tests/test_limits.py',
    mutate: ['mutmut', 'run', '--max-children', '1'],
    files: (numbers) => ({
      'pyproject.toml':
        '[tool.mutmut]\npaths_to_mutate = ["src/"]\n\n[tool.pytest.ini_options]\npythonpath = ["src"]\n',
      'src/shop/__init__.py': '',
      'src/shop/limits.py': each(numbers, (n) => `def over${n}(x):\n    return x > ${n}\n\n\n`),
    }),
    tests: (cases) =>
      `from shop import limits\n${each(
        cases,
        ([n, x, is], at) => `\n\ndef test_case${at}():\n    assert limits.over${n}(${x}) is ${is ? 'True' : 'False'}\n`,
      )}`,
  },
  gremlins: {
    source: 'limits/limits.go',
    testFile: 'limits/limits_test.go',
    mutate: [
      'gremlins',
      'unleash',
      './limits',
      '--output=gremlins.json',
      '--timeout-coefficient=100',
      '--conditionals-negation=false',
    ],
    files: (numbers) => ({
      'go.mod': 'module example.com/shop\n\ngo 1.21\n',
      'limits/limits.go': `package limits\n${each(numbers, (n) => `\nfunc Over${n}(x int) bool {\n\treturn x > ${n}\n}\n`)}`,
    }),
    tests: (cases) =>
      `package limits\n\nimport "testing"\n${each(
        cases,
        ([n, x, is], at) =>
          `\nfunc Test_case${at}(t *testing.T) {\n\tif Over${n}(${x}) != ${is} {\n\t\tt.Fail()\n\t}\n}\n`,
      )}`,
  },
  pit: {
    source: 'src/main/java/shop/Limits.java',
    testFile: 'src/test/java/shop/LimitsTest.java',
    mutate: [
      'mvn',
      '-B',
      'test-compile',
      'org.pitest:pitest-maven:mutationCoverage',
      '-DtargetClasses=shop.*',
      '-DoutputFormats=XML',
    ],
    files: (numbers) => ({
      'pom.xml': readFileSync(join(repository, 'test/tools/projects/java-tolls/pom.xml'), 'utf8'),
      'src/main/java/shop/Limits.java': `package shop;\n\nclass Limits {\n${each(
        numbers,
        (n) => `    static boolean over${n}(int x) {\n        return x > ${n};\n    }\n`,
      )}}\n`,
    }),
    tests: (cases) =>
      `package shop;\n\nimport org.junit.jupiter.api.*;\n\nclass LimitsTest {\n${each(
        cases,
        ([n, x, is], at) => `    @Test void case${at}() { Assertions.assertEquals(${is}, Limits.over${n}(${x})); }\n`,
      )}}\n`,
  },
};

/** Cases that kill every mutant of these functions but the one at the limit. */
export function besideLimits(numbers) {
  return numbers.flatMap((n) => [
    [n, n - 1, false],
    [n, n + 1, true],
  ]);
}

export function atLimits(numbers) {
  return numbers.map((n) => [n, n, false]);
}
