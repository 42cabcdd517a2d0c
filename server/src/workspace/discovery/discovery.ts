import type { Dirent } from 'node:fs';
import { ancestorsOf, folderOf, isWithin, joinPath, relativeTo } from '../../base/paths';
import { eachInTurns, type Pause } from '../../base/pause';
import * as places from '../../formats/places';
import { languageOf } from '../../languages/registry';
import { isBuildTree, isBuiltBeside, manifestNames, reportFoldersIn } from '../../toolchains/layout';
import { entriesOf, linkStatOf, statOf, type Unlistable } from '../disk/listing';
import { realPathOf, type Root } from '../disk/root';
import { foreignFolderMarks, isNeverEntered } from './foreign-folders';
import { Gitignore } from './gitignore';

/** What one walk found. All paths are relative to the root. */
export interface Tree {
  /** The project's own files: no dependencies or fixtures, and of build output and ignored source only what git tracks. */
  readonly files: readonly string[];
  readonly candidates: readonly string[];
  /** Folders where tools write, or are likely to: packages, report folders and build trees. */
  readonly toolFolders: readonly string[];
  /** Every other folder of the project's own files. */
  readonly otherFolders: readonly string[];
  /** Folders of source or of reports that cannot be listed. */
  readonly unlistable: readonly Unlistable[];
}

/** Walks the opened folder, and looks in the conventional places of the folders above it. */
export async function discover(root: Root, tracked: readonly string[], pause: Pause): Promise<Tree> {
  const walk = new Walk(root, root.scope);
  await eachInTurns(walk.queue, pause, (visit) => walk.visit(visit));
  await eachInTurns(tracked, pause, (file) => walk.addTracked(file));
  return walk.result();
}

/** The files of the whole root, for the rare path that cannot be placed within the opened folder. */
export function listAllFiles(root: Root, tracked: readonly string[]): readonly string[] {
  const walk = new Walk(root, '');
  for (const visit of walk.queue) walk.visit(visit);
  for (const file of tracked) walk.addTracked(file);
  return walk.result().files;
}

interface Visit {
  readonly folder: string;
  /** `source` lists files as well as reports, `output` only reports, and `above` only those of conventional places. */
  readonly mode: 'source' | 'output' | 'above';
  readonly inReportFolder?: boolean;
  /** For source. What git ignores is not the project's source unless it is tracked, though reports are sought there. */
  readonly gitignore?: Gitignore;
}

class Walk {
  /** Grows while it is read, which makes the walk breadth-first. */
  readonly queue: Visit[];
  private readonly files = new Set<string>();
  private readonly candidates = new Set<string>();
  private readonly toolFolders = new Set<string>();
  private readonly otherFolders = new Set<string>();
  private readonly foreignFolders = new Set<string>();
  private readonly unlistable = new Map<string, string>();
  private readonly linksFollowed = new Set<string>();

  constructor(
    private readonly root: Root,
    private readonly start: string,
  ) {
    this.queue = [
      ...ancestorsOf(start)
        .slice(1)
        .map((folder): Visit => ({ folder, mode: 'above' })),
      { folder: start, mode: 'source', gitignore: Gitignore.above(root, start) },
    ];
  }

  result(): Tree {
    // What lies in a folder that cannot be listed needs no mention of its own.
    const isOutermost = (folder: string): boolean =>
      !ancestorsOf(folder).some((above) => above !== folder && this.unlistable.has(above));
    return {
      files: [...this.files],
      candidates: [...this.candidates].sort(),
      toolFolders: [...this.toolFolders],
      otherFolders: [...this.otherFolders],
      unlistable: [...this.unlistable]
        .filter(([folder]) => isOutermost(folder))
        .map(([folder, cause]) => ({ folder, cause })),
    };
  }

  visit(visit: Visit): void {
    const { folder, mode, inReportFolder = false } = visit;
    // An ignored folder of other things, such as a database's volume, often belongs to another user.
    const entries = mode === 'output' && !inReportFolder ? entriesOf(this.root.absolute(folder)) : this.entries(folder);
    const isStart = isWithin(folder, this.root.scope);
    if (!isStart && entries.some(({ name }) => foreignFolderMarks.has(name))) {
      this.foreignFolders.add(folder);
      return;
    }
    const sandbox = isStart
      ? undefined
      : places.sandboxes.find(({ mark }) => entries.some(({ name }) => name === mark));
    if (sandbox !== undefined) return this.takeSandbox(folder, this.filesEndingIn(folder, sandbox.ending));
    if (isStart || entries.some(({ name }) => manifestNames.includes(name))) this.toolFolders.add(folder);
    else if (mode === 'source' || inReportFolder) this.otherFolders.add(folder);
    const gitignore = entries.some(({ name }) => name === '.gitignore')
      ? visit.gitignore?.withFile(this.root.absolute(joinPath(folder, '.gitignore')))
      : visit.gitignore;
    for (const entry of entries) {
      const { name } = entry;
      const path = folder === '' ? name : `${folder}/${name}`;
      if (this.isFolder(entry, path)) {
        this.enter(name, path, { ...visit, gitignore }, entries);
      } else {
        if (gitignore !== undefined && entry.isFile() && (languageOf(name) === null || !gitignore.ignores(name)))
          this.files.add(path);
        if (inReportFolder ? places.hasReportExtension(name) : places.hasReportName(name)) this.candidates.add(path);
      }
    }
  }

