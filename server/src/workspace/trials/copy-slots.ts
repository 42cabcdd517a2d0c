// Where copies are kept. Each trial has a folder to itself, and the next one in the same project finds it again.
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { stableHash } from '../../base/hash';
import { entriesOf, orNull, statOf, succeeds } from '../disk/listing';
import { realPathOf, within } from '../disk/root';
import { readJsonFile } from '../disk/text-files';
import { tryLock } from '../disk/write-lock';
import { cacheHome } from '../history/cache';
import { pauseEvery } from '../process/pauses';

export interface Slot<State> {
  readonly folder: string;
  /** What the last trial here left. Null when there was none, or it did not end in order; the folder is then empty. */
  readonly state: State | null;
  /** Whether another trial may have taken the folder meanwhile, as after the machine has slept. */
  isLost(): boolean;
  release(state: State): Promise<void>;
}

const stateFile = 'state-2.json';
const aboutFile = 'about.json';
const slotLock = { stale: 60_000, update: 3000 };
const mostKept = 16;
const mostBytes = 10 * 1024 ** 3;
const keptMilliseconds = 14 * 24 * 3600_000;

export async function takeSlot<State>(original: string): Promise<Slot<State>> {
  const home = copiesFolder(original);
  if (home === null) {
    const folder = realpathSync.native(mkdtempSync(join(tmpdir(), 'unproven-try-')));
    return { folder, state: null, isLost: () => false, release: () => remove(folder) };
  }
  for (let number = 0; ; number++) {
    const folder = join(home, `${stableHash(original)}-${number}`);
    let isLost = false;
    const unlock = await tryLock(folder, { ...slotLock, onCompromised: () => (isLost = true) });
    if (unlock === null) continue;
    const path = join(folder, stateFile);
    const state = (readJsonFile(path) as State | undefined) ?? null;
    await remove(state === null ? folder : path);
    mkdirSync(folder, { recursive: true });
    return {
      folder,
      state,
      isLost: () => isLost,
      async release(next) {
        if (!isLost) orNull(() => writeFileSync(path, JSON.stringify(next)));
        await noteSize(folder, original);
        await unlock();
        await removeUnusedCopies();
      },
    };
  }
}

/**
 * Waits until no other process is testing this project, since two test runs could need the same ports. Returns the
 * function that releases the lock.
 */
export async function takeTurn(
  original: string,
  signal: AbortSignal,
  onWait: () => void,
): Promise<() => Promise<void>> {
  const home = copiesFolder(original);
  for (; home !== null; await sleep(100, undefined, { signal })) {
    const unlock = await tryLock(join(home, `${stableHash(original)}-turn`), { ...slotLock, stale: 10_000 });
    if (unlock !== null) return unlock;
    onWait();
  }
  return () => Promise.resolve();
}

/** Null when the cache cannot be written, or lies in the project. */
function copiesFolder(original: string): string | null {
  const folder = join(cacheHome(), 'copies');
  if (within(original, realPathOf(cacheHome()) ?? folder) !== null) return null;
  // Copies hold source code and local settings, so other users of the machine may not read them.
  return succeeds(() => mkdirSync(folder, { recursive: true, mode: 0o700 })) ? realPathOf(folder) : null;
}

/** What is needed to decide whether a copy stays, without reading its state. */
interface About {
  readonly original: string;
  readonly bytes: number;
}

/** Measuring walks the whole copy, so it is done at most once in ten minutes. */
async function noteSize(folder: string, original: string): Promise<void> {
  const path = join(folder, aboutFile);
  if (Date.now() - (statOf(path)?.mtimeMs ?? 0) < 600_000) return;
  const [folders, pause] = [[folder], pauseEvery(10)];
  let bytes = 0;
  for (const parent of folders) {
    for (const entry of entriesOf(parent)) {
      if (entry.isDirectory()) folders.push(join(parent, entry.name));
      else if (entry.isFile()) bytes += statOf(join(parent, entry.name))?.size ?? 0;
    }
    await pause();
  }
  succeeds(() => writeFileSync(path, JSON.stringify({ original, bytes } satisfies About)));
}

/** Removes the copies whose projects are gone, and those that are too old, too many or too large together. */
export async function removeUnusedCopies(): Promise<void> {
  const home = join(cacheHome(), 'copies');
  const folders = entriesOf(home)
    .filter(({ name }) => /^\w+-\d+$/.test(name))
    .map(({ name }) => ({ folder: join(home, name), usedAt: statOf(join(home, name))?.mtimeMs ?? 0 }))
    .sort((a, b) => b.usedAt - a.usedAt);
  const kept = { copies: 0, bytes: 0 };
  for (const { folder, usedAt } of folders) {
    const { original = home, bytes = 0 } = (readJsonFile(join(folder, aboutFile)) as About | undefined) ?? {};
    const fits = kept.copies < mostKept && kept.bytes + bytes <= mostBytes;
    if (fits && Date.now() - usedAt < keptMilliseconds && statOf(original) !== null) {
      kept.copies++;
      kept.bytes += bytes;
      continue;
    }
    const unlock = await tryLock(folder, slotLock).catch(() => null);
    if (unlock === null) continue;
    // Without its state, a folder that is only half removed is never trusted.
    if (succeeds(() => rmSync(join(folder, stateFile), { force: true }))) await remove(folder).catch(() => undefined);
    await unlock();
  }
}

function remove(path: string): Promise<void> {
  return rm(path, { recursive: true, force: true, maxRetries: 5 });
}
