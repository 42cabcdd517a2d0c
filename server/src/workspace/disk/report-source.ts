import { closeSync, constants, openSync, readSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import type { Pause } from '../../base/pause';
import type { ReportSource } from '../../formats/format';
import { statKeyOf, statOf } from './listing';
import { type Root, within } from './root';

const chunkSize = 64 * 1024;

export interface Reading {
  readonly root: Root;
  readonly pause: Pause;
  /** Receives the stat key of every file that the reader asks for, found or not. */
  readonly statKeys: Map<string, string>;
  readonly onBytes: (count: number) => void;
}

/** Null when there is no such regular file. */
export function reportSource(absolutePath: string, reading: Reading): ReportSource | null {
  const stats = statOf(absolutePath);
  reading.statKeys.set(absolutePath, statKeyOf(stats));
  if (stats?.isFile() !== true) return null;
  return {
    path: reading.root.nameOf(absolutePath),
    size: stats.size,
    chunks: () => chunksOf(absolutePath, Math.min(stats.size + 1, chunkSize), reading),
    sibling: (path) => {
      const sibling = resolve(dirname(absolutePath), path);
      // A report's own text names some siblings, and must not lead us to files elsewhere on the machine.
      const allowed = reading.root.relative(sibling) !== null || within(dirname(absolutePath), sibling) !== null;
      return allowed ? reportSource(sibling, reading) : null;
    },
  };
}

async function* chunksOf(absolutePath: string, size: number, { pause, onBytes }: Reading): AsyncIterable<Uint8Array> {
  const descriptor = openSync(absolutePath, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    const buffer = Buffer.allocUnsafe(size);
    for (let length = readSync(descriptor, buffer); length > 0; length = readSync(descriptor, buffer)) {
      yield buffer.subarray(0, length);
      onBytes(length);
      await pause();
    }
  } finally {
    closeSync(descriptor);
  }
}
