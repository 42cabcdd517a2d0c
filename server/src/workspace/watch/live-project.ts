import { setTimeout as setTimeoutPromise } from 'node:timers/promises';
import type { Analysis } from '../../analysis/analysis';
import type { Verdict } from '../../analysis/gate/verdict';
import { configFile } from '../../config/keys';
import type { LoadWatcher } from '../disk/report-store';
import { Project } from '../project';
import { refPlaces } from './ref-places';
import { WatchPlan } from './watch-plan';
import { FolderWatcher } from './watcher';

export interface LiveListener {
  /** Single files can now be asked for afresh; the whole verdict follows. */
  onAnalysis(): Promise<void>;
  onVerdict(): Promise<void>;
  /** Null when the work is done. */
  onProgress(progress: { readonly message: string; readonly fraction: number } | null): void;
  onPolling(cause: string): void;
  onError(error: unknown): void;
}

/** Milliseconds. */
const timing = {
  /** A burst of writes is read once it has been quiet for this long, */
  settle: 25,
  /** or, if it does not stop, this often. */
  longestWait: 1000,
  afterTyping: 300,
  poll: 2000,
  answer: 5,
};

const work = { none: 0, judge: 1, read: 2, walk: 3 } as const;
type Reload = keyof typeof work;

class Interrupted extends Error {}

/** A project that follows the disk and the editor. It works in one loop, in turns too short to delay typing. */
export class LiveProject {
  readonly project: Project;
  verdict: Verdict | null = null;
  private readonly watcher: FolderWatcher;
  private plan: WatchPlan;
  private pending: Reload = 'none';
  private readonly touched = new Set<string>();
  private waitingSince = 0;
  private timer: NodeJS.Timeout | undefined;
  private patienceTimer: NodeJS.Timeout | undefined;
  private poller: NodeJS.Timeout | undefined;
  private running: Promise<void> | undefined;
  private watching: Promise<void> = Promise.resolve();
  private reading = false;
  private closed = false;
  private interruptions = 0;
  private judged: readonly unknown[] = [];
  protected ready: Analysis | undefined;
  private readonly firstReady: Promise<void>;
  private markReady: () => void = () => undefined;

  constructor(
    folder: string,
    private readonly listener: LiveListener,
  ) {
    this.project = new Project(folder, { live: true });
    this.plan = new WatchPlan(this.project);
    this.firstReady = new Promise((resolve) => {
      this.markReady = resolve;
    });
    this.watcher = new FolderWatcher({
      matters: (path) => this.plan.matters(path),
      onChange: (path) => this.fileChanged(path),
      onFailure: (cause) => {
        this.poller = setInterval(() => this.schedule('walk', 0), timing.poll);
        listener.onPolling(cause);
      },
    });
    this.schedule('walk', 0);
  }

  /** While reports are being read this gives the previous analysis, so that no request waits for them. */
  async analysis(): Promise<Analysis> {
    await this.firstReady;
    return this.reading && this.ready !== undefined ? this.ready : this.project.analysis();
  }

  /** The verdict with everything that is known to have changed taken in. */
  async settled(): Promise<Verdict> {
    while (!this.closed && (this.pending !== 'none' || this.running !== undefined)) await this.start();
    return this.verdict ?? this.project.verdict();
  }

  fileChanged(absolutePath: string): void {
    const response = this.plan.responseTo(absolutePath);
    if (response === null) return;
    const file = this.project.root.relative(absolutePath);
    if (file !== null) this.touched.add(file);
    this.schedule(response, timing.settle);
  }

  /** Null when the editor closes it. */
  bufferChanged(file: string, text: string | null): void {
    this.project.files.setBuffer(file, text);
    if (text === null) this.touched.add(file);
    this.schedule(text === null || file === configFile ? 'read' : 'judge', timing.afterTyping);
  }

  /** Walks the folder again soon; `afresh` also reads every report again. */
  refresh(afresh = false): void {
    if (afresh) this.project.store.forget();
    this.judged = [];
    this.schedule('walk', 0);
  }

