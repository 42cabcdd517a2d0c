import { dirname, join } from 'node:path';
import { remembered } from '../../base/collections';
import { baseName } from '../../base/paths';
import { excerpt } from '../../base/words';
import { stampName } from '../../formats/places';
import type { ReportStamp } from '../../model/report';
import { stampOf, statOf } from '../disk/listing';
import type { Wanted } from '../disk/report-store';
import { foldersUpFrom, realPathOf, type Root } from '../disk/root';
import { readText } from '../disk/text-files';
import { Cache } from '../history/cache';
import { digestOfFile, digestOfText, isStampedSource } from './digests';
import { isStamp, parseStamp, type Stamp, type StampedCommand } from './stamp';
import type { Stamped } from './with-stamp';

export const cachedStampsFile = 'stamps.json';

interface Loaded {
  readonly state: string;
  readonly stamps: readonly Stamp[];
  readonly trouble: string | null;
}

/** Finds the stamps of reports, in the folders above them and in the cache, and checks the reports against them. */
export class StampedReports {
  readonly cachePath: string;
  /** The jobs of the stamps that were found last. One that had nothing to mutate has sent nothing else. */
  jobs: readonly string[] = [];
  private readonly cache: Cache;
  private readonly loaded = new Map<string, Loaded>();
  private readonly checked = new WeakMap<StampedCommand, { state: string; reports: Map<string, Stamped> }>();

  constructor(
    private readonly root: Root,
    private readonly isListed: (file: string) => boolean,
  ) {
    this.cache = new Cache(root.realPath);
    this.cachePath = this.cache.pathOf(cachedStampsFile);
  }

  /** The same reports with their stamps. A stamp among them is replaced by all the reports that it names. */
  async apply(wanted: readonly Wanted[], ignores: (path: string) => boolean): Promise<Wanted[]> {
    const { root } = this;
    const isStampFile = ({ path, ignored }: Wanted): boolean => baseName(path) === stampName && !ignored;
    const stampFiles = wanted.filter(isStampFile);
    const byPath = new Map(wanted.filter((one) => !isStampFile(one)).map((one) => [one.path, one]));
    const folders = new Set(wanted.flatMap(({ path, ignored }) => (ignored ? [] : dirname(root.absolute(path)))));
    const above = [...new Set([...folders].flatMap(foldersUpFrom))].sort();
    const stamped = await this.fromCache();
    const jobs: string[] = [];
    for (const folder of above) {
      const file = join(folder, stampName);
      const path = root.nameOf(file);
      const found = stampFiles.find((one) => one.path === path);
      // A stamp above the root that nobody named may be another project's.
      if (found === undefined && (ignores(path) || statOf(file) === null || this.isAboveRoot(folder))) continue;
      const { stamps, trouble } = this.load(file);
      if (found !== undefined) jobs.push(...stamps.flatMap(({ job }) => job ?? []));
      const commands = stamps.flatMap((stamp) => stamp.commands.map((command) => ({ stamp, command })));
      const idle = commands.find(({ command }) => command.failed && command.reports.length === 0)?.command;
      const message = trouble ?? (idle && found && `${failureOf(idle)} and wrote no report. Fix it, and run it again.`);
      if (message)
        byPath.set(path, {
          path,
          job: path,
          named: false,
          given: false,
          required: true,
          ignored: false,
          ...found,
          trouble: message,
        });
      for (const { stamp, command } of commands) {
        for (const [name, own] of await this.check(stamp, command, folder)) {
          stamped.set(name, own);
          if (found !== undefined && !byPath.has(name))
            byPath.set(name, {
              ...found,
              path: name,
              job: found.job === path ? name : found.job,
              named: false,
              ignored: ignores(name),
            });
        }
      }
    }
    this.jobs = jobs;
    return [...byPath.values()].map((one) => {
      const own = one.ignored ? undefined : stamped.get(one.path);
      return own === undefined
        ? one
        : { ...one, stamped: own, job: own.stamp.job ?? one.job, required: one.required || own.trouble !== null };
    });
  }

  private isAboveRoot(folder: string): boolean {
    return folder !== this.root.path && foldersUpFrom(this.root.path).includes(folder);
  }

  /** A tool that is run by hand rewrites its report, so here a report that differs has merely outlived its stamp. */
  private async fromCache(): Promise<Map<string, Stamped>> {
    const valid = new Map<string, Stamped>();
    for (const stamp of this.load(this.cachePath).stamps) {
      for (const command of stamp.commands) {
        for (const [path, own] of await this.check(stamp, command, null))
          if (own.trouble === null) valid.set(path, own);
      }
    }
    return valid;
  }

  private load(file: string): Loaded {
    const state = stampOf(statOf(file));
    if (this.loaded.get(file)?.state !== state) this.loaded.delete(file);
    return remembered(this.loaded, file, () => {
      if (file === this.cachePath)
        return { state, stamps: [...this.cache.readRecord(cachedStampsFile, isStamp).values()], trouble: null };
      let cause = 'there is no such file';
      const text = readText(file, (failure) => (cause = failure))?.text;
      const stamp = text === undefined ? `It cannot be read: ${cause}.` : parseStamp(text);
      return typeof stamp === 'string'
        ? { state, stamps: [], trouble: stamp }
        : { state, stamps: [stamp], trouble: null };
    });
  }

  /** By each report's name. `folder` is the stamp's, or null for the cache. */
  private async check(stamp: Stamp, command: StampedCommand, folder: string | null): Promise<Map<string, Stamped>> {
    const { root } = this;
    const absolute = (path: string): string => (folder === null ? root.absolute(path) : join(folder, path));
    const files = [...new Set(command.reports.flatMap(({ digests }) => Object.keys(digests)))];
    const state = files.map((file) => stampOf(statOf(absolute(file)))).join();
    const known = this.checked.get(command);
    if (known?.state === state) return known.reports;

    const actual = new Map<string, string | null>();
    for (const file of files) actual.set(file, await digestOfFile(absolute(file)));
    const troubles = command.reports.map(({ path, digests }) => {
      const wrong = Object.keys(digests).find((file) => actual.get(file) !== digests[file]);
      if (wrong === undefined) return null;
      const how =
        realPathOf(absolute(wrong)) === null
          ? 'is missing, though its stamp names it'
          : 'differs from the digest in its stamp';
      return `${wrong === path ? 'It' : wrong} ${how}, ${root.nameOf(absolute(stampName))}. Fetch the whole folder again, or run \`unproven run\` again.`;
    });
    // A failure is over once a later run has rewritten one of the command's reports.
    const failure = command.failed && troubles.every((trouble) => trouble === null) ? failureOf(command) : null;
    const shared: ReportStamp = {
      job: stamp.job,
      commit: stamp.commit,
      failure,
      saw: (file, text) => {
        if (Object.hasOwn(stamp.sources, file)) return stamp.sources[file] === digestOfText(text);
        return isStampedSource(file) && this.isListed(file) ? false : null;
      },
    };
    const common = { stamp: shared, finishedAt: Date.parse(command.finishedAt), subset: command.subset };
    const reports = new Map(
      command.reports.map((report, index) => [
        root.nameOf(absolute(report.path)),
        { ...common, folder: report.folder, trouble: troubles[index] ?? null },
      ]),
    );
    this.checked.set(command, { state, reports });
    return reports;
  }
}

function failureOf({ command, exitStatus }: StampedCommand): string {
  const ending = exitStatus === null || exitStatus === 0 ? 'failed' : `ended with status ${exitStatus}`;
  return `\`${excerpt(command, 120)}\` ${ending}`;
}
