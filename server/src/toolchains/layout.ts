// Questions about a project's folders, answered from what all the toolchains declare.
import { remembered } from '../base/collections';
import { ancestorsOf, folderOf, joinPath } from '../base/paths';
import { isMeasurable } from '../languages/code';
import { languageOf } from '../languages/registry';
import type { ProjectFiles } from '../model/project-files';
import { recordsFolder } from '../model/stamp';
import { toolchains } from './registry';

export const manifestNames: readonly string[] = toolchains.flatMap(({ manifests }) => manifests);
const packageManifests = toolchains.flatMap((toolchain) => toolchain.packageManifests ?? toolchain.manifests);

/**
 * Gives the folder of a file's package: the nearest with a manifest, or its own where each folder is a package, as in
 * Go.
 */
export function packageFinder(files: ProjectFiles): (file: string) => string {
  const known = new Map<string, string>();
  const hasManifest = (folder: string): boolean => packageManifests.some((name) => files.has(joinPath(folder, name)));
  return (file) => {
    const folder = folderOf(file);
    if (languageOf(file)?.folderIsPackage) return folder;
    return remembered(known, folder, () => ancestorsOf(folder).find(hasManifest) ?? '');
  };
}

export function isBuildTree(name: string): boolean {
  return toolchains.some(({ buildTree }) => buildTree?.name === name);
}

/** Build trees are huge, so only their top level and these folders in them are looked at. */
export function reportFoldersIn(tree: string): string[] {
  return toolchains.flatMap(({ buildTree }) => (buildTree?.name === tree ? (buildTree.reports ?? []) : []));
}

/** Whether a folder of this name is build output when it lies beside `file`. Elsewhere it is a name like any other. */
export function isBuiltBeside(tree: string, file: string): boolean {
  return toolchains.some(
    ({ buildTree, manifests }) => buildTree?.name === tree && (buildTree.beside ?? manifests).includes(file),
  );
}

const systemFolder = /^\/usr\/(?:local\/)?(?:lib|lib64|include|share)\//;
const generatedName = /(?:^|\/)(?:generated(?:-[\w-]+)?|__generated__|dist|out)\/|[._](?:pb|pb2|gen|generated)\.\w+$/;

export function isDependency(path: string): boolean {
  return systemFolder.test(path) || toolchains.some(({ dependencies }) => dependencies?.test(path));
}

export function looksGenerated(path: string): boolean {
  return generatedName.test(path) || folderOf(path).split('/').some(isBuildTree);
}

/**
 * A path in a folder of examples. Below a root of sources such a name is a module's, as in Java's `com/example`, and so
 * is a singular name anywhere but at the top.
 */
export const exampleFolder =
  /^(?:(?!(?:src|lib|internal|pkg|java)\/)[^/]+\/)*_?(?:examples|samples|demos|playgrounds|benchmarks)(?:\/|$)|^_?(?:example|sample|demo|templates|playground|benchmark)(?:\/|$)/;
/**
 * Looser than `exampleFolder`: a folder with its own manifest cannot be a source module, so any such name counts at any
 * depth.
 */
export const examplePackage = /(?:^|\/)(?:examples?|samples?|demos?|templates?|playgrounds?|benchmarks?)(?:\/|$)/;
const tooling = /^(?:docs?|scripts?|tools|bench(?:es)?|build|\.[^/]+)\/|^(?:noxfile|manage|runtests)\.py$/;

/**
 * Whether a file is expected to have tests. Tooling, such as scripts, is only if `hasTests`. `file` is relative to its
 * package.
 */
export function isProduct(file: string, text: string, hasTests = (): boolean => false): boolean {
  const withoutModules = file.replace(
    /(?<=(?:^|\/)(?:src|lib|internal|pkg|java)\/.*)\b(?:build|target|out|dist)\//g,
    '',
  );
  const isGenerated =
    looksGenerated(withoutModules) || /DO NOT EDIT|@generated|\bauto-?generated\b/i.test(text.slice(0, 1000));
  return isMeasurable(file) && !isGenerated && !exampleFolder.test(file) && (!tooling.test(file) || hasTests());
}
/** Folders that can be made again or done without: the toolchains' caches, and the records of our runs. */
export const cacheFolders: readonly string[] = [recordsFolder, ...toolchains.flatMap(({ caches = [] }) => caches)];

/** What no copy of a project holds. */
export const neverCopied: ReadonlySet<string> = new Set(['.git', '.hg', '.jj', ...cacheFolders]);

/** Names that mark the folder which holds them as an environment of installed packages. */
export const environmentMarks: ReadonlySet<string> = new Set(
  toolchains.flatMap((toolchain) => toolchain.environmentMarks ?? []),
);
