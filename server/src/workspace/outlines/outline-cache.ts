import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { append, onceForEach } from '../../base/collections';
import { stableHash } from '../../base/hash';
import type { SourceText } from '../../base/source-text';
import type { FileOutline } from '../../languages/language';
import type { OutlineJob, OutlineStore } from '../../languages/outline-jobs';
import { orNull } from '../disk/listing';
import type { Cache } from '../history/cache';

const name = 'outlines';
const slotLength = 16;
const jsonStart = slotLength + 43;
/**
 * Room for today's text, a report's and the merge base's, and a spare for when the editor and the command are different
 * builds.
 */
const linesPerSlot = 4;
const usualLimits = { bytes: 32 * 1024 * 1024, msBetweenSaves: 60_000 };

/**
 * A project's outlines from earlier runs, in one file with a line for each: a hash of the file's name, a seal, and JSON.
 * The seal is a digest of the build, the job with its text, and that JSON. A line is used only if its seal is right, so
 * one that is stale, damaged, cut or from another build is just not found, and writers need no lock.
 */
export class OutlineCache implements OutlineStore {
  /** The map has the most recently used slot last. Each slot has its most recently used line first. */
  private loaded: Map<string, Buffer[]> | undefined;
  private hasNews = false;
  private savedAt = -Infinity;

  constructor(
    private readonly cache: Cache,
    private readonly build: string,
    private readonly limits = usualLimits,
  ) {}

  get(job: OutlineJob): FileOutline | null {
    const line = this.slots
      .get(slotOf(job))
      ?.find((one) => one.toString('latin1', slotLength, jsonStart) === this.seal(job, one.subarray(jsonStart)));
    if (line === undefined) return null;
    this.putFirst(job, line);
    return JSON.parse(line.toString('utf8', jsonStart)) as FileOutline;
  }

  set(job: OutlineJob, outline: FileOutline): void {
    const json = `${JSON.stringify(outline)}\n`;
    this.putFirst(job, Buffer.from(slotOf(job) + this.seal(job, json) + json));
    this.hasNews = true;
  }

  /** An editor asks after every pause in typing, so all but the first request in a minute are passed over. */
  async save(): Promise<void> {
    if (!this.hasNews || performance.now() < this.savedAt + this.limits.msBetweenSaves) return;
    [this.hasNews, this.savedAt] = [false, performance.now()];
    let bytes = 0;
    for (const [slot, lines] of [...this.slots].reverse()) {
      for (const line of lines) bytes += line.length;
      if (bytes > this.limits.bytes) this.slots.delete(slot);
    }
    // Only a project that is new to the cache adds a file to it.
    if (!this.cache.keep(name)) this.cache.prune();
    const content = Buffer.concat([...this.slots.values()].flat());
    await writeFile(this.cache.pathOf(name), content, { mode: 0o600 }).catch(() => undefined);
  }

  private get slots(): Map<string, Buffer[]> {
    if (this.loaded !== undefined) return this.loaded;
    const slots = new Map<string, Buffer[]>();
    const bytes = orNull(() => readFileSync(this.cache.pathOf(name))) ?? Buffer.alloc(0);
    for (let start = 0, end = 0; (end = bytes.indexOf(10, start) + 1) > 0; start = end)
      append(slots, bytes.toString('latin1', start, start + slotLength), bytes.subarray(start, end));
    return (this.loaded = slots);
  }

  private putFirst(job: OutlineJob, line: Buffer): void {
    const slot = slotOf(job);
    const others = (this.slots.get(slot) ?? []).filter((other) => other !== line);
    this.slots.delete(slot);
    this.slots.set(slot, [line, ...others].slice(0, linesPerSlot));
  }

  private seal({ file, text, extent }: OutlineJob, json: string | Buffer): string {
    return createHash('sha256')
      .update(JSON.stringify([this.build, file, extent, digestOf(text)]))
      .update(json)
      .digest('base64url');
  }
}

const digestOf = onceForEach(({ text }: SourceText) => createHash('sha256').update(text, 'utf16le').digest('hex'));

function slotOf({ file, extent }: OutlineJob): string {
  return stableHash(file, extent);
}
