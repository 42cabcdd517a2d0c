// Each line of a log is sealed with its digest, so a line that a kill cut short or a disk damaged is simply not read.
import { createHash } from 'node:crypto';
import type { ResultBatch } from '../../model/results';
import { linesOf } from '../../results/stored-form';

export const sealLength = 16;

export function sealOf(json: string | Buffer): string {
  return createHash('sha1').update(json).digest('hex').slice(0, sealLength);
}

/** `written` has the ids of the lines that the log holds already, and gains these. */
export function logText(batches: readonly ResultBatch[], written: Set<string>): string {
  const jsons = batches.flatMap((batch) => linesOf(batch, written)).map((line) => JSON.stringify(line));
  return jsons.map((json) => `${sealOf(json)}${json}\n`).join('');
}
