import { randomUUID } from 'node:crypto';
import { mkdtemp, readdir, realpath, rename, rm, rmdir, stat, utimes, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { stableHash } from '../../base/hash';
import { messageOf } from '../../base/words';

const heartbeatMilliseconds = 5_000;
/** A process id can be reused, so a holder that has been silent for this long is dead whatever its id says. */
const silenceMilliseconds = 120_000;

/**
 * Runs one action at a time for a root, across this user's processes. Read the files to edit inside the action.
 *
 * The lock is a temporary folder with one file in it, named after its holder. It is taken by renaming a prepared folder
 * into place, which fails while a holder's file is there. It is freed by deleting that file by name, so two processes
 * that both find the holder dead cannot free each other's lock.
 */
export async function withWriteLock<T>(root: string, action: () => Promise<T>): Promise<T> {
  const lock = join(tmpdir(), `unproven-lock-${stableHash(String(process.getuid?.()), await realpath(root))}`);
  const holder = `${process.pid}-${randomUUID()}`;
  try {
    while (!(await tryToTake(lock, holder))) await sleep(10 + Math.random() * 40);
  } catch (error) {
    throw new Error(`Cannot take the write lock ${lock}: ${messageOf(error)}. Set TMPDIR to a writable folder.`);
  }
  const heartbeat = setInterval(() => {
    utimes(join(lock, holder), new Date(), new Date()).catch(() => undefined);
  }, heartbeatMilliseconds).unref();
  try {
    return await action();
  } finally {
    clearInterval(heartbeat);
    await free(lock, holder);
  }
}

async function tryToTake(lock: string, holder: string): Promise<boolean> {
  const holders = await readdir(lock).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== 'ENOENT') throw error;
    return [];
  });
  for (const other of holders) {
    if (await isAlive(lock, other)) return false;
    await free(lock, other);
  }
  // Windows does not rename a folder over an empty one.
  await rmdir(lock).catch(() => undefined);
  const prepared = await mkdtemp(`${lock}-`);
  try {
    await writeFile(join(prepared, holder), '');
    await rename(prepared, lock);
    return true;
  } catch (error) {
    await rm(prepared, { recursive: true, force: true });
    const taken = process.platform === 'win32' ? ['EPERM', 'EEXIST', 'ENOTEMPTY'] : ['EEXIST', 'ENOTEMPTY'];
    if (taken.includes((error as NodeJS.ErrnoException).code ?? '')) return false;
    throw error;
  }
}

async function isAlive(lock: string, holder: string): Promise<boolean> {
  try {
    // Signal 0 sends nothing. It only asks whether the process exists.
    process.kill(Number.parseInt(holder, 10), 0);
    return Date.now() - (await stat(join(lock, holder))).mtimeMs < silenceMilliseconds;
  } catch {
    return false;
  }
}

async function free(lock: string, holder: string): Promise<void> {
  await rm(join(lock, holder), { force: true });
  await rmdir(lock).catch(() => undefined);
}
