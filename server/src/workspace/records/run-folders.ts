// The folder `.unproven`: one folder a run, each with its stamp, its log and its steps' reports.
import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { sync as writeFileAtomic } from 'write-file-atomic';
import { stampName } from '../../formats/places';
import { recordsFolder, type Stamp } from '../../model/stamp';
import { entriesOf, linkStatOf, succeeds } from '../disk/listing';
import { slashed } from '../disk/root';
import { readJsonFile, readText } from '../disk/text-files';

/** Prettier, ESLint and Biome read no nested `.gitignore`, and would fail on our reports in a folder of any other name. */
export const runsFolder = 'node_modules';

/** What was measured at the merge base: the functions that the edited tests ran, and the coverage floors. */
type KeptName = 'blunted' | 'base-floors';

/** The runs of one root. */
export class RunFolders {
  readonly path: string;
  /** It is rewritten with every stamp and result, so that an editor needs to watch only this file. */
  readonly signalPath: string;

  constructor(rootPath: string) {
    this.path = join(rootPath, recordsFolder);
    this.signalPath = join(this.path, 'changed');
  }

  /** An id is the start time in base 36, the process id and a random suffix, joined by hyphens. */
  static newId(): string {
    return `${Date.now().toString(36)}-${process.pid}-${randomBytes(2).toString('hex')}`;
  }

  static hasProcess(id: string): boolean {
    const pid = Number(id.split('-')[1]);
    return pid > 0 && succeeds(() => process.kill(pid, 0));
  }

  ids(): string[] {
    return entriesOf(join(this.path, runsFolder)).flatMap((entry) => (entry.isDirectory() ? entry.name : []));
  }

  folderOf(id: string): string {
    return slashed(join(this.path, runsFolder, id));
  }

  /** A random id of this checkout, by which it recognizes its own exports. Null until the first run. */
  origin(): string | null {
    return readText(join(this.path, 'origin'))?.text || null;
  }

  /** Makes the folder of a run, and gives the origin. */
  create(id: string): string {
    this.prepare();
    mkdirSync(this.folderOf(id), { recursive: true, mode: 0o700 });
    // `git clean -x -e node_modules` leaves only this folder.
    writeFileSync(join(this.path, runsFolder, '.gitignore'), '*\n');
    succeeds(() => writeFileSync(join(this.path, 'origin'), randomBytes(8).toString('hex'), { flag: 'wx' }));
    return this.origin() ?? '';
  }

  /** Makes `.unproven` itself. */
  prepare(): void {
    // A link that a repository brings along could make us write, and later delete, anywhere.
    if (linkStatOf(this.path)?.isDirectory() === false || entriesOf(this.path).some((one) => one.isSymbolicLink()))
      throw new Error(`${this.path} is not a plain folder. Delete it.`);
    // A log may hold a secret, so other users of the machine may not read it.
    mkdirSync(this.path, { recursive: true, mode: 0o700 });
    if (!existsSync(join(this.path, '.gitignore'))) writeFileSync(join(this.path, '.gitignore'), '*\n');
  }

  /**
   * The start time of a run that retests every mutant; older results do not count. After an interrupted run it is that
   * run's time, so the work resumes.
   */
  beginAfresh(): number {
    const path = join(this.path, 'afresh');
    succeeds(() => writeFileSync(path, String(Date.now()), { flag: 'wx' }));
    return Number(readText(path)?.text) || Date.now();
  }

  endAfresh(): void {
    removeQuietly(join(this.path, 'afresh'));
  }

  /** What `keep` last stored under this name, if it did so with this key. */
  kept(name: KeptName, key: string): unknown {
    return (readJsonFile(join(this.path, name)) as Record<string, unknown> | undefined)?.[key];
  }

  keep(name: KeptName, key: string, value: unknown): void {
    this.prepare();
    writeFileAtomic(join(this.path, name), JSON.stringify({ [key]: value }), { fsync: false });
    this.signal();
  }

  write(stamp: Stamp): void {
    writeStamp(this.folderOf(stamp.id), stamp);
    this.signal();
  }

  signal(): void {
    writeFileAtomic(this.signalPath, RunFolders.newId(), { fsync: false });
  }

  /** The stamp goes first, so that no reader finds it without its reports. */
  remove(id: string): void {
    const folder = this.folderOf(id);
    for (const path of [join(folder, stampName), folder]) removeQuietly(path);
  }
}

export function writeStamp(folder: string, stamp: Stamp): void {
  writeFileAtomic(join(folder, stampName), `${JSON.stringify(stamp, null, 1)}\n`, { fsync: false });
}

/** What cannot be removed now is tried again by the next run. */
export function removeQuietly(path: string): void {
  succeeds(() => rmSync(path, { recursive: true, force: true, maxRetries: 5 }));
}

/** False when it could not be moved. */
export function moveQuietly(from: string, to: string): boolean {
  return succeeds(() => renameSync(from, to));
}
