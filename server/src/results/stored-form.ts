// The store's line format. Each line holds one record, and refers by id to records on earlier lines.
import { onceForEach, remembered } from '../base/collections';
import { stableHash } from '../base/hash';
import { SourceText } from '../base/source-text';
import type { AtBase, MutantStatus } from '../model/facts';
import type { Basis, DigestSet, FileVersion, Listing, Result, ResultBatch, TestVerdict } from '../model/results';

type StoredResult = readonly [
  start: number,
  end: number,
  replacement: string | null,
  mutator: string,
  status: MutantStatus,
  basis: number,
  isConfirmed: 0 | 1,
  name?: string | null,
  description?: string | null,
  coveredBy?: readonly number[],
  atBase?: AtBase,
];

export type StoredLine = { readonly id: string } & (
  | { readonly kind: 'set'; readonly digests: readonly string[]; readonly sets: readonly string[] }
  | (Omit<FileVersion, 'text'> & { readonly kind: 'version'; readonly text: string })
  | (Pick<ResultBatch, 'at' | 'tool' | 'toolFolder' | 'pulledFrom'> & {
      readonly kind: 'batch';
      readonly version: string;
      readonly listing: Listing | null;
      readonly bases: readonly (Omit<Basis, 'tests'> & { readonly tests: string })[];
      readonly results: readonly StoredResult[];
      readonly tests?: readonly (Omit<TestVerdict, 'basis'> & { readonly basis: number })[];
    })
);

const idOfVersion = onceForEach(({ file, text }: FileVersion) => stableHash(file, text.text));

/** The lines for a batch. Skips the records whose ids are in `written`, and adds the new ids to it. */
export function linesOf(batch: ResultBatch, written: Set<string>): StoredLine[] {
  const lines: StoredLine[] = [];
  const add = (id: string, make: () => StoredLine): string => {
    if (!written.has(id)) lines.push(make());
    written.add(id);
    return id;
  };
  const addSet = ({ id, digests, sets }: DigestSet): string =>
    add(id, () => ({ kind: 'set', id, digests, sets: sets.map(addSet) }));
  const { at, tool, toolFolder, listing, pulledFrom } = batch;
  const { file, text, units } = batch.version;
  const id = idOfVersion(batch.version);
  const version = add(id, () => ({ kind: 'version', id, file, text: text.text, units }));
  const indexes = new Map<Basis, number>();
  const results = batch.results.map((result): StoredResult => {
    const { range, replacement, mutator, status, basis, isConfirmed, name, description, coveredBy } = result;
    const index = basis === null ? -1 : remembered(indexes, basis, () => indexes.size);
    const always = [range.start, range.end, replacement, mutator, status, index, isConfirmed ? 1 : 0] as const;
    if (result.atBase !== undefined) return [...always, name, description, Array.from(coveredBy), result.atBase];
    const hasMore = name !== null || description !== null || coveredBy.length > 0;
    return hasMore ? [...always, name, description, Array.from(coveredBy)] : always;
  });
  const tests = batch.tests?.map((test) => ({ ...test, basis: remembered(indexes, test.basis, () => indexes.size) }));
  const bases = [...indexes.keys()].map((basis) => ({ ...basis, tests: addSet(basis.tests) }));
  const own = stableHash(version, String(at), JSON.stringify([listing, results, tests]));
  add(own, () => ({
    kind: 'batch',
    id: own,
    version,
    at,
    tool,
    toolFolder,
    listing,
    bases,
    results,
    tests,
    pulledFrom,
  }));
  return lines;
}

const none: readonly number[] = [];

/** Takes lines in the order in which they were written. */
export class LineReader {
  private readonly sets = new Map<string, DigestSet>();
  private readonly versions = new Map<string, FileVersion>();
  private readonly batches = new Set<string>();

  /** Null for a line that is not a batch, was read before, or refers to a version whose line was lost. */
  read(line: StoredLine): ResultBatch | null {
    const { id } = line;
    if (line.kind === 'set') {
      const sets = line.sets.flatMap((inner) => this.sets.get(inner) ?? []);
      if (sets.length === line.sets.length) remembered(this.sets, id, () => ({ id, digests: line.digests, sets }));
    } else if (line.kind === 'version') {
      remembered(this.versions, id, () => ({ file: line.file, units: line.units, text: new SourceText(line.text) }));
    } else if (!this.batches.has(id) && this.versions.has(line.version)) {
      this.batches.add(id);
      const bases = line.bases.map((basis) => {
        const tests = this.sets.get(basis.tests);
        return tests && { ...basis, tests };
      });
      const { at, tool, toolFolder, listing } = line;
      const results = line.results.map(
        (stored): Result => ({
          range: { start: stored[0], end: stored[1] },
          replacement: stored[2],
          mutator: stored[3],
          status: stored[4],
          basis: bases[stored[5]] ?? null,
          isConfirmed: stored[6] === 1,
          name: stored[7] ?? null,
          description: stored[8] ?? null,
          coveredBy: stored[9] ?? none,
          atBase: stored[10],
          line: null,
        }),
      );
      const tests = line.tests?.flatMap((test) => {
        const basis = bases[test.basis];
        return basis === undefined ? [] : { ...test, basis };
      });
      const version = this.versions.get(line.version) as FileVersion;
      return { version, at, tool, toolFolder, listing, results, tests, pulledFrom: line.pulledFrom };
    }
    return null;
  }
}
