import { copyFileSync, mkdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { sync as writeFileAtomic } from 'write-file-atomic';
import { isDeepStrictEqual } from 'node:util';
import { isAbsolutePath, relativeTo } from '../../base/paths';
import { mapInTurns } from '../../base/pause';
import { stampName, startingFolderOf } from '../../formats/places';
import { invocationLine } from '../../present/steps';
import { type Root, within } from '../disk/root';
import { readText } from '../disk/text-files';
import { Cache } from '../history/cache';
import type { StepRun } from '../process/run-step';
import type { Project } from '../project';
import { digestOfFile, digestOfText, isStampedSource } from './digests';
import { isStamp, parseStamp, type Stamp, type StampedCommand, stampText, stampVersion } from './stamp';
import { cachedStampsFile } from './stamped-reports';

/** Records what the steps of one run saw and wrote. */
export class Stamper {
  private readonly key = `${Date.now()} ${process.pid}`;

  private constructor(
    private readonly project: Project,
    private readonly blank: Stamp,
  ) {}

  /** Takes the digests of the source. No command may have started yet. */
  static async begin(project: Project, job: string | null): Promise<Stamper> {
    const { files, git, pause } = project;
    const digests = await mapInTurns(files.all().filter(isStampedSource).sort(), pause, (file) => {
      const text = files.saved(file)?.text;
      return text === undefined ? [] : [[file, digestOfText(text)] as const];
    });
    const commit = (await git?.commitOf('HEAD')) ?? null;
    return new Stamper(project, {
      version: stampVersion,
      job,
      commit,
      commands: [],
      sources: Object.fromEntries(digests.flat()),
    });
  }

  /** A narrow run's stamp lies beside its reports, and any other in the cache. False when the cache cannot be written. */
  async keep(run: StepRun): Promise<boolean> {
    const { root } = this.project;
    const into = run.step.narrow?.into;
    if (run.written.length === 0) return true;
    if (into !== undefined) {
      const command = await commandOf(run, (file) => relativeTo(into, root.nameOf(file)), root);
      writeFileAtomic(join(root.absolute(into), stampName), stampText({ ...this.blank, commands: [command] }));
      return true;
    }
    const command = await commandOf(run, (file) => root.nameOf(file), root);
    const cache = new Cache(root.realPath);
    const stamps = cache.readRecord(cachedStampsFile, isStamp);
    const rewritten = new Set(run.reports);
    for (const [key, stamp] of stamps) {
      const isLeft = ({ path }: { path: string }): boolean => !rewritten.has(path);
      const commands = stamp.commands
        .map((one) => ({
          ...one,
          failed: one.failed && one.reports.every(isLeft),
          reports: one.reports.filter(isLeft),
        }))
        .filter(({ reports }) => reports.length > 0);
      if (commands.length === 0) stamps.delete(key);
      else stamps.set(key, { ...stamp, commands });
    }
    const commands = [...(stamps.get(this.key)?.commands ?? []), command];
    return cache.writeRecord(cachedStampsFile, stamps.set(this.key, { ...this.blank, commands }));
  }

  /** Copies the reports into `out`, beside a stamp. It adds to an earlier stamp of the same job and source, and replaces any other. */
  async export(runs: readonly StepRun[], out: string): Promise<void> {
    const { root } = this.project;
    const nameOf = (file: string): string => {
      const name = within(out, file) ?? root.nameOf(file);
      return isAbsolutePath(name) ? `elsewhere/${name.replace(/^\/+|:/g, '')}` : name;
    };
    const commands: StampedCommand[] = [];
    for (const run of runs) commands.push(await commandOf(run, nameOf, root));
    const filesOf = (some: readonly StampedCommand[]): string[] =>
      some.flatMap(({ reports }) => reports.flatMap(({ digests }) => Object.keys(digests)));
    const fresh = new Set(filesOf(commands));
    const earlier = parseStamp(readText(join(out, stampName))?.text ?? '');
    const before = typeof earlier === 'string' ? [] : earlier.commands;
    const isSameRun = typeof earlier !== 'string' && isDeepStrictEqual({ ...earlier, commands: [] }, this.blank);
    const isRepeated = (old: StampedCommand): boolean =>
      old.reports.length === 0
        ? commands.some(({ command, folder }) => command === old.command && folder === old.folder)
        : filesOf([old]).some((file) => fresh.has(file));
    const kept = isSameRun ? before.filter((old) => !isRepeated(old)) : [];
    // With the root as `out`, the earlier files are the user's own reports and not copies.
    const stale = within(out, root.path) === null ? filesOf(before.filter((old) => !kept.includes(old))) : [];
    for (const file of stale) if (!fresh.has(file)) rmSync(join(out, file), { force: true });
    mkdirSync(out, { recursive: true });
    for (const file of runs.flatMap(({ written }) => written.flatMap(({ files }) => files))) {
      if (within(out, file) !== null) continue;
      mkdirSync(dirname(join(out, nameOf(file))), { recursive: true });
      copyFileSync(file, join(out, nameOf(file)));
    }
    writeFileAtomic(join(out, stampName), stampText({ ...this.blank, commands: [...kept, ...commands] }));
  }
}

async function commandOf(
  { step, ended, outcome, written, finishedAt }: StepRun,
  nameOf: (file: string) => string,
  root: Root,
): Promise<StampedCommand> {
  const { narrow, folder } = step;
  const reports: StampedCommand['reports'][number][] = [];
  for (const { path, files } of written) {
    const digests: Record<string, string> = {};
    for (const file of files) digests[nameOf(file)] = (await digestOfFile(file)) ?? '';
    const start =
      narrow !== undefined ? (narrow.pathsFrom ?? folder) : isAbsolutePath(path) ? folder : startingFolderOf(path);
    reports.push({ path: nameOf(root.absolute(path)), folder: start, digests });
  }
  return {
    command: invocationLine(ended?.command ?? step.commands[0] ?? { words: [step.tool] }),
    folder,
    exitStatus: ended?.exitStatus ?? null,
    failed: outcome !== 'done',
    finishedAt: new Date(finishedAt).toISOString(),
    subset: narrow !== undefined,
    reports,
  };
}