  /** After the walk. A tracked file is the project's own wherever it lies, but for dependencies and fixtures. */
  addTracked(file: string): void {
    if (this.files.has(file) || !isWithin(this.start, file)) return;
    const folder = folderOf(file);
    if (relativeTo(this.start, folder).split('/').some(isNeverEntered)) return;
    if (ancestorsOf(folder).some((above) => this.foreignFolders.has(above))) return;
    const stats = linkStatOf(this.root.absolute(file), (cause) => this.unlistable.set(folder, cause));
    // A folder may have been replaced by a link since its files were added, and no link may lead out of the root.
    if (stats?.isFile() !== true || this.root.relative(realPathOf(this.root.absolute(file)) ?? '') !== file) return;
    this.files.add(file);
    if (!this.toolFolders.has(folder)) this.otherFolders.add(folder);
  }

  private enter(name: string, folder: string, parent: Visit, beside: readonly Dirent[]): void {
    if (isNeverEntered(name) || (parent.mode === 'above' && isWithin(folder, this.root.scope))) return;
    if (this.takeOutputFolder(name, folder) || this.takeNamedSandbox(name, folder, beside)) return;
    const gitignore = parent.gitignore?.ignores(`${name}/`) === false ? parent.gitignore.inside(name) : undefined;
    if (isBuildTree(name)) {
      // Downloaded reports keep their folders' names, and have no manifest beside them.
      this.probe(folder, reportFoldersIn(name));
      const isOutput = gitignore === undefined || beside.some((other) => isBuiltBeside(name, other.name));
      if (isOutput && !this.holdsSource(folder)) return;
    }
    const isReportFolder = places.reportFolders.has(name);
    if (isReportFolder) this.toolFolders.add(folder);
    else if (parent.mode === 'above') return;
    this.queue.push({
      folder,
      mode: gitignore === undefined ? 'output' : 'source',
      inReportFolder: isReportFolder || parent.inReportFolder,
      gitignore,
    });
  }

  /** No build writes such files at the top of its tree, so this is a source package, as `build` often is in Go. */
  private holdsSource(folder: string): boolean {
    return this.entries(folder).some(({ name }) => languageOf(name)?.neverBuilt?.test(name));
  }

  private probe(tree: string, probes: readonly string[]): void {
    this.toolFolders.add(tree);
    for (const { name } of this.entries(tree)) {
      const path = `${tree}/${name}`;
      if (this.takeOutputFolder(name, path)) continue;
      if (places.hasReportName(name)) this.candidates.add(path);
      else if (probes.some((probe) => probe.startsWith(`${name}/`))) this.toolFolders.add(path);
    }
    for (const folder of probes.map((probe) => `${tree}/${probe}`)) {
      const path = this.root.absolute(folder);
      linkStatOf(path, (cause) => this.unlistable.set(folderOf(folder), cause));
      if (statOf(path)?.isDirectory() !== true) continue;
      this.toolFolders.add(folder);
      this.queue.push({ folder, mode: 'output', inReportFolder: true });
    }
  }

  private takeOutputFolder(name: string, folder: string): boolean {
    const output = places.outputFolders.find((one) => one.name === name);
    if (output === undefined) return false;
    this.toolFolders.add(folder);
    const entries = this.entries(folder);
    const file = output.files.find((wanted) => entries.some((entry) => entry.name === wanted));
    if (file !== undefined) this.candidates.add(`${folder}/${file}`);
    return true;
  }

  /**
   * Collects the reports of a mutation tool's sandbox. False if the folder only shares the name. A sandbox without
   * reports yet is recognized as a copy of its parent.
   */
  private takeNamedSandbox(name: string, folder: string, beside: readonly Dirent[]): boolean {
    const sandbox = places.sandboxes.find((one) => one.name === name);
    if (sandbox === undefined) return false;
    const results = this.filesEndingIn(folder, sandbox.ending);
    const inParent = (wanted: string): boolean => beside.some((entry) => entry.name === wanted);
    const own = this.entries(folder).filter((entry) => !/^[._]/.test(entry.name) && entry.name !== sandbox.mark);
    const isCopy = sandbox.besides.some(inParent) && own.length > 0 && own.every((entry) => inParent(entry.name));
    if (results.length > 0 || isCopy) this.takeSandbox(folder, results);
    return results.length > 0 || isCopy;
  }

  private takeSandbox(folder: string, results: readonly string[]): void {
    for (const result of results) this.candidates.add(result);
    this.toolFolders.add(folder);
    this.foreignFolders.add(folder);
  }

  private filesEndingIn(start: string, ending: string): string[] {
    const folders = [start];
    const found: string[] = [];
    for (const folder of folders) {
      for (const entry of this.entries(folder)) {
        if (entry.name.endsWith(ending)) found.push(`${folder}/${entry.name}`);
        else if (entry.isDirectory() && !isNeverEntered(entry.name)) folders.push(`${folder}/${entry.name}`);
      }
    }
    return found;
  }

  /** A linked folder is followed only where reports are expected, and only once, since links can form a loop. */
  private isFolder(entry: Dirent, path: string): boolean {
    if (!entry.isSymbolicLink()) return entry.isDirectory();
    const { name } = entry;
    const expected =
      places.reportFolders.has(name) || isBuildTree(name) || places.outputFolders.some((one) => one.name === name);
    const target = expected ? realPathOf(this.root.absolute(path)) : null;
    if (target === null || this.linksFollowed.has(target) || statOf(target)?.isDirectory() !== true) return false;
    this.linksFollowed.add(target);
    return true;
  }

  private entries(folder: string): Dirent[] {
    return entriesOf(this.root.absolute(folder), (cause) => this.unlistable.set(folder, cause));
  }
}
