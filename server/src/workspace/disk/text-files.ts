import { closeSync, constants, fstatSync, openSync, readFileSync, readSync, type Stats } from 'node:fs';
import type { TextEdit } from '../../base/edit';
import { decoderFor } from '../../base/encoding';
import { parseOrUndefined } from '../../formats/input/json';
import { orNull } from './listing';

export interface TextFile {
  /** Without a byte order mark. Bytes that are not valid UTF-8 read as U+FFFD, as in an editor. */
  readonly text: string;
  readonly encoding: string;
}

/** Larger files are bundles or data, not source. */
const largestText = 64 * 1024 * 1024;
const reused = Buffer.allocUnsafeSlow(256 * 1024);

/** Null when the file cannot be read. `onFailure` is given the cause, unless the file does not exist. */
export function readText(
  absolutePath: string,
  onFailure?: (cause: string) => void,
): (TextFile & { readonly stats: Stats }) | null {
  let descriptor: number | undefined;
  const file = orNull(() => {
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
  }, onFailure);
  if (descriptor !== undefined) closeSync(descriptor);
  return file;
}

/** Undefined when the file cannot be read or is not JSON. */
export function readJsonFile(absolutePath: string): unknown {
  return parseOrUndefined(readText(absolutePath)?.text ?? '');
}

export function decodeText(bytes: Buffer): TextFile {
  const decoder = decoderFor(bytes, 'source');
  // With `stream`, half a UTF-16 unit at the end does not become a character, whose offset would lie outside the file.
  return { text: decoder.decode(bytes, { stream: decoder.encoding !== 'utf-8' }), encoding: decoder.encoding };
}

/** Applies edits, with offsets into the decoded text, to the bytes themselves, so that no other byte can change. */
export function editBytes(bytes: Buffer, edits: readonly TextEdit[]): Buffer {
  const { text, encoding } = decodeText(bytes);
  const mark = encode('\ufeff', encoding);
  const start = mark.equals(bytes.subarray(0, mark.length)) ? mark.length : 0;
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

function encode(text: string, encoding: string): Buffer {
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
