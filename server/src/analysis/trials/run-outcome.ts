// Tells a test that failed from one that never started.
import { baseName } from '../../base/paths';
import type { ReportedTest } from '../../model/facts';
import type { TestRun } from '../../model/trial';
import { standsForFile } from '../gate/failed-tests';

/** The same for a test in each run. Cargo's headings end in a hash of the build. */
export function testKey({ group, path, suites, name }: ReportedTest): string {
  return [group?.replace(/ \(.*\)$/, ''), path, ...suites, name].join('\0');
}

/** The tests that ran and failed. */
export function failedTests({ tests }: TestRun): ReportedTest[] {
  return tests?.filter((test) => test.outcome === 'failed' && !standsForFile(test)) ?? [];
}

export function passedTests({ tests }: TestRun): ReportedTest[] {
  return tests?.filter(({ outcome }) => outcome === 'passed') ?? [];
}

const compilerErrors =
  /\[(?:build|setup) failed\]$|^error: could not compile|\berror TS\d+:|COMPILATION ERROR|Compilation failed|^\S+:\d+: (?:fatal )?error:/;
const loaderErrors =
  /ERROR collecting|errors? during collection|Test suite failed to run|^\W*Failed Suites \d|^(?:\w*Error.*)?(?:Cannot find (?:module|package)|does not provide an export named)|^(?:ModuleNotFound|Import)Error\b/;
const syntaxErrors =
  /^(?:E\s+)?(?:Syntax|Indentation|Tab)Error\b|\bsyntax error\b|Transform failed|Parse failure|PARSE_ERROR|^(?:PHP )?Parse error/;

/** Whether the tests could not be built, or one of these files could not be parsed. */
export function didNotBuild(run: TestRun, files: readonly string[]): boolean {
  const { ending, failures, lines } = run;
  if (ending === 'unbuilt' || failures.some((failure) => failure.startsWith('The build failed'))) return true;
  if (failedTests(run).length === 0 && lines.some((line) => compilerErrors.test(line))) return true;
  if (lines.some((line) => /^SyntaxError: Identifier '.*' has already been declared/.test(line))) return true;
  // An interpreter names the file just above its complaint. A stack trace does too, for an error in mere data.
  const names = files.map(baseName);
  const namesFile = (line: string): boolean =>
    !/^\s*(?:at |❯ )|, in \S+$/.test(line) && names.some((name) => line.includes(name));
  return lines.some((line, at) => syntaxErrors.test(line) && lines.slice(Math.max(at - 4, 0), at + 1).some(namesFile));
}

/** Whether a run that failed did so before any test could. Without a report, only what it printed can tell. */
export function didNotStart(run: TestRun): boolean {
  return run.tests === null ? run.lines.some((line) => loaderErrors.test(line)) : failedTests(run).length === 0;
}

export function labelOf({ name, group, path, suites, language }: ReportedTest): string {
  if (language === 'python' || language === 'java') return group === null ? name : `${group}.${name}`;
  const file = path ?? group;
  if (language === 'typescript') return file === null ? name : `${baseName(file)} > ${name}`;
  return language === null ? [...suites, name].join(' > ') : name;
}
