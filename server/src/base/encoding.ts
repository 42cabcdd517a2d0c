import { getEncoding } from 'encoding-sniffer/sniffer';

/** Enough for the encoding in an XML declaration. Reading on, the sniffer would obey a `<meta charset>` in quoted HTML. */
export const sniffedBytes = 48;

const options = {
  /** UTF-8, unless a byte order mark or an XML declaration says otherwise. */
  report: { defaultEncoding: 'utf-8', maxBytes: sniffedBytes },
  /** UTF-8, unless a byte order mark says otherwise, as in an editor. */
  source: { userEncoding: 'utf-8', maxBytes: 3 },
};

/** The decoder for a file that starts with these bytes. It drops the byte order mark. */
export function decoderFor(start: Uint8Array, kind: keyof typeof options): InstanceType<typeof TextDecoder> {
  return new TextDecoder(getEncoding(start, options[kind]));
}
