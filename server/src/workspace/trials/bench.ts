import { createHash, randomBytes } from 'node:crypto';
import { mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, delimiter, dirname, join, resolve } from 'node:path';
import { joinPath } from '../../base/paths';
import type { Pause } from '../../base/pause';
import type { Step } from '../../model/run';
import type { TestRun } from '../../model/trial';
import { pythonStartup, variablesInCopy } from '../../toolchains/in-copy';
import { orNull } from '../disk/listing';
import { nearestWith, realPathOf, type Root, slashed, within } from '../disk/root';
import { pauseEvery } from '../process/pauses';
import { runCommands } from '../process/run-commands';
import { type Slot, takeSlot } from './copy-slots';
import { type Overlay, ProjectCopy, type Written } from './project-copy';
import { readRun } from './read-run';
import { digestOf, type Items, type Places, scanTree } from './tree-scan';

export type { Overlay };

/** What earlier runs of one command have shown of the very same files. */
export interface Known {
  /** When the tests last passed without a fault, and the longest that they have taken to. */
  passedAt: number;
  milliseconds: number;
  /** How long it last took to run a failed test again. */
  recheckMilliseconds: number;
  /** The files that the tests have been shown to load. */
  loaded: readonly string[];
}

interface State {
  readonly written: [string, Written][];
  readonly digest: string;
  readonly known: [string, Known][];
}

export interface BenchRequest {
  readonly root: Root;
  /** The real path of the folder to copy: the root, or the checkout around it. */
  readonly top: string;
  /** Unsaved files, by their names in the project. */
  readonly unsaved: Overlay;
  readonly signal: AbortSignal;
  readonly onLine: (line: string) => void;
}

/** Variables that differ between two shells in which the tests would run alike. */
const incidental = /^(?:_|SHLVL|OLDPWD|COLUMNS|LINES)$/;

/** A copy of the project in which tests run, each time under another overlay. The project itself is only read. */
export class Bench {
  /** Where the steps are to write their reports. A process that outlived a killed trial cannot know it. */
  readonly reportFolder: string;
  /** The root's place in the copy. */
  readonly root: string;
  private readonly prefix: string;
  private readonly copy: ProjectCopy;
  private readonly digest: string;
  private readonly known: Map<string, Known>;

  private constructor(
    private readonly request: BenchRequest,
    private readonly slot: Slot<State>,
    private readonly places: Places,
    private readonly items: Items,
    pause: Pause,
  ) {
    this.prefix = within(request.top, request.root.realPath) ?? '';
    this.root = join(places.copy, this.prefix);
    this.reportFolder = slashed(join(slot.folder, `reports-${randomBytes(6).toString('hex')}`));
    this.copy = new ProjectCopy(places.copy, items, new Map(slot.state?.written), pause);
    const hash = createHash('sha256').update(digestOf(items));
    for (const [file, content] of request.unsaved) hash.update(`${file}\0`).update(content ?? '');
    hash.update(JSON.stringify(Object.entries(process.env).filter(([name]) => !incidental.test(name))));
    this.digest = hash.digest('hex');
    this.known = new Map(slot.state?.digest === this.digest ? slot.state.known : []);
  }

  /** Throws the signal's reason when cancelled. */
  static async use<Result>(request: BenchRequest, action: (bench: Bench) => Promise<Result>): Promise<Result> {
    const { top, signal } = request;
    const slot = await takeSlot<State>(top);
    const turn = pauseEvery(10);
    const pause: Pause = () => turn()?.then(() => signal.throwIfAborted());
    // Tools name a project after its folder.
    const copy = join(slot.folder, 'tree', basename(top) || 'project');
    const places = { original: top, copy, buildFolder: join(slot.folder, 'target') };
    let state = slot.state ?? { written: [], digest: '', known: [] };
    try {
      prepare(slot.folder, places);
      const bench = new Bench(request, slot, places, await scanTree(places, pause), pause);
      return await action(bench).finally(() => (state = bench.finish()));
    } finally {
      await slot.release(state);
    }
  }

  /** A file as the tests see it without a fault. Null for one that is not copied. */
  bytesOf(file: string): Buffer | null {
    const item = this.items.get(this.pathOf(file));
    return this.request.unsaved.get(file) ?? (item?.kind === 'file' ? orNull(() => readFileSync(item.source)) : null);
  }

  knownOf(step: Step): Known {
    const key = JSON.stringify([this.prefix, step]).replaceAll(this.reportFolder, '');
    const known = this.known.get(key) ?? { passedAt: 0, milliseconds: 0, recheckMilliseconds: 0, loaded: [] };
    this.known.set(key, known);
    return known;
  }

