import type { Dirent } from 'node:fs';
import { eachInTurns, type Pause } from '../analysis/pause';
import { ancestorsOf, isWithin, relativeTo } from '../model/paths';
import { manifestNames } from '../model/project-layout';
import { glob, type Matcher } from '../model/wildcard';
import { entriesOf, statOf, type Unlistable } from './listing';
import * as places from './report-places';
import { type Root, realPathOf } from './root';
import { readText } from './text-files';

/** What one walk found. All paths are relative to the root. */
export interface Tree {
  /** The project's own files: no dependencies, build output, fixtures or git-ignored folders. */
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
export async function discover(root: Root, pause: Pause): Promise<Tree> {
  const walk = new Walk(root);
  for (const above of ancestorsOf(root.scope).slice(1)) walk.queue.push({ folder: above, mode: 'above', ignores: [] });
  walk.queue.push({ folder: root.scope, mode: 'source', ignores: [] });
  await eachInTurns(walk.queue, pause, (visit) => walk.visit(visit));
  return walk.result();
}

/** The files of the whole root, for the rare path that cannot be placed within the opened folder. */
export function listAllFiles(root: Root): readonly string[] {
  const walk = new Walk(root);
  walk.queue.push({ folder: '', mode: 'source', ignores: [] });
  for (const visit of walk.queue) walk.visit(visit);
  return walk.result().files;
}

interface Visit {
  readonly folder: string;
  /** `source` lists files as well as reports, `output` only reports, and `above` only those of conventional places. */
  readonly mode: 'source' | 'output' | 'above';
  readonly inReportFolder?: boolean;
  /** From the `.gitignore` files on the way down; the last rule that matches decides. */
  readonly ignores: readonly { readonly matches: Matcher; readonly ignored: boolean }[];
}

class Walk {
  /** Grows while it is read, which makes the walk breadth-first. */
  readonly queue: Visit[] = [];
  private readonly files: string[] = [];
  private readonly candidates = new Set<string>();
  private readonly toolFolders = new Set<string>();
  private readonly otherFolders: string[] = [];
  private readonly unlistable: Unlistable[] = [];
  private readonly linksFollowed = new Set<string>();

  constructor(private readonly root: Root) {}

  result(): Tree {
    const { files, otherFolders, unlistable } = this;
    return {
      files,
      otherFolders,
      unlistable,
      candidates: [...this.candidates].sort(),
      toolFolders: [...this.toolFolders],
    };
  }

  visit(visit: Visit): void {
    const { folder, mode, inReportFolder = false } = visit;
    const entries = entriesOf(this.root.absolute(folder), (cause) => {
      if (mode === 'source' || inReportFolder) this.unlistable.push({ folder, cause });
    });
    const isStart = isWithin(folder, this.root.scope);
    if (!isStart && entries.some(({ name }) => places.foreignFolderMarks.has(name))) return;
    const isPackage = isStart || entries.some(({ name }) => manifestNames.includes(name));
    if (isPackage) this.toolFolders.add(folder);
    else if (mode === 'source' || inReportFolder) this.otherFolders.push(folder);
    const hasGitignore = mode === 'source' && entries.some(({ name }) => name === '.gitignore');
    const here = hasGitignore ? { ...visit, ignores: [...visit.ignores, ...this.gitignoreRules(folder)] } : visit;
    for (const entry of entries) {
      const path = folder === '' ? entry.name : `${folder}/${entry.name}`;
      if (this.isFolder(entry, path)) {
        this.enter(entry.name, path, here, isPackage);
      } else {
        if (mode === 'source' && entry.isFile()) this.files.push(path);
        if (inReportFolder ? places.hasReportExtension(entry.name) : places.hasReportName(entry.name))
          this.candidates.add(path);
      }
    }
  }

