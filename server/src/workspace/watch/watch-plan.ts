import { basename, dirname, sep } from 'node:path';
import { ancestorsOf, folderOf } from '../../base/paths';
import { hasReportExtension, isSandboxReport } from '../../formats/places';
import { isBuildTree } from '../../toolchains/layout';
import { isNeverEntered } from '../discovery/foreign-folders';
import { statOf } from '../disk/listing';
import { realPathOf } from '../disk/root';
import type { Project } from '../project';
import type { RefPlaces } from './ref-places';
import { watchPointsFor } from './watcher';

/** The tree is not watched: only where reports are, where tools usually write, and a few folders near the top. */
const most = { toolFolders: 400, otherFolders: 40 };

/** Which folders to watch for a project as last read, and what a change in one calls for. */
export class WatchPlan {
  readonly folders: readonly string[];
  /** Paths outside the root that reports were read from. They are remembered while a run has them deleted. */
  private readonly outside: ReadonlySet<string>;
  private readonly reportFiles: ReadonlySet<string>;
  private readonly walked: ReadonlySet<string>;

  constructor(
    private readonly project: Project,
    previous?: WatchPlan,
    /** Given while only changed lines show. */
    private readonly refs?: RefPlaces,
  ) {
    const { root, tree, store, history, namedFolders } = project;
    const reports = store.reports.map(({ path }) => root.absolute(path));
    const linked = [...reports, ...tree.toolFolders.map((folder) => root.absolute(folder))].flatMap((path) => {
      const real = realPathOf(path);
      return real === null || root.nameOf(real) === root.nameOf(path)
        ? []
        : [reports.includes(path) ? dirname(real) : real];
    });
    this.reportFiles = new Set([
      ...store.files,
      ...reports.flatMap((path) => realPathOf(path) ?? []),
      history.killsPath,
      history.replays.path,
      project.stamps.cachePath,
    ]);
    this.walked = new Set([...tree.toolFolders, ...tree.otherFolders]);
    const elsewhere = [...linked, ...namedFolders.slice(0, most.toolFolders), ...(previous?.outside ?? [])];
    this.outside = new Set(elsewhere.filter((folder) => root.relative(folder) === null));
    const inside = [
      ...[...reports.map((path) => dirname(path)), ...elsewhere].flatMap((folder) => root.relative(folder) ?? []),
      ...tree.toolFolders.slice(0, most.toolFolders),
      ...tree.otherFolders.slice(0, most.otherFolders),
    ];
    this.folders = [
      ...new Set([
        ...inside.flatMap(ancestorsOf).map((folder) => root.absolute(folder)),
        ...[...this.outside].flatMap(watchPointsFor),
        ...watchPointsFor(dirname(history.killsPath)).slice(0, 1),
        ...(refs?.folders ?? []),
      ]),
    ];
  }

  /** Whether a change at this path could matter, judged by its name without touching the disk. */
  matters(path: string): boolean {
    if (this.reportFiles.has(path) || this.refs?.holds(path) === true) return true;
    const { root, files, history } = this.project;
    const file = root.relative(path);
    if (file !== null)
      return (
        files.isKnown(file) || this.isNamed(path) || !file.slice(root.scope.length).split('/').some(isNeverEntered)
      );
    const leadsTo = (target: string): boolean => target === path || target.startsWith(path + sep);
    return (
      leadsTo(history.killsPath) || [...this.outside].some((folder) => leadsTo(folder) || folder === dirname(path))
    );
  }

  /** `walk` when files or folders may have come or gone, `read` when a known file has changed, null for neither. */
  responseTo(path: string): 'walk' | 'read' | null {
    const { root, files } = this.project;
    if (!this.matters(path)) return null;
    if (this.refs?.holds(path) === true) return 'read';
    const stats = statOf(path);
    const file = root.relative(path);
    if (this.reportFiles.has(path) || (file !== null && files.listing.listed.has(file)))
      return stats === null ? 'walk' : 'read';
    if (file === null || files.isKnown(file) || this.isNamed(path)) return 'walk';
    if (stats === null) return this.walked.has(file) || this.folders.includes(path) ? 'walk' : null;
    const parentIsWalked = this.walked.has(folderOf(file));
    const inBuildTree = folderOf(file).split('/').some(isBuildTree);
    if (inBuildTree && !parentIsWalked) return null;
    const name = basename(path);
    return stats.isDirectory() || hasReportExtension(name) || isSandboxReport(name) || (parentIsWalked && !inBuildTree)
      ? 'walk'
      : null;
  }

  private isNamed(path: string): boolean {
    return this.project.namedFolders.some(
      (folder) => folder === dirname(path) || folder === path || folder.startsWith(path + sep),
    );
  }
}
