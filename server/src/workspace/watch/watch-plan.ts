import { basename, dirname, sep } from 'node:path';
import { remembered } from '../../base/collections';
import { ancestorsOf, folderOf } from '../../base/paths';
import { hasReportExtension, isSandboxReport } from '../../formats/places';
import type { Report } from '../../model/report';
import { isBuildTree } from '../../toolchains/layout';
import { isNeverEntered } from '../discovery/foreign-folders';
import { statOf } from '../disk/listing';
import { realPathOf, type Root } from '../disk/root';
import type { Project } from '../project';
import type { RefPlaces } from './ref-places';
import { watchPointsFor } from './watcher';

/** The tree is not watched: only where reports are, where tools usually write, and a few folders near the top. */
const most = { toolFolders: 400, otherFolders: 40 };

interface WatchedFolder {
  readonly folder: string;
  readonly real: string | null;
  /** Where it really lies, when a link leads there. */
  readonly target: string | null;
}

/** Safe to cache by report, since a link that is retargeted yields a new `Report`. */
const places = new WeakMap<Report, WatchedFolder>();

function placeOf(root: Root, file: string): WatchedFolder {
  const path = root.absolute(file);
  const real = realPathOf(path);
  const isLinked = real !== null && real !== path && root.nameOf(real) !== root.nameOf(path);
  return { folder: dirname(path), real, target: isLinked ? real : null };
}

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
    const { root, tree, store, namedFolders } = project;
    const reports = store.reports.map((report) => remembered(places, report, () => placeOf(root, report.path)));
    const linked = [
      ...reports.flatMap(({ target }) => (target === null ? [] : dirname(target))),
      ...tree.toolFolders.flatMap((folder) => placeOf(root, folder).target ?? []),
    ];
    this.reportFiles = new Set([
      ...store.files,
      ...reports.flatMap(({ real }) => real ?? []),
      ...project.runs.watched.flatMap(({ path, signalPath }) => [path, signalPath]),
    ]);
    this.walked = new Set([...tree.toolFolders, ...tree.otherFolders]);
    const elsewhere = [...linked, ...namedFolders.slice(0, most.toolFolders), ...(previous?.outside ?? [])];
    this.outside = new Set(elsewhere.filter((folder) => root.relative(folder) === null));
    const inside = [
      ...[...new Set(reports.map(({ folder }) => folder)), ...elsewhere].flatMap(
        (folder) => root.relative(folder) ?? [],
      ),
      ...tree.toolFolders.slice(0, most.toolFolders),
      ...tree.otherFolders.slice(0, most.otherFolders),
    ];
    this.folders = [
      ...new Set([
        ...inside.flatMap(ancestorsOf).map((folder) => root.absolute(folder)),
        ...[...this.outside].flatMap(watchPointsFor),
        ...project.runs.watched.map(({ path }) => path).filter((path) => statOf(path) !== null),
        ...(refs?.folders ?? []),
      ]),
    ];
  }

  /** Whether a change at this path could matter, judged by its name without touching the disk. */
  matters(path: string): boolean {
    if (this.reportFiles.has(path) || this.refs?.holds(path) === true) return true;
    const { root, files } = this.project;
    const file = root.relative(path);
    if (file !== null)
      return (
        files.isKnown(file) || this.isNamed(path) || !file.slice(root.scope.length).split('/').some(isNeverEntered)
      );
    const leadsTo = (target: string): boolean => target === path || target.startsWith(path + sep);
    return [...this.outside].some((folder) => leadsTo(folder) || folder === dirname(path));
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
