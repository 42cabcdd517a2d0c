// The conventional names and places of reports. Names only choose candidates; content decides the format.

import { folderOf, isAbsolutePath } from '../../base/paths';

const reportName =
  /^(?:lcov\.info|.*\.lcov|cover.*\.out|c\.out|coverage.*\.(?:xml|json)|cobertura.*\.xml|clover\.xml|jacoco.*\.xml|junit.*\.xml|.*-results\.json|test-report\.json|go-test.*\.json|cargo-test.*\.log|skips.*\.jsonl|gremlins.*\.json)$/;
const reportExtension = /\.(?:info|lcov|out|xml|json|jsonl|log)$|^mutation.*\.html$/;

export function hasReportName(name: string): boolean {
  return reportName.test(name);
}

export function hasReportExtension(name: string): boolean {
  return reportExtension.test(name) && !name.startsWith('.');
}

/** Any file with a report's extension, at any depth under these, is a candidate. */
export const reportFolders: ReadonlySet<string> = new Set([
  'coverage',
  'reports',
  'test-results',
  'TestResults',
  'StrykerOutput',
]);

/** Build trees are huge, so only their top level and these folders in them are looked at. */
export const buildTrees: ReadonlyMap<string, readonly string[]> = new Map([
  [
    'target',
    [
      'site/jacoco',
      'site/jacoco-aggregate',
      'pit-reports',
      'surefire-reports',
      'failsafe-reports',
      'nextest',
      'llvm-cov',
    ],
  ],
  ['build', ['reports', 'test-results']],
]);

/** The manifests of the tools that write a build tree of this name beside them. Elsewhere it is a name like any other. */
export const buildTreeManifests: ReadonlyMap<string, readonly string[]> = new Map([
  ['target', ['Cargo.toml', 'pom.xml', 'build.sbt']],
  [
    'build',
    [
      'build.gradle',
      'build.gradle.kts',
      'settings.gradle',
      'settings.gradle.kts',
      'package.json',
      'pyproject.toml',
      'setup.py',
      'setup.cfg',
      'CMakeLists.txt',
    ],
  ],
]);

export function isNeverEntered(name: string): boolean {
  return neverEntered.has(name) || /^\.?stryker-tmp/.test(name);
}

const neverEntered: ReadonlySet<string> = new Set([
  'node_modules',
  '.git',
  '.hg',
  'vendor',
  'testdata',
  'fixtures',
  '__fixtures__',
  '.venv',
  'site-packages',
  '.tox',
  '.nox',
  '__pycache__',
  '.mypy_cache',
  '.gradle',
  'mutants.out.old',
]);

/** A folder that holds one of these is a nested checkout or a virtual environment. */
export const foreignFolderMarks: ReadonlySet<string> = new Set(['.git', 'pyvenv.cfg', 'conda-meta']);

/** cargo-mutants' output folder, and the file that stands for it: the first that exists. */
export const cargoMutantsFolder = 'mutants.out';
export const cargoMutantsFiles: readonly string[] = ['outcomes.json', 'mutants.json'];

/** mutmut's sandbox, which is a copy of the project with a result file beside each mutated source. */
export const mutmutFolder = 'mutants';
export const mutmutResultEnding = '.py.meta';

/** A report in mutmut's sandbox names the project's files, and the copies beside it must not be taken for them. */
export function startingFolderOf(report: string): string {
  if (isAbsolutePath(report)) return '';
  const sandbox = report.endsWith(mutmutResultEnding) ? `/${report}`.indexOf(`/${mutmutFolder}/`) : -1;
  return sandbox < 0 ? folderOf(report) : report.slice(0, Math.max(sandbox - 1, 0));
}
