import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { judged } from './cli';

/** Projects whose tools write a dialect of another tool's format. Each gives what its tools printed. */
const printed = {
  'cpp-fare': (numbers) => {
    const coverage = numbers('gcovr', /^lines: .*\((\d+) out of (\d+)\)/m);
    return { coverage, reports: ['coverage.xml', 'clover.xml', 'jacoco.xml', 'lcov.info'] };
  },
  'php-till': (numbers) => {
    const [all, skipped, incomplete] = numbers('phpunit', /^Tests: (\d+), .*Skipped: (\d+), Incomplete: (\d+)/m);
    return {
      coverage: numbers('phpunit', /^ +Lines: .*\((\d+)\/(\d+)\)/m),
      reports: ['clover.xml', 'cobertura.xml'],
      tests: { passed: all - skipped - incomplete, failed: 0, skipped: skipped + incomplete },
    };
  },
  'kotlin-ferry': (numbers) => ({
    percent: numbers('kover', /line coverage: ([\d.]+)%/)[0],
    reports: ['build/reports/kover/report.xml', 'build/reports/jacoco/test/jacocoTestReport.xml'],
    // Gradle prints no counts. Two classes inherit one test that runs and one that is disabled.
    tests: { passed: 2, failed: 0, skipped: 2 },
  }),
  'java-lock': (numbers) => {
    const [passed] = numbers('clover', /Tests run: (\d+), Failures: 0, Errors: 0, Skipped: 0, Flakes: 1$/m);
    return {
      coverage: numbers('clover', /Statements: (\d+)\/(\d+)/),
      reports: ['target/site/clover/clover.xml'],
      tests: { passed, failed: 0, skipped: 0 },
    };
  },
  'dotnet-till': (numbers) => {
    const [failed, passed, skipped] = numbers('vstest', /Failed: +(\d+), Passed: +(\d+), Skipped: +(\d+)/);
    return { reports: [], tests: { passed, failed, skipped } };
  },
};

export const otherProducers = Object.keys(printed);

/** Each coverage report alone gives the tool's own figure, and the test counts are the runner's. */
export async function expectAgreement(project: string, folder: string, recorded = folder) {
  const numbers = (name: string, pattern: RegExp) =>
    pattern
      .exec(readFileSync(join(recorded, `reference/${name}.txt`), 'utf8'))!
      .slice(1)
      .map(Number);
  const { coverage, percent, reports, tests = null } = printed[project](numbers);
  const whole = await judged(folder);
  expect(whole.artifacts.filter(({ status, unmatched }) => status !== 'ok' || unmatched.length > 0)).toEqual([]);
  expect([whole.tests, whole.warnings]).toEqual([tests, []]);
  for (const report of reports) {
    const files = (await judged(folder, '--artifact', report)).coverage;
    const [covered, total] = ['covered', 'total'].map((key) => files.reduce((sum, file) => sum + file[key], 0));
    expect(coverage ? [covered, total] : (100 * covered) / total, report).toEqual(coverage ?? percent);
  }
}
