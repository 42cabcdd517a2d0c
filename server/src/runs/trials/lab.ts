// The one queue of a folder, with the copies and the warm runners that its jobs use.
import { remembered } from '../../base/collections';
import type { Root } from '../../workspace/disk/root';
import { Bench, type BenchJob } from '../../workspace/trials/bench';
import { takeTurn } from '../../workspace/trials/copy-slots';

/** A test runner that can stay alive between runs in one copy. */
export interface Warm {
  readonly isWarm: boolean;
  stop(): Promise<void>;
}

export interface Station {
  readonly bench: Bench;
  /** By the key of the command that they stand in for. */
  readonly runners: Map<string, Warm>;
}

const idleMilliseconds = 10 * 60_000;
const labs = new Map<string, Lab>();

/** Ends every warm runner, as when the editor closes. The jobs must have been cancelled. */
export async function closeLabs(): Promise<void> {
  await Promise.all([...labs.values()].map((lab) => lab.rest(false)));
}

export class Lab {
  private stations: (Promise<Station> | undefined)[] = [];
  private last: Promise<unknown> = Promise.resolve();
  private waiting = 0;
  private timer: NodeJS.Timeout | undefined;

  private constructor(
    private readonly root: Root,
    private readonly top: string,
  ) {}

  static of(root: Root, top: string): Lab {
    return remembered(labs, `${root.realPath}\0${top}`, () => new Lab(root, top));
  }

  /** Runs a job once those before it have ended, also in other processes. Cancelling ends the wait. */
  async inTurn<Result>(signal: AbortSignal, onWait: () => void, job: () => Promise<Result>): Promise<Result> {
    if (this.waiting > 0) onWait();
    return this.enqueue(signal, async () => {
      const endTurn = await takeTurn(this.top, signal, onWait);
      return job().finally(endTurn);
    });
  }

  /** Only the job whose turn it is may call this. */
  async station(number: number, job: BenchJob): Promise<Station> {
    const station = await (this.stations[number] ??= Bench.open(this.root, this.top).then((bench) => ({
      bench,
      runners: new Map(),
    })));
    await station.bench.begin(job);
    return station;
  }

  /** Releases the copies. With `keepsWarm` and a warm runner, they are released only after ten idle minutes. */
  rest(keepsWarm: boolean): Promise<void> {
    // The waiting job will use the copies, and release them afterwards.
    if (keepsWarm && this.waiting > 0) return Promise.resolve();
    return this.enqueue(new AbortController().signal, async () => {
      const all = await Promise.all(this.stations.map(async (station) => station?.catch(() => undefined)));
      const stays = keepsWarm && all.some((one) => [...(one?.runners.values() ?? [])].some(({ isWarm }) => isWarm));
      if (stays) return void (this.timer = setTimeout(() => void this.rest(false), idleMilliseconds).unref());
      this.stations = [];
      await Promise.all(
        all.map(async (station) => {
          await Promise.all([...(station?.runners.values() ?? [])].map((runner) => runner.stop()));
          await station?.bench.close();
        }),
      );
    });
  }

  private enqueue<Result>(signal: AbortSignal, job: () => Promise<Result>): Promise<Result> {
    const before = this.last;
    const leaving = new AbortController();
    const cancelled = new Promise((resolve) => signal.addEventListener('abort', resolve, { signal: leaving.signal }));
    this.waiting++;
    const result = Promise.race([before, cancelled])
      .then(() => {
        leaving.abort();
        signal.throwIfAborted();
        clearTimeout(this.timer);
        return job();
      })
      .finally(() => this.waiting--);
    this.last = Promise.allSettled([before, result]);
    return result;
  }
}
