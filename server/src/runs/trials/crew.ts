// The workers of one job, each with a copy of its own.
import type { TestRun } from '../../model/trial';
import { cores } from '../../workspace/process/machine';
import type { BenchJob, Overlay } from '../../workspace/trials/bench';
import type { Trial } from './trial';
import { type CrewState, Worker } from './worker';

const mostWorkers = Math.min(cores, 8);

/** What tests say when they want a port or a file that another worker's tests are using. */
const contention =
  /EADDRINUSE|address already in use|database is locked|resource (?:temporarily unavailable|busy)|BindException/i;

class Contended extends Error {}

export interface Work<Item> {
  /** The queue, which may grow while the work is in progress. */
  readonly items: Item[];
  /** The estimated time for one item, and for starting another worker. */
  readonly milliseconds: { readonly each: number; readonly toJoin: number };
  run(worker: Worker, item: Item): Promise<void>;
  /** Called when a worker finds the queue empty. */
  finish?(worker: Worker): Promise<void>;
}

export class Crew {
  private readonly others: Promise<Worker>[] = [];
  private active = 0;
  private isSerial = false;

  private constructor(
    readonly first: Worker,
    private readonly shared: CrewState,
    private readonly job: BenchJob,
  ) {}

  /** Waits for the folder's queue. `base` is what the copies hold in place of the files on the disk. */
  static inTurn<Result>(
    trial: Trial,
    action: (crew: Crew) => Promise<Result>,
    base: Overlay = trial.base,
  ): Promise<Result> {
    const { lab, watcher } = trial;
    const onWait = (): void => watcher.onProgress?.('Waiting for other tests of this project to end');
    return lab.inTurn(watcher.signal, onWait, async () => {
      const job = { base, signal: watcher.signal, onLine: (line: string) => watcher.onLine?.(line) };
      const station = await lab.station(0, job);
      const shared = { trial, first: station.bench, passes: new Map(), bytes: new Map() };
      return action(new Crew(new Worker(station, shared), shared, job));
    });
  }

  /** Call with each failed run. If workers contended for a resource, it throws, and `share` retries with one worker. */
  checkAlone({ lines, tests }: TestRun): void {
    const said = [...lines, ...(tests ?? []).map(({ reason }) => reason ?? '')];
    if (this.active > 1 && said.some((line) => contention.test(line))) throw new Contended();
  }

  /** Works through the queue. More workers join while enough is left to be worth their start-up time. */
  async share<Item>(work: Work<Item>): Promise<void> {
    const { items, milliseconds } = work;
    const running: Promise<void>[] = [];
    const errors: unknown[] = [];
    let { each } = milliseconds;
    const recruit = (): void => {
      const number = running.length;
      const toJoin = this.others[number - 1] === undefined ? milliseconds.toJoin : 0;
      if (this.isSerial || number >= mostWorkers || items.length === 0 || (items.length * each) / number <= toJoin)
        return;
      running.push(serve(number).catch((error: unknown) => void errors.push(error)));
    };
    const serve = async (number: number): Promise<void> => {
      const worker = await (number === 0 ? this.first : this.worker(number));
      this.active++;
      try {
        for (let done = 0; items.length > 0 && errors.length === 0 && !(this.isSerial && this.active > 1); done++) {
          const [item, startedAt] = [items.shift() as Item, performance.now()];
          recruit();
          await work.run(worker, item).catch((error: unknown) => {
            if (!(error instanceof Contended)) throw error;
            this.isSerial = true;
            items.unshift(item);
          });
          // A worker's first item also pays for its start.
          if (done > 0) each = (each + performance.now() - startedAt) / 2;
        }
      } finally {
        this.active--;
      }
      if (errors.length === 0) await work.finish?.(worker);
    };
    do {
      running.length = 0;
      running.push(serve(0).catch((error: unknown) => void errors.push(error)));
      // The loop also waits for the workers that join meanwhile.
      for (const one of running) await one;
    } while (items.length > 0 && errors.length === 0);
    if (errors.length > 0) throw errors[0];
  }

  private worker(number: number): Promise<Worker> {
    const join = async (): Promise<Worker> =>
      new Worker(await this.shared.trial.lab.station(number, this.job), this.shared);
    return (this.others[number - 1] ??= join());
  }
}
