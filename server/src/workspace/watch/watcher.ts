import { statfsSync } from 'node:fs';
import { basename, dirname, isAbsolute, join } from 'node:path';
import type { FSWatcher } from 'chokidar';
import { messageOf } from '../../base/words';
import { orNull, statOf } from '../disk/listing';

export interface WatchListener {
  /** Whether changes to this entry of a watched folder are of any interest. */
  matters(path: string): boolean;
  onChange(path: string): void;
  /** Watching has failed for good. Called once. */
  onFailure(cause: string): void;
}

/** NFS, SMB, CIFS, SMB2 and 9P, on which the system sees no changes made by other machines. */
const networkFileSystems = new Set([0x6969, 0x517b, 0xff534d42, 0xfe534d42, 0x01021997]);

/** Watches a set of folders, each without its subfolders. Events are only hints: the caller looks for itself. */
export class FolderWatcher {
  private readonly watched = new Map<string, { readonly watcher: FSWatcher; identity: string | null }>();
  private stopped = false;

  constructor(private readonly listener: WatchListener) {}

  /** Says whether any folder is newly watched, in which case a change just before may have gone unseen. */
  async watch(folders: readonly string[]): Promise<boolean> {
    const { watch } = await import('chokidar');
    const wanted = new Map(folders.map((folder) => [folder, identityOf(folder)]));
    for (const [folder, { watcher, identity }] of this.watched) {
      // A folder that was deleted and made again is another folder, which the old watch does not see.
      if (identity !== null && wanted.get(folder) === identity) continue;
      this.watched.delete(folder);
      await watcher.close();
    }
    let added = false;
    for (const [folder, identity] of wanted) {
      if (this.stopped || identity === null || this.watched.has(folder)) continue;
      if (isOnNetworkDrive(folder)) {
        this.fail(`${folder} is on a network drive`);
        break;
      }
      const ignored = (path: string): boolean => join(path) !== folder && !this.listener.matters(join(path));
      const watcher = watch(folder, {
        depth: 0,
        ignoreInitial: true,
        atomic: false,
        ignorePermissionErrors: true,
        ignored,
      });
      this.watched.set(folder, { watcher, identity });
      await this.listen(folder, watcher);
      added = true;
    }
    return added;
  }

  async close(): Promise<void> {
    this.stopped = true;
    const watchers = [...this.watched.values()];
    this.watched.clear();
    await Promise.all(watchers.map(({ watcher }) => watcher.close()));
  }

  private listen(folder: string, watcher: FSWatcher): Promise<void> {
    const seen = (path: string, mayBeGone: boolean): void => {
      const entry = mayBeGone ? this.watched.get(path) : undefined;
      if (entry !== undefined) entry.identity = null;
      if (this.listener.matters(path)) this.listener.onChange(path);
    };
    watcher.on('all', (event, path) => seen(join(path), event === 'unlinkDir'));
    // Raw events come sooner, and also tell of a folder that was replaced too quickly for a difference to show.
    watcher.on('raw', (event, name) => {
      const path = !name ? folder : isAbsolute(name) ? name : join(folder, name);
      seen(path, event === 'rename');
      if (event === 'rename' && name === basename(folder)) seen(folder, true);
    });
    return new Promise((resolve) => {
      const giveUp = setTimeout(resolve, 5000).unref();
      const done = (): void => {
        clearTimeout(giveUp);
        resolve();
      };
      watcher.once('ready', done);
      watcher.on('error', (error) => {
        if ((error as NodeJS.ErrnoException).code !== 'ENOENT') this.fail(messageOf(error));
        done();
      });
    });
  }

  private fail(cause: string): void {
    if (this.stopped) return;
    void this.close();
    this.listener.onFailure(cause);
  }
}

/** The folder, or the nearest above it that exists, and that one's parent, which sees it deleted and made again. */
export function watchPointsFor(folder: string): string[] {
  const parent = dirname(folder);
  if (parent === folder) return [folder];
  return statOf(folder) === null ? watchPointsFor(parent) : [folder, parent];
}

function identityOf(folder: string): string | null {
  const stats = statOf(folder);
  return stats?.isDirectory() === true ? `${stats.ino} ${stats.birthtimeMs}` : null;
}

function isOnNetworkDrive(folder: string): boolean {
  if (process.platform !== 'linux') return folder.startsWith('\\\\');
  return networkFileSystems.has((orNull(() => statfsSync(folder).type) ?? 0) >>> 0);
}
