// The conventional names and places of reports. Names only choose candidates; content decides the format.

import { folderOf, isAbsolutePath } from '../../base/paths';
import { formats } from '../../formats/registry';
import { toolchains } from '../../toolchains/registry';
import type { Toolchain } from '../../toolchains/toolchain';
import { tools } from '../../tools/registry';

const reportExtension = /\.(?:info|lcov|out|xml|json|jsonl|log)$|^mutation.*\.html$/;

export function hasReportName(name: string): boolean {
  return formats.some((format) => format.foundAs?.test(name));
}

export function hasReportExtension(name: string): boolean {
  return (reportExtension.test(name) || hasReportName(name)) && !name.startsWith('.');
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
export const buildTrees = byBuildTree(({ buildTree }) => buildTree?.reports ?? []);

/** The manifests of the tools that write a build tree of this name beside them. Elsewhere it is a name like any other. */
export const buildTreeManifests = byBuildTree(({ buildTree, manifests }) => buildTree?.beside ?? manifests);

function byBuildTree(listOf: (toolchain: Toolchain) => readonly string[]): ReadonlyMap<string, readonly string[]> {
  const lists = new Map<string, readonly string[]>();
  for (const toolchain of toolchains) {
    const name = toolchain.buildTree?.name;
    if (name !== undefined) lists.set(name, [...(lists.get(name) ?? []), ...listOf(toolchain)]);
  }
  return lists;
}

export function isNeverEntered(name: string): boolean {
  return neverEntered.has(name) || tools.some((tool) => tool.scratchFolders?.test(name));
}

const neverEntered: ReadonlySet<string> = new Set([
  '.git',
  '.hg',
  'fixtures',
  ...toolchains.flatMap((toolchain) => toolchain.foreignFolders ?? []),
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
