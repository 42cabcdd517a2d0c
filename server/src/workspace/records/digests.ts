import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { onceForEach } from '../../base/collections';
import type { SourceText } from '../../base/source-text';
import { familyOf } from '../../languages/code';
import { languageOf } from '../../languages/registry';
import { statOf } from '../disk/listing';

/** SHA-256 of the text in UTF-8, with `\n` for each line end, so that a checkout on another system has the same. */
export const digestOfText = onceForEach(({ text }: SourceText) =>
  createHash('sha256').update(text.replace(/\r\n?/g, '\n')).digest('hex'),
);

/** SHA-256 of a file's bytes. Null when it cannot be read. */
export async function digestOfFile(path: string): Promise<string | null> {
  if (statOf(path)?.isFile() !== true) return null;
  const hash = createHash('sha256');
  try {
    for await (const chunk of createReadStream(path)) hash.update(chunk as Buffer);
    return hash.digest('hex');
  } catch {
    return null;
  }
}

/** Reports can be about languages that we do not parse. */
const otherSource =
  /\.(?:[ch](?:c|h|pp|xx)?|mm?|cs|fs|vb|kts?|scala|groovy|clj|rb|php|swift|dart|exs?|erl|lua|pl|r|jl|zig|hs|ml|sol)$/i;

export function isSource(file: string): boolean {
  return languageOf(file) !== null || familyOf(file) !== null || otherSource.test(file);
}
