import { ReportError, type ReportSource } from '../format';
import { limits, pieceTooLong } from '../limits';
import { copyBytes, decode, joinBytes } from './utf8';

export const lineFeed = 10;
const carriageReturn = 13;

/**
 * Passes on the bytes in blocks of whole lines, each block ending in a line feed.
 * `ended` is false for a last line that had none of its own.
 */
export async function readLineBlocks(
  source: ReportSource,
  onBlock: (block: Uint8Array, ended: boolean) => void,
): Promise<void> {
  let carried: Uint8Array[] = [];
  let carriedBytes = 0;
  let lineEnd: number | undefined;
  for await (const saved of source.chunks()) {
    // A file's first line end says whether its lines end in a lone carriage return.
    if (lineEnd === undefined && saved.includes(lineFeed)) lineEnd = lineFeed;
    else if (lineEnd === undefined && saved.subarray(0, -1).includes(carriageReturn)) lineEnd = carriageReturn;
    const chunk = lineEnd === carriageReturn ? saved.map((byte) => (byte === carriageReturn ? lineFeed : byte)) : saved;
    const end = chunk.lastIndexOf(lineFeed) + 1;
    let start = 0;
    if (end > 0 && carried.length > 0) {
      start = chunk.indexOf(lineFeed) + 1;
      onBlock(joinBytes([...carried, chunk.subarray(0, start)]), true);
      carried = [];
      carriedBytes = 0;
    }
    if (start < end) onBlock(chunk.subarray(start, end), true);
    if (end < chunk.length) carried.push(copyBytes(chunk, end));
    carriedBytes += chunk.length - end;
    if (carriedBytes > limits.pieceBytes) throw pieceTooLong('a line');
  }
  if (carried.length > 0) onBlock(joinBytes([...carried, Uint8Array.of(lineFeed)]), false);
}

/** Passes on each line that is not blank, without its trailing space. An error from `onLine` gains the place. */
export async function readLines(
  source: ReportSource,
  onLine: (line: string, number: number, ended: boolean) => void,
): Promise<void> {
  let number = 0;
  await readLineBlocks(source, (block, ended) => {
    try {
      for (const raw of decode(block.subarray(0, -1)).split('\n')) {
        number++;
        // Files joined with `cat` bring their byte order marks along.
        const line = (raw.charCodeAt(0) === 0xfeff ? raw.slice(1) : raw).trimEnd();
        if (line !== '') onLine(line, number, ended);
      }
    } catch (error) {
      throw placed(error, `line ${number}`);
    }
  });
}

/** Prefixes a `ReportError`'s message with its location. Other errors are left unchanged. */
export function placed(error: unknown, place: string): unknown {
  if (error instanceof ReportError) error.message = `${place}: ${error.message}`;
  return error;
}