  /** Throws `NotRun` when a command cannot start. */
  async run(step: Step, overlay: Overlay, limitMilliseconds: number): Promise<TestRun> {
    const { signal, onLine, unsaved } = this.request;
    // An installed package that is open in the editor stays as it was saved.
    const copied = [...unsaved].filter(([file]) => this.items.has(this.pathOf(file)));
    await this.copy.fill(new Map([...copied, ...overlay].map(([file, content]) => [this.pathOf(file), content])));
    const folder = join(this.root, step.folder);
    const reportFolders = [this.reportFolder, ...(step.fixedReportFolders ?? []).map((own) => resolve(folder, own))];
    for (const own of reportFolders)
      if (within(this.slot.folder, realPathOf(own) ?? own) !== null) rmSync(own, { recursive: true, force: true });
    mkdirSync(this.reportFolder);

    const running = new AbortController();
    const stop = (): void => running.abort();
    const timer = setTimeout(stop, Math.min(limitMilliseconds, 2 ** 31 - 1));
    signal.throwIfAborted();
    signal.addEventListener('abort', stop);
    const startedAt = performance.now();
    const ended = await runCommands(this.inCopy(step, folder), folder, folder, { signal: running.signal, onLine })
      .catch((error: unknown) => (running.signal.aborted ? null : Promise.reject(error as Error)))
      .finally(() => {
        clearTimeout(timer);
        signal.removeEventListener('abort', stop);
      });
    const milliseconds = performance.now() - startedAt;
    signal.throwIfAborted();
    if (this.slot.isLost()) throw new Error('another trial may have used the copy meanwhile, so try again');
    const run = await readRun(step, ended, reportFolders);
    const named = (line: string): string => line.replaceAll(this.places.copy, this.places.original);
    return { ...run, lines: run.lines.map(named), failures: run.failures.map(named), milliseconds };
  }

  /** A link stands for the file that it leads to. */
  private pathOf(file: string): string {
    const { root, top } = this.request;
    return within(top, realPathOf(root.absolute(file)) ?? join(root.realPath, file)) ?? joinPath(this.prefix, file);
  }

  /** The step with every path into the project, in its words and in the environment, leading into the copy. */
  private inCopy(step: Step, folder: string): Step {
    const { root, top } = this.request;
    const twins = new Map([
      [root.path, this.root],
      [slashed(root.path), slashed(this.root)],
      [top, this.places.copy],
    ]);
    const anyPath = [...twins.keys()].map((path) => path.replace(/[^\w/]/g, '\\$&')).join('|');
    const pattern = new RegExp(`(?<![\\w.-])(?:${anyPath})(?![^/\\\\:;,"' ])`, 'g');
    const moved = (text: string): string =>
      text.startsWith(this.slot.folder) ? text : text.replace(pattern, (path) => twins.get(path) ?? path);
    const changed = Object.entries(process.env).flatMap(([name, value = '']): [string, string][] => {
      // A git hook is told where the repository is, and a test's own git commands would then change that one.
      if (/^GIT_(?:DIR|COMMON_DIR|INDEX_FILE)$/.test(name)) return [[name, join(this.places.copy, '.git')]];
      return name === 'HOME' || /^path$/i.test(name) || moved(value) === value ? [] : [[name, moved(value)]];
    });
    const { PYTHONPATH = '', PATH = '' } = process.env;
    const pythonPath = [join(this.slot.folder, 'python'), moved(PYTHONPATH)].filter(Boolean).join(delimiter);
    const env = {
      ...Object.fromEntries(changed),
      ...variablesInCopy({ ...this.places, pythonPath }),
      PWD: folder,
      GIT_CEILING_DIRECTORIES: this.slot.folder,
    };
    const ownFolders = PATH.split(delimiter).filter((own) => moved(own) !== own);
    return {
      ...step,
      programFolders: [...(step.programFolders ?? []), ...ownFolders].map(moved),
      commands: step.commands.map((command) => ({
        ...command,
        words: command.words.map(moved),
        env: { ...env, ...command.env },
      })),
    };
  }

  private finish(): State {
    rmSync(this.reportFolder, { recursive: true, force: true, maxRetries: 3 });
    return { written: [...this.copy.written], digest: this.digest, known: [...this.known] };
  }
}

function prepare(slot: string, { original, copy, buildFolder }: Places): void {
  for (const folder of [buildFolder, dirname(copy), join(slot, 'python')]) mkdirSync(folder, { recursive: true });
  writeFileSync(join(slot, 'python', 'sitecustomize.py'), pythonStartup);
  // Node looks for packages in the folders above a project too.
  const above = nearestWith('node_modules', dirname(original));
  rmSync(join(slot, 'node_modules'), { force: true });
  if (above !== undefined) symlinkSync(join(above, 'node_modules'), join(slot, 'node_modules'), 'junction');
}
