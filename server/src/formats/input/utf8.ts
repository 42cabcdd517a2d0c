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

/** At least the first `length` characters, where there are that many, and whether that is all. */
export async function readStart(source: ReportSource, length: number): Promise<{ text: string; whole: boolean }> {
  let text = '';
  for await (const chunk of textChunks(source)) {
    text += chunk;
    if (text.length > length) return { text: text.slice(0, length), whole: false };
  }
  return { text, whole: true };
}

const decoder = new TextDecoder('utf-8', { ignoreBOM: true });

export function decode(bytes: Uint8Array): string {
  return decoder.decode(bytes);
}

/** `slice` would not do: on Node's buffers it shares the memory. */
export function copyBytes(bytes: Uint8Array, start: number): Uint8Array {
  return new Uint8Array(bytes.subarray(start));
}

export function joinBytes(parts: readonly Uint8Array[]): Uint8Array {
  const joined = new Uint8Array(parts.reduce((length, part) => length + part.length, 0));
  let at = 0;
  for (const part of parts) {
    joined.set(part, at);
    at += part.length;
  }
  return joined;
}

/** A copy that does not keep alive the large chunk that the text was sliced from. */
export function detached(text: string): string {
  return text.length < 13 ? text : ` ${text}`.slice(1);
}

const sniffedBytes = 64;

async function* utf8Chunks(source: ReportSource): AsyncGenerator<Uint8Array> {
  if (source.size > limits.reportBytes) {
    throw new ReportError(`it is larger than the limit of ${limits.reportBytes / 2 ** 30} GiB; split it into shards`);
  }
  let start: Uint8Array = new Uint8Array(0);
  let convert: Converter | null = null;
  for await (const chunk of source.chunks()) {
    // One class of array keeps the readers' loops monomorphic.
    const bytes = new Uint8Array(chunk.buffer, chunk.byteOffset, chunk.length);
    if (convert) {
      yield convert(bytes, false);
      continue;
    }
    start = start.length === 0 && bytes.length >= sniffedBytes ? bytes : joinBytes([start, bytes]);
    if (start.length < sniffedBytes) continue;
    convert = converterFor(start);
    yield withoutMark(convert(start, false));
  }
  const rest = convert ? convert(new Uint8Array(0), true) : withoutMark(converterFor(start)(start, true));
  if (rest.length > 0) yield rest;
}

type Converter = (bytes: Uint8Array, last: boolean) => Uint8Array;

function converterFor(start: Uint8Array): Converter {
  const encoding = encodingOf(start);
  if (encoding === 'utf-8') return (bytes) => bytes;
  const from = new TextDecoder(encoding);
  const to = new TextEncoder();
  return (bytes, last) => to.encode(from.decode(bytes, { stream: !last }));
}

function encodingOf(start: Uint8Array): string {
  const [first, second, third, fourth] = start;
  if ((first === 0xff && second === 0xfe) || (first && second === 0 && third && fourth === 0)) return 'utf-16le';
  if ((first === 0xfe && second === 0xff) || (first === 0 && second && third === 0 && fourth)) return 'utf-16be';
  const declaration = decode(start.subarray(0, sniffedBytes));
  return /^<\?xml[^>]*encoding=["'](?:iso-8859-1|windows-1252)["']/i.test(declaration) ? 'latin1' : 'utf-8';
}

function withoutMark(bytes: Uint8Array): Uint8Array {
  return bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf ? bytes.subarray(3) : bytes;
}
