import type { Replay } from '../../model/trial';
import { stampOf, statOf } from '../disk/listing';
import type { Cache } from './cache';

const file = 'replays.json';
const mostRemembered = 5000;

/** The last verdict on each saved fault, by the fault's id. */
export class Replays {
  /** It is replaced when it is out of date, and is never edited. */
  all: ReadonlyMap<string, Replay> = new Map();
  readonly path: string;
  private stamp = stampOf(null);

  constructor(private readonly cache: Cache) {
    this.path = cache.pathOf(file);
  }

  /** Takes in what has been stored since. */
  refresh(): void {
    const stamp = stampOf(statOf(this.path));
    if (stamp !== this.stamp) this.all = this.cache.readRecord(file, isReplay);
    this.stamp = stamp;
  }

  /** False when the cache cannot be written. */
  record(id: string, replay: Replay): boolean {
    const replays = this.cache.readRecord(file, isReplay);
    replays.delete(id);
    return this.cache.writeRecord(file, new Map([...replays.set(id, replay)].slice(-mostRemembered)));
  }
}

function isReplay(value: unknown): value is Replay {
  const { at, noticed, tests, fingerprint } = (value ?? {}) as Partial<Replay>;
  const hasTests = Array.isArray(tests) && tests.every((test) => typeof test === 'string');
  return typeof at === 'number' && typeof noticed === 'boolean' && hasTests && typeof fingerprint === 'string';
}
