import { sum } from '../../base/collections';
import { decoderFor, sniffedBytes } from '../../base/encoding';
import { ReportError, type ReportSource } from '../format';
import { limits } from '../limits';

/** The same report, and its siblings, as UTF-8 without a byte order mark, however it was saved. */
export function asUtf8(source: ReportSource): ReportSource {
  return {
    path: source.path,
    size: source.size,
    chunks: () => utf8Chunks(source),
    sibling: (path) => {
      const sibling = source.sibling(path);
      return sibling && asUtf8(sibling);
    },
  };
}

/** The text of a UTF-8 source, a chunk at a time. */
export async function* textChunks(source: ReportSource): AsyncGenerator<string> {
  // A decoder that streams is several times slower, so a character split between chunks is carried over by hand.
  let carried: Uint8Array = new Uint8Array(0);
  for await (const chunk of source.chunks()) {
    const bytes = carried.length === 0 ? chunk : joinBytes([carried, chunk]);
    let end = bytes.length;
    while (end > 0 && end > bytes.length - 3 && (bytes[end - 1] ?? 0) >> 6 === 0b10) end--;
    end = (bytes[end - 1] ?? 0) >= 0xc0 ? end - 1 : bytes.length;
    carried = copyBytes(bytes, end);
    yield decode(bytes.subarray(0, end));
  }
  if (carried.length > 0) yield decode(carried);
}

/** The first `length` characters at most, and whether they are the whole report. */
export async function readStart(source: ReportSource, length: number): Promise<{ text: string; whole: boolean }> {
  let text = '';
  for await (const chunk of textChunks(source)) {
    text += chunk;
    if (text.length > length) return { text: text.slice(0, length), whole: false };
  }
  return { text, whole: true };
}

const utf8Decoder = new TextDecoder('utf-8', { ignoreBOM: true });
const encoder = new TextEncoder();

export function decode(bytes: Uint8Array): string {
  return utf8Decoder.decode(bytes);
}

/** A real copy. On Node's buffers, `slice` shares the memory with the original. */
export function copyBytes(bytes: Uint8Array, start: number): Uint8Array {
  return new Uint8Array(bytes.subarray(start));
}

export function joinBytes(parts: readonly Uint8Array[]): Uint8Array {
  const joined = new Uint8Array(sum(parts, (part) => part.length));
  let at = 0;
  for (const part of parts) {
    joined.set(part, at);
    at += part.length;
  }
  return joined;
}

/**
 * A copy that does not keep alive the large chunk that the text was sliced from. V8 copies slices of under 13
 * characters anyway.
 */
export function detached(text: string): string {
  return text.length < 13 ? text : ` ${text}`.slice(1);
}

async function* utf8Chunks(source: ReportSource): AsyncGenerator<Uint8Array> {
  if (source.size > limits.reportBytes) {
    throw new ReportError(`it is larger than the limit of ${limits.reportBytes / 2 ** 30} GiB; split it into shards`);
  }
  let start: Uint8Array = new Uint8Array(0);
  let decoder: ReturnType<typeof decoderFor> | undefined;
  for await (const chunk of source.chunks()) {
    // The readers' loops are faster when they only ever see plain arrays, and never Node's buffers.
    let bytes: Uint8Array = new Uint8Array(chunk.buffer, chunk.byteOffset, chunk.length);
    if (!decoder) {
      start = joinBytes([start, bytes]);
      if (start.length < sniffedBytes) continue;
      decoder = decoderFor(start, 'report');
      bytes = start[0] === 0xef && start[1] === 0xbb && start[2] === 0xbf ? start.subarray(3) : start;
    }
    yield decoder.encoding === 'utf-8' ? bytes : encoder.encode(decoder.decode(bytes, { stream: true }));
  }
  const rest = decoder ? decoder.decode() : decoderFor(start, 'report').decode(start);
  if (rest !== '') yield encoder.encode(rest);
}