  private enter(name: string, folder: string, parent: Visit, inPackage: boolean): void {
    if (places.isNeverEntered(name) || (parent.mode === 'above' && isWithin(folder, this.root.scope))) return;
    if (name === places.cargoMutantsFolder) return this.takeCargoMutants(folder);
    if (name === places.mutmutFolder && this.takeMutmut(folder)) return;
    const probes = places.buildTrees.get(name);
    if (probes !== undefined && this.isBuildTree(folder, inPackage)) return this.probe(folder, probes);
    const isReportFolder = places.reportFolders.has(name);
    if (isReportFolder) this.toolFolders.add(folder);
    else if (parent.mode === 'above') return;
    const ignored = parent.ignores.findLast(({ matches }) => matches(folder))?.ignored === true;
    const mode = parent.mode === 'source' && !ignored ? 'source' : 'output';
    this.queue.push({
      folder,
      mode,
      inReportFolder: isReportFolder || parent.inReportFolder,
      ignores: mode === 'source' ? parent.ignores : [],
    });
  }

  /** `build` and `target` are also names of source packages, which hold source files and lie in no package's top. */
  private isBuildTree(folder: string, inPackage: boolean): boolean {
    const holdsSource = this.entries(folder).some(({ name }) => /\.(?:go|java|py|rs)$|(?<!\.d)\.tsx?$/.test(name));
    return !holdsSource && (inPackage || !/(?:^|\/)src\//.test(folder));
  }

  private probe(tree: string, probes: readonly string[]): void {
    this.toolFolders.add(tree);
    for (const { name } of this.entries(tree)) {
      const path = `${tree}/${name}`;
      if (name === places.cargoMutantsFolder) this.takeCargoMutants(path);
      else if (places.hasReportName(name)) this.candidates.add(path);
      else if (probes.some((probe) => probe.startsWith(`${name}/`))) this.toolFolders.add(path);
    }
    for (const folder of probes.map((probe) => `${tree}/${probe}`)) {
      if (statOf(this.root.absolute(folder))?.isDirectory() !== true) continue;
      this.toolFolders.add(folder);
      this.queue.push({ folder, mode: 'output', inReportFolder: true, ignores: [] });
    }
  }

  private takeCargoMutants(folder: string): void {
    this.toolFolders.add(folder);
    const entries = this.entries(folder);
    const name = places.cargoMutantsFiles.find((wanted) => entries.some((entry) => entry.name === wanted));
    if (name !== undefined) this.candidates.add(`${folder}/${name}`);
  }

  /** False for a folder that merely has the name. */
  private takeMutmut(sandbox: string): boolean {
    const folders = [sandbox];
    const results: string[] = [];
    for (const folder of folders) {
      for (const entry of this.entries(folder)) {
        if (entry.name.endsWith(places.mutmutResultEnding)) results.push(`${folder}/${entry.name}`);
        else if (entry.isDirectory() && !places.isNeverEntered(entry.name)) folders.push(`${folder}/${entry.name}`);
      }
    }
    for (const result of results) this.candidates.add(result);
    if (results.length > 0) this.toolFolders.add(sandbox);
    return results.length > 0;
  }

  /** A linked folder is followed only where reports are expected, and only once, since links can form a loop. */
  private isFolder(entry: Dirent, path: string): boolean {
    if (!entry.isSymbolicLink()) return entry.isDirectory();
    const { name } = entry;
    const expected =
      places.reportFolders.has(name) || places.buildTrees.has(name) || name === places.cargoMutantsFolder;
    const target = expected ? realPathOf(this.root.absolute(path)) : null;
    if (target === null || this.linksFollowed.has(target) || statOf(target)?.isDirectory() !== true) return false;
    this.linksFollowed.add(target);
    return true;
  }

  /** Only folders are matched. What git ignores is not the project's source, though reports are still sought there. */
  private gitignoreRules(folder: string): Visit['ignores'] {
    const lines =
      readText(this.root.absolute(folder === '' ? '.gitignore' : `${folder}/.gitignore`))?.text.split(/\r?\n/) ?? [];
    return lines
      .map((line) => line.trim())
      .filter((line) => line !== '' && !line.startsWith('#'))
      .map((line) => {
        const pattern = line.replace(/^!/, '').replace(/\/$/, '');
        const matches = glob(pattern.includes('/') ? pattern : `**/${pattern}`);
        return { ignored: !line.startsWith('!'), matches: (path) => matches(relativeTo(folder, path)) };
      });
  }

  private entries(folder: string): Dirent[] {
    return entriesOf(this.root.absolute(folder));
  }
}
