import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { LockOptions } from 'proper-lockfile';
import { messageOf } from '../../base/words';

/**
 * Runs one action at a time for a root, across processes. Read the files to edit inside the action. The lock is an
 * empty folder in the root: the one place that all writers share, and git does not show empty folders.
 */
export async function withWriteLock<T>(root: string, action: () => Promise<T>): Promise<T> {
  const path = join(root, '.unproven.lock');
  // Waiters try one at a time. Two that found the same abandoned lock at once could otherwise both take it over.
  const leaveQueue = await take(`${path}-queue`);
  const release = await take(path).finally(leaveQueue);
  try {
    return await action();
  } finally {
    await release();
  }
}

/** Gives the function that releases the lock, or null when another process holds it. */
export async function tryLock(path: string, options: LockOptions): Promise<(() => Promise<void>) | null> {
  const { lock } = await import('proper-lockfile');
  try {
    const release = await lock(path, { realpath: false, onCompromised: () => undefined, ...options });
    return () => release().catch(() => undefined);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ELOCKED') return null;
    throw error;
  }
}

async function take(path: string): Promise<() => Promise<void>> {
  for (; ; await sleep(10 + Math.random() * 40)) {
    // A holder that stalls for five seconds loses the lock. It may go on, since `writeEdits` refuses a changed file.
    const release = await tryLock(path, { lockfilePath: path, stale: 5000, update: 1000 }).catch((error: unknown) => {
      throw new Error(`Cannot take the write lock ${path}: ${messageOf(error)}. Its folder must be writable.`);
    });
    if (release !== null) return release;
  }
}
