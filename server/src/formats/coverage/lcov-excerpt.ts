import type { ReportExcerpt, ReportSource } from '../format';
import { lineFeed, readLineBlocks } from '../input/lines';
import { decode, joinBytes } from '../input/utf8';

const [F, S, colon] = [70, 83, 58];

/**
 * The sections of the wanted files, found by looking at nothing but the `SF:` lines. What stands before the first
 * section is kept too, and so is the end of the last section, which shows whether the file was cut.
 */
export async function lcovExcerpt(source: ReportSource, isWanted: (path: string) => boolean): Promise<ReportExcerpt> {
  const kept: Uint8Array[] = [];
  const paths = new Set<string>();
  let path: string | null = null;
  /** The current section's bytes from earlier blocks. */
  let carried: Uint8Array[] = [];
  await readLineBlocks(source, (block) => {
    let start = 0;
    for (let at = block.indexOf(S); at >= 0; at = block.indexOf(S, at + 1)) {
      if (block[at + 1] !== F || block[at + 2] !== colon || (at > 0 && block[at - 1] !== lineFeed)) continue;
      if (path === null || isWanted(path)) kept.push(...carried, new Uint8Array(block.subarray(start, at)));
      path = decode(block.subarray(at + 3, block.indexOf(lineFeed, at))).trim();
      paths.add(path);
      carried = [];
      start = at;
    }
    carried.push(new Uint8Array(block.subarray(start)));
  });
  const last = decode(joinBytes(carried));
  const ending = isWanted(path ?? '') ? last : last.replace(/^([^\n]*)\n[^]*(?=\nend_of_record)/, '$1');
  return { bytes: joinBytes([...kept, new TextEncoder().encode(ending)]), paths: [...paths] };
}
