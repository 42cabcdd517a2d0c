import type { ReportSource } from '../../server/src/formats/format';
import { folderOf, joinPath } from '../../server/src/base/paths';

export type Content = string | Uint8Array;

/**
 * A report held in memory. `others` are its possible siblings, by their paths from the root. As with a file on disk,
 * each chunk overwrites the one before, so a reader that keeps a chunk without copying it goes wrong here too.
 */
export function memorySource(
  path: string,
  content: Content,
  others: Record<string, Content> = {},
  chunkBytes = 65_536,
): ReportSource {
  const bytes = typeof content === 'string' ? Buffer.from(content) : content;
  return {
    path,
    size: bytes.length,
    async *chunks() {
      const buffer = Buffer.alloc(Math.min(chunkBytes, bytes.length));
      for (let at = 0; at < bytes.length; at += chunkBytes) {
        const chunk = bytes.subarray(at, at + chunkBytes);
        buffer.set(chunk);
        yield buffer.subarray(0, chunk.length);
      }
    },
    sibling(relative) {
      const file = joinPath(folderOf(path), relative);
      return Object.hasOwn(others, file) ? memorySource(file, others[file], others, chunkBytes) : null;
    },
  };
}
