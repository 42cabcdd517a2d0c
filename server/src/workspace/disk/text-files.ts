import { closeSync, constants, fstatSync, openSync, readFileSync, readSync, type Stats } from 'node:fs';
import type { TextEdit } from '../../base/edit';
import { causeOf } from './listing';

export type Encoding = 'utf-8' | 'utf-16le' | 'utf-16be';

export interface TextFile {
  /** Without a byte order mark. Bytes that are not valid UTF-8 read as U+FFFD, as in an editor. */
  readonly text: string;
  readonly encoding: Encoding;
}

/** Larger files are bundles or data, not source. */
const largestText = 64 * 1024 * 1024;
const reused = Buffer.allocUnsafeSlow(256 * 1024);

/** Null when there is no text to be had. `onFailure` hears why, unless there is simply no such file. */
export function readText(
  absolutePath: string,
  onFailure?: (cause: string) => void,
): (TextFile & { readonly stats: Stats }) | null {
  let descriptor: number | undefined;
  try {
    // Without O_NONBLOCK, opening a named pipe would wait for a writer for ever.
    descriptor = openSync(absolutePath, constants.O_RDONLY | constants.O_NONBLOCK);
    const stats = fstatSync(descriptor);
    if (stats.isDirectory()) return null;
    if (!stats.isFile()) throw new Error('it is not a regular file');
    if (stats.size > largestText) throw new Error(`it is larger than ${largestText / 2 ** 20} MiB`);
    const bytes =
      stats.size < reused.length
        ? reused.subarray(0, readSync(descriptor, reused, 0, reused.length, 0))
        : readFileSync(descriptor);
    const { text, encoding } = decodeText(bytes.length === stats.size ? bytes : readFileSync(absolutePath));
    return { text, encoding, stats };
  } catch (error) {
    const cause = causeOf(error);
    if (cause !== null) onFailure?.(cause);
    return null;
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

export function decodeText(bytes: Buffer): TextFile {
  const { encoding, start } = layoutOf(bytes);
  if (encoding === 'utf-8') return { text: bytes.toString('utf8', start), encoding };
  const units = bytes.subarray(start, bytes.length - (bytes.length % 2));
  return { text: (encoding === 'utf-16be' ? Buffer.from(units).swap16() : units).toString('utf16le'), encoding };
}

/** Applies edits, with offsets into the decoded text, to the bytes themselves, so that no other byte can change. */
export function editBytes(bytes: Buffer, edits: readonly TextEdit[]): Buffer {
  const { encoding, start } = layoutOf(bytes);
  const { text } = decodeText(bytes);
  let offset = 0;
  let byte = start;
  const advance = (to: number): number => {
    if (to < offset || to > text.length) throw new Error('the edits overlap or lie outside its text');
    byte = encoding === 'utf-8' ? skipUtf8(bytes, byte, text.slice(offset, to)) : start + 2 * to;
    offset = to;
    return byte;
  };
  const parts: Buffer[] = [];
  let kept = 0;
  for (const edit of edits.toSorted((a, b) => a.start - b.start)) {
    parts.push(bytes.subarray(kept, advance(edit.start)), encode(edit.text, encoding));
    kept = advance(edit.end);
  }
  return Buffer.concat([...parts, bytes.subarray(kept)]);
}

function layoutOf(bytes: Buffer): { encoding: Encoding; start: number } {
  const first = bytes[0];
  const second = bytes[1];
  if (first === 0xef && second === 0xbb && bytes[2] === 0xbf) return { encoding: 'utf-8', start: 3 };
  if (first === 0xff && second === 0xfe) return { encoding: 'utf-16le', start: 2 };
  if (first === 0xfe && second === 0xff) return { encoding: 'utf-16be', start: 2 };
  // Without a mark, UTF-16 shows in the zero half of an ASCII first character.
  if (first !== 0 && second === 0) return { encoding: 'utf-16le', start: 0 };
  if (first === 0 && second !== 0) return { encoding: 'utf-16be', start: 0 };
  return { encoding: 'utf-8', start: 0 };
}

function encode(text: string, encoding: Encoding): Buffer {
  if (encoding === 'utf-8') return Buffer.from(text);
  return encoding === 'utf-16le' ? Buffer.from(text, 'utf16le') : Buffer.from(text, 'utf16le').swap16();
}

const replacementCharacter = '\ufffd';

/** The end of the bytes from `start` that decoded as `text`. One U+FFFD stands for one, two or three bytes. */
function skipUtf8(bytes: Buffer, start: number, text: string): number {
  let at = start;
  for (const [index, valid] of text.split(replacementCharacter).entries()) {
    if (index > 0) {
      const from = at;
      at += [3, 2].find((length) => bytes.toString('utf8', from, from + length) === replacementCharacter) ?? 1;
    }
    at += Buffer.byteLength(valid);
  }
  return at;
}
