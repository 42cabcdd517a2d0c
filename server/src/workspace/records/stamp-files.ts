// Finds stamps on the disk, and keeps each as read until its file changes.
import { join } from 'node:path';
import { Memo } from '../../base/memo';
import { isWithin, joinPath, relativeTo } from '../../base/paths';
import { stampName } from '../../formats/places';
import type { Stamp } from '../../model/stamp';
import { statKeyOf, statOf } from '../disk/listing';
import { foldersUpFrom, nearestWith, type Root, within } from '../disk/root';
import { readStamp } from './read-stamp';
import { RunFolders } from './run-folders';

/**
 * A `.unproven` folder whose runs may apply to the project: the root's, one beside a nested `unproven.toml`, or one
 * above the root.
 */
export interface RunPlace {
  readonly folders: RunFolders;
  /**
   * `below` is the path from the project's root down to this place, and `above` from this place down to the root. At
   * most one is not empty.
   */
  readonly below: string;
  readonly above: string;
}

export function runPlaces(root: Root, configuredFolders: readonly string[]): RunPlace[] {
  const checkout = nearestWith('.git', root.path) ?? root.path;
  const outer = foldersUpFrom(root.path).filter((folder) => within(checkout, folder) !== null);
  return [
    ...outer.map((folder) => ({ folders: new RunFolders(folder), below: '', above: within(folder, root.path) ?? '' })),
    ...configuredFolders.map((below) => ({ folders: new RunFolders(root.absolute(below)), below, above: '' })),
  ];
}

export class StampFiles {
  private loaded = new Memo<Stamp | string>();

  /** The stamp in a folder, or why it is none. Its paths are as the project names them. */
  in(folder: string, place?: RunPlace): Stamp | string {
    const file = join(folder, stampName);
    return this.loaded.get(file, [statKeyOf(statOf(file))], () => {
      const stamp = readStamp(folder);
      return typeof stamp === 'string' || place === undefined ? stamp : rebased(stamp, place);
    });
  }

  /** Drops those that were not asked for since the last call. */
  forgetUnused(): void {
    this.loaded.forgetInherited();
    this.loaded = new Memo(this.loaded);
  }
}

/** Of a run from further up, only the steps that ran inside the project are kept. */
function rebased(stamp: Stamp, { below, above }: RunPlace): Stamp {
  if (below === '' && above === '') return stamp;
  const isHere = (path: string): boolean => isWithin(above, path);
  const moved = (path: string): string => joinPath(below, isHere(path) ? relativeTo(above, path) : '');
  const movedKeys = <Value>(byFile: Readonly<Record<string, Value>>): Record<string, Value> =>
    Object.fromEntries(Object.entries(byFile).flatMap(([file, value]) => (isHere(file) ? [[moved(file), value]] : [])));
  const { whole } = stamp;
  return {
    ...stamp,
    whole:
      whole && (isHere(whole.folder) || isWithin(whole.folder, above))
        ? { ...whole, folder: moved(whole.folder) }
        : null,
    leftOut: stamp.leftOut.filter(({ folder }) => isHere(folder)).map((one) => ({ ...one, folder: moved(one.folder) })),
    tree: movedKeys(stamp.tree),
    rewritten: movedKeys(stamp.rewritten),
    steps: stamp.steps
      .filter(({ folder }) => isHere(folder))
      .map((step) => ({
        ...step,
        folder: moved(step.folder),
        reports: step.reports.map(({ source, ...report }) => ({
          ...report,
          folder: moved(report.folder),
          source: source && { ...source, path: moved(source.path) },
        })),
      })),
  };
}