  async close(): Promise<void> {
    this.closed = true;
    this.markReady();
    for (const timer of [this.timer, this.patienceTimer, this.poller]) clearTimeout(timer);
    await this.project.history.save(() => undefined);
    await this.watcher.close();
  }

  private schedule(wanted: Reload, delay: number): void {
    if (this.closed) return;
    const now = Date.now();
    if (this.pending === 'none') this.waitingSince = now;
    // Typing must not put off a report that is waiting to be read.
    else if (wanted === 'judge' && this.pending !== 'judge') return;
    if (work[wanted] > work[this.pending]) this.pending = wanted;
    clearTimeout(this.timer);
    this.timer = setTimeout(
      () => {
        this.timer = undefined;
        void this.start();
      },
      this.pending === 'judge' ? delay : Math.min(delay, Math.max(this.waitingSince + timing.longestWait - now, 0)),
    );
  }

  private start(): Promise<void> {
    this.running ??= this.step()
      .catch((error: unknown) => {
        if (!(error instanceof Interrupted)) this.listener.onError(error);
      })
      .finally(() => {
        this.running = undefined;
        this.reading = false;
        this.markReady();
        if (this.pending === 'none') this.listener.onProgress(null);
        else if (this.timer === undefined && !this.closed) void this.start();
      });
    return this.running;
  }

  private async step(): Promise<void> {
    const { project, pending, listener } = this;
    this.pending = 'none';
    clearTimeout(this.timer);
    this.timer = undefined;
    if (work[pending] >= work.read) await this.read(pending === 'walk');
    const analysis = await project.analysis();
    this.ready = analysis;
    this.reading = false;
    this.markReady();
    const state = [analysis, project.files.version, project.runs.news, await project.changes];
    if (state.some((part, index) => part !== this.judged[index])) {
      await listener.onAnalysis();
      this.verdict = await project.verdict({}, (done, total) => {
        // A changed file restarts the verdict, and so does typing that resumes after a pause. They do so three times at
        // most, so that a busy disk or a typist cannot starve it.
        const hasNews = work[this.pending] >= work.read && this.timer === undefined;
        const isTyping = pending === 'judge' && this.pending === 'judge';
        if (this.closed || ((hasNews || isTyping) && this.interruptions++ < 3)) throw new Interrupted();
        listener.onProgress({ message: 'Checking files', fraction: done / total });
      });
      this.interruptions = 0;
      this.judged = state;
      await project.pause();
      await listener.onVerdict();
    }
    if (work[pending] >= work.read) this.watch();
  }

  private async read(walk: boolean): Promise<void> {
    const { project, listener } = this;
    this.reading = true;
    for (const file of this.touched) project.files.recheck(file);
    this.touched.clear();
    const watcher: LoadWatcher = {
      onProgress: (message, fraction) => listener.onProgress({ message, fraction }),
      early: {
        isOpen: (path) => project.files.hasBufferAtEndOf(path),
        show: async (reports) => {
          this.ready = await project.analysis(reports);
          this.markReady();
          await listener.onAnalysis();
          // The client answers the announcement with requests, which should be served before the reading goes on.
          await setTimeoutPromise(timing.answer);
        },
      },
    };
    await (walk ? project.refresh(watcher) : project.refreshReports(watcher));
    const ref = project.settings.changedSince;
    const refs = ref === null ? undefined : await refPlaces(project.root, project.git, ref);
    this.plan = new WatchPlan(project, this.plan, refs);
    const { dueAt } = project.store;
    clearTimeout(this.patienceTimer);
    if (dueAt !== null && !this.closed)
      this.patienceTimer = setTimeout(() => this.schedule('walk', 0), dueAt - Date.now() + 5);
  }

  private watch(): void {
    this.watching = this.watching
      .then(async () => {
        if (await this.watcher.watch(this.plan.folders)) this.schedule('walk', timing.settle);
      })
      .catch((error: unknown) => this.listener.onError(error));
  }
}
