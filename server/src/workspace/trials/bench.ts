import { createHash, randomBytes } from 'node:crypto';
import { mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { remembered } from '../../base/collections';
import { joinPath } from '../../base/paths';
import type { Pause } from '../../base/pause';
import type { RunnerStart, Step } from '../../model/run';
import type { TestRun } from '../../model/trial';
import { pythonStartup } from '../../toolchains/in-copy';
import { orNull } from '../disk/listing';
import { nearestWith, realPathOf, Root, slashed, within } from '../disk/root';
import { pauseEvery } from '../process/pauses';
import { type Ended, runCommands } from '../process/run-commands';
import { withTimeLimit } from '../process/time-limit';
import { notesOf } from '../records/step-folder';
import { readWritten, reportsUnder, type WrittenReport } from '../records/written-reports';
import { type Slot, takeSlot } from './copy-slots';
import { type CopyLayout, intoCopy } from './into-copy';
import { type Overlay, ProjectCopy, type Written } from './project-copy';
import { readRun } from './read-run';
import { digestOf, scanTree } from './tree-scan';
import { WarmProcess } from './warm-process';

export type { Overlay };

/** What earlier runs of one command have shown. */
export interface PassingRun {
  /** When the tests last passed on the very same files, and the files that they were then shown to load. */
  passedAt: number;
  loaded: readonly string[];
  /** The longest that they have lately taken to pass. */
  milliseconds: number;
  /** How the command starts its runners, and a digest of what that rests on. */
  survey?: { readonly of: string; readonly starts: readonly RunnerStart[] };
}

interface State {
  readonly written: [string, Written][];
  readonly digest: string;
  readonly known: [string, PassingRun][];
}

/** What changes from one job to the next. */
export interface BenchJob {
  /** Other contents for some files, by their names in the project: unsaved texts, or those of another commit. */
  readonly base: Overlay;
  readonly signal: AbortSignal;
  readonly onLine: (line: string) => void;
}

/** Variables that differ between two shells in which the tests would run alike. */
const incidental = /^(?:_|SHLVL|OLDPWD|COLUMNS|LINES)$/;

/** A copy of the project in which tests run, each time under another overlay. The project itself is only read. */
export class Bench {
  /**
   * Where the steps write their reports. The name is random, so that a process left by a killed trial cannot write
   * there.
   */
  readonly reportFolder: string;
  /** For files that must last from one run to the next. */
  readonly scratch: string;
  readonly layout: CopyLayout;
  /** A digest of every file and of the environment. */
  digest: string;
  private readonly prefix: string;
  private readonly copy: ProjectCopy;
  private readonly known: Map<string, PassingRun>;
  private readonly pause: Pause;
  private job: BenchJob = { base: new Map(), signal: AbortSignal.abort(), onLine: () => undefined };
  /** How long the last `ProjectCopy.fill` took. Null before the first one of a job. */
  private fillMilliseconds: number | null = null;

  private constructor(
    private readonly root: Root,
    top: string,
    private readonly slot: Slot<State>,
  ) {
    // Tools name a project after its folder.
    const copy = join(slot.folder, 'tree', basename(top) || 'project');
    const turn = pauseEvery(10);
    this.prefix = within(top, root.realPath) ?? '';
    const buildFolder = join(slot.folder, 'target');
    this.layout = { original: top, copy, buildFolder, slot: slot.folder, root: join(copy, this.prefix) };
    this.reportFolder = slashed(join(slot.folder, `reports-${randomBytes(6).toString('hex')}`));
    this.scratch = `${this.reportFolder}-scratch`;
    this.pause = () => turn()?.then(() => this.job.signal.throwIfAborted());
    this.copy = new ProjectCopy(copy, new Map(slot.state?.written), this.pause);
    this.digest = slot.state?.digest ?? '';
    this.known = new Map(slot.state?.known);
  }

  /** `top` is the real path of the folder to copy: the root, or the checkout around it. */
  static async open(root: Root, top: string): Promise<Bench> {
    return new Bench(root, top, await takeSlot<State>(top));
  }

  /** Looks at the project as it is now. Throws the signal's reason when cancelled. */
  async begin(job: BenchJob): Promise<void> {
    [this.job, this.fillMilliseconds] = [job, null];
    prepare(this.layout);
    this.copy.items = await scanTree(this.layout, this.pause);
    const hash = createHash('sha256').update(digestOf(this.copy.items));
    for (const [file, content] of job.base) hash.update(`${file}\0`).update(content ?? '\0');
    hash.update(JSON.stringify(Object.entries(process.env).filter(([name]) => !incidental.test(name))));
    const digest = hash.digest('hex');
    if (digest !== this.digest) for (const known of this.known.values()) [known.passedAt, known.loaded] = [0, []];
    this.digest = digest;
  }

  close(): Promise<void> {
    for (const folder of [this.reportFolder, this.scratch])
      rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
    return this.slot.release({ written: [...this.copy.written], digest: this.digest, known: [...this.known] });
  }

  /** The absolute paths of the files that have been written in the copy, in that order. */
  writtenSince(position: number): { readonly paths: string[]; readonly position: number } {
    const { log } = this.copy;
    return {
      paths: [...new Set(log.slice(position))].map((path) => join(this.layout.copy, path)),
      position: log.length,
    };
  }

  /** A file as the tests see it without a fault. Null for one that is not copied. */
  bytesOf(file: string): Buffer | null {
    const [item, own] = [this.copy.items.get(this.pathOf(file)), this.job.base.get(file)];
    return own !== undefined ? own : item?.kind === 'file' ? orNull(() => readFileSync(item.source)) : null;
  }

  knownOf(key: string): PassingRun {
    return remembered(this.known, `${this.prefix} ${key}`, () => ({ passedAt: 0, milliseconds: 0, loaded: [] }));
  }

  /** Puts the overlay in place. What earlier runs left is removed too, unless that takes longer than `patience`. */
  async lay(overlay: Overlay, patience = Infinity): Promise<void> {
    // An installed package that is open in the editor stays as it was saved.
    const base = [...this.job.base].filter(([file]) => !file.includes('node_modules/'));
    const all = new Map([...base, ...overlay].map(([file, content]) => [this.pathOf(file), content]));
    if (this.fillMilliseconds !== null && this.fillMilliseconds > patience && this.copy.put(all)) return;
    const startedAt = performance.now();
    await this.copy.fill(all);
    // The first filling of a job may copy much, and says little about the next.
    this.fillMilliseconds = this.fillMilliseconds === null ? 0 : performance.now() - startedAt;
  }

  /** Runs a step with the overlay of the last `lay`. Throws `NotRun` when a command cannot start. */
  async run(step: Step, limitMilliseconds: number): Promise<TestRun> {
    for (const folder of this.reportFoldersOf(step)) this.remove(folder);
    const startedAt = performance.now();
    const ended = await this.execute(step, limitMilliseconds);
    const milliseconds = performance.now() - startedAt;
    const written = ended !== null && step.kinds.length > 0 ? await this.reportsOf(step) : [];
    const run = readRun(step, ended, written);
    const named = (line: string): string => this.inProject(line);
    return { ...run, lines: run.lines.map(named), failures: run.failures.map(named), milliseconds };
  }

  /** The reports of the last `run`. */
  reportsOf(step: Step): Promise<WrittenReport[]> {
    const root = new Root(step.into);
    const paths = this.reportFoldersOf(step).flatMap((folder) => reportsUnder(root, folder));
    return readWritten(root, paths);
  }

  /** Null when the time limit ended it. */
  async execute(step: Step, limitMilliseconds: number, onLine = this.job.onLine): Promise<Ended | null> {
    const { signal } = this.job;
    signal.throwIfAborted();
    const ended = await withTimeLimit(signal, limitMilliseconds, (stop) =>
      this.start(step, stop, onLine).catch((error: unknown) => (stop.aborted ? null : Promise.reject(error as Error))),
    );
    signal.throwIfAborted();
    if (this.slot.isLost()) throw new Error('another trial may have used the copy meanwhile, so try again');
    return ended;
  }

  /** Starts a warm runner. Null when it exits, or is not ready in time. */
  async serve(stepFor: (address: string) => Step, limitMilliseconds: number): Promise<WarmProcess | null> {
    const { signal } = this.job;
    const launch = (address: string, stop: AbortSignal): Promise<Ended> =>
      this.start(stepFor(address), stop, (line) => this.job.onLine(line));
    const warm = await withTimeLimit(signal, limitMilliseconds, (giveUp) => WarmProcess.start(launch, giveUp));
    if (signal.aborted) await warm?.stop();
    signal.throwIfAborted();
    return warm;
  }

  /** How a command starts its runners of JavaScript tests, with the project's own paths. No test runs. */
  async survey(step: Step, limitMilliseconds: number): Promise<RunnerStart[]> {
    const observation = step.observation && { ...step.observation, survey: true };
    await this.run({ ...step, observation }, limitMilliseconds);
    const given = { ...process.env, ...intoCopy(step, this.root, this.layout).commands[0]?.env };
    return notesOf(step).flatMap(({ name, folder: ranIn, start }) => {
      const folder = within(this.layout.root, ranIn);
      if (start === undefined || folder === null) return [];
      const set = Object.entries(start.env).filter(([key, value]) => given[key] !== value);
      const env = Object.fromEntries(set.map(([key, value]) => [key, this.inProject(value)]));
      const [options = [], args = []] = [start.options, start.args].map((words) =>
        words.map((word) => this.inProject(word)),
      );
      return { name, folder, options, main: this.inProject(start.main), args, env };
    });
  }

  /** Takes an absolute path, and removes it only from the copy. */
  remove(path: string): void {
    if (within(this.slot.folder, realPathOf(path) ?? path) !== null) rmSync(path, { recursive: true, force: true });
  }

  private reportFoldersOf({ folder, fixedReportFolders = [] }: Step): string[] {
    return [this.reportFolder, ...fixedReportFolders.map((own) => resolve(join(this.layout.root, folder), own))];
  }

  private start(step: Step, signal: AbortSignal, onLine: (line: string) => void): Promise<Ended> {
    const folder = join(this.layout.root, step.folder);
    return runCommands(intoCopy(step, this.root, this.layout), folder, { signal, onLine });
  }

  private inProject(text: string): string {
    return text.replaceAll(this.layout.copy, this.layout.original);
  }

  /** A link stands for the file that it leads to. */
  private pathOf(file: string): string {
    const { root } = this;
    const path = realPathOf(root.absolute(file)) ?? join(root.realPath, file);
    return within(this.layout.original, path) ?? joinPath(this.prefix, file);
  }
}

function prepare({ slot, original, copy, buildFolder }: CopyLayout): void {
  for (const folder of [buildFolder, dirname(copy), join(slot, 'python')]) mkdirSync(folder, { recursive: true });
  writeFileSync(join(slot, 'python', 'sitecustomize.py'), pythonStartup);
  // Node looks for packages in the folders above a project too.
  const above = nearestWith('node_modules', dirname(original));
  rmSync(join(slot, 'node_modules'), { force: true });
  if (above !== undefined) symlinkSync(join(above, 'node_modules'), join(slot, 'node_modules'), 'junction');
}
