import type { ReportSource } from '../format';
import { lineFeed, readLineBlocks } from '../input/lines';
import { decode, joinBytes } from '../input/utf8';

const [F, S, colon] = [70, 83, 58];
const encoder = new TextEncoder();

/**
 * An LCOV report with the records of the wanted files alone, found by looking at nothing but the `SF:` lines. Every
 * path stays, since they are resolved together, and so does the last section, which shows whether the file was cut.
 */
export async function lcovExcerpt(source: ReportSource, isWanted: (path: string) => boolean): Promise<Uint8Array> {
  const parts: Uint8Array[] = [];
  let passedOver = '';
  let path: string | null = null;
  /** The current section's bytes from earlier blocks. */
  let carried: Uint8Array[] = [];
  const keep = (section: readonly Uint8Array[]): void => {
    parts.push(encoder.encode(passedOver), ...section);
    passedOver = '';
  };
  await readLineBlocks(source, (block) => {
    let start = 0;
    for (let at = block.indexOf(S); at >= 0; at = block.indexOf(S, at + 1)) {
      if (block[at + 1] !== F || block[at + 2] !== colon || (at > 0 && block[at - 1] !== lineFeed)) continue;
      if (path === null || isWanted(path)) keep([...carried, new Uint8Array(block.subarray(start, at))]);
      else passedOver += `SF:${path}\nend_of_record\n`;
      const end = block.indexOf(lineFeed, at);
      path = decode(block.subarray(at + 3, end < 0 ? block.length : end)).trim();
      carried = [];
      start = at;
    }
    carried.push(new Uint8Array(block.subarray(start)));
  });
  keep(carried);
  return joinBytes(parts);
}
