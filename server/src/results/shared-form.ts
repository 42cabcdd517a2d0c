// The format of pushed results. Anyone with push access may have written them, so everything is validated on reading.
import type { z as Zod } from 'zod';
import { remembered } from '../base/collections';
import { leavesRoot, normalisePath } from '../base/paths';
import { mutantStatuses } from '../model/facts';
import type { Basis, DigestSet, Result } from '../model/results';
import type { Shared, SharedFile } from '../model/shared';

const version = 1;
/** The sets that we write are nested four deep. */
const deepestSet = 8;

export function writeShared({ files, figures }: Shared): string {
  const sets: [id: string, digests: readonly string[], inner: number[]][] = [];
  const bases: [settings: string, tests: number, killer: readonly string[] | null][] = [];
  const [setIndexes, basisIndexes] = [new Map<string, number>(), new Map<string, number>()];
  const addSet = ({ id, digests, sets: inner }: DigestSet): number =>
    remembered(setIndexes, id, () => sets.push([id, digests, inner.map(addSet)]) - 1);
  // A killer is named by its titles in the source. The runner's name for it may hold a value from the environment.
  const addBasis = ({ settings, tests, killer }: Basis): number => {
    const own: (typeof bases)[number] = [settings, addSet(tests), killer && [killer.file, ...killer.titles]];
    return remembered(basisIndexes, JSON.stringify(own), () => bases.push(own) - 1);
  };
  const stored = files.map(({ units, mutants, coverage, ...file }) => ({
    ...file,
    units: units.map(({ start, end, name, isFunction, digest }) => [start, end, name, isFunction, digest]),
    mutants: mutants.map(({ results, ...own }) => ({
      ...own,
      results: results.map(({ range: { start, end }, replacement, mutator, status, basis, name, description }) => [
        start,
        end - start,
        replacement,
        mutator,
        status,
        basis === null ? null : addBasis(basis),
        name,
        description,
      ]),
    })),
    coverage: coverage && { ...coverage, covered: steps(coverage.covered), missed: steps(coverage.missed) },
  }));
  return JSON.stringify({ unprovenShared: version, sets, bases, files: stored, figures });
}

/** The pushed results, or the reason why they cannot be used. Throws for text that is not JSON. */
export async function readShared(text: string): Promise<Shared | string> {
  const { z } = await import('zod');
  const value: unknown = JSON.parse(text);
  const stated = z.object({ unprovenShared: z.number() }).safeParse(value).data?.unprovenShared ?? version;
  if (stated > version)
    return `it has version ${stated}, and this Unproven reads only up to version ${version}. Update Unproven`;
  const { data, error } = schemaOf(z).safeParse(value);
  if (data === undefined) return `\`${error.issues[0]?.path.slice(0, 4).join('.')}\` is not as it should be`;

  const sets: (DigestSet & { readonly depth: number })[] = [];
  for (const [id, digests, indexes] of data.sets) {
    const inner = indexes.flatMap((index) => sets[index] ?? []);
    const depth = inner.reduce((most, one) => Math.max(most, one.depth + 1), 0);
    if (inner.length < indexes.length || depth > deepestSet) return 'its sets of digests do not fit together';
    sets.push({ id, digests, sets: inner, depth });
  }
  const bases = data.bases.map(([settings, index, named]): Basis | null => {
    const [tests, [file, ...titles] = []] = [sets[index], named ?? undefined];
    const killer =
      file === undefined ? null : { file, titles, label: titles.join(' > ').replaceAll('\0', '…') || file };
    return tests === undefined ? null : { settings, tests, killer };
  });
  const files = data.files.map(
    ({ units, mutants, coverage, ...file }): SharedFile => ({
      ...file,
      units: units.map(([start, end, name, isFunction, digest]) => ({ start, end, name, isFunction, digest })),
      mutants: mutants.map(({ results, ...own }) => ({
        ...own,
        results: results.map(
          ([start, length, replacement, mutator, status, basis, name, description]): Result => ({
            range: { start, end: start + length },
            replacement,
            mutator,
            status,
            basis: bases[basis ?? -1] ?? null,
            name,
            description,
            isConfirmed: false,
            line: null,
            coveredBy: [],
          }),
        ),
      })),
      coverage: coverage && { ...coverage, covered: sums(coverage.covered), missed: sums(coverage.missed) },
    }),
  );
  return { files, figures: data.figures };
}

// oxlint-disable-next-line typescript/explicit-function-return-type -- The schema is the type.
function schemaOf(z: typeof Zod) {
  const whole = z.int().min(0);
  const words = z.string().max(100_000);
  const digest = z.string().max(64);
  const gitId = z.string().regex(/^[\da-f]{40}(?:[\da-f]{24})?$/);
  const isInside = (path: string): boolean =>
    normalisePath(path) === path && !leavesRoot(path) && !/[\\\0]|(?:^|\/)\.git(?:\/|$)/i.test(path);
  const path = z.string().max(4096).refine(isInside);
  const figure = z.object({ reached: whole, total: whole }).nullable();
  const result = z.tuple([
    whole,
    whole,
    words.nullable(),
    words,
    z.enum(mutantStatuses),
    whole.nullable(),
    words.nullable(),
    words.nullable(),
  ]);
  const file = z.object({
    file: path.min(1),
    blob: gitId,
    crlf: z.boolean(),
    commit: gitId,
    at: whole,
    units: z.array(z.tuple([whole, whole, words, z.boolean(), digest])),
    mutants: z.array(
      z.object({ tool: words, toolFolder: path, isWhole: z.boolean(), settings: digest, results: z.array(result) }),
    ),
    coverage: z
      .object({
        totals: z.object({ covered: whole, total: whole, unit: z.enum(['lines', 'statements']) }),
        covered: z.array(whole),
        missed: z.array(whole),
        partial: z.array(z.tuple([whole, whole, whole])),
      })
      .nullable(),
  });
  const tests = z.object({ passed: whole, skipped: whole }).nullable();
  return z.object({
    unprovenShared: z.literal(version),
    sets: z.array(z.tuple([digest, z.array(digest), z.array(whole)])),
    bases: z.array(z.tuple([digest, whole, z.tuple([path], words).nullable()])),
    files: z.array(file),
    figures: z.array(z.object({ commit: gitId, at: whole, coverage: figure, mutation: figure, tests })),
  });
}

/** Delta-encodes ascending numbers, which makes them compress far better. */
function steps(numbers: readonly number[]): number[] {
  return numbers.map((number, at) => number - (numbers[at - 1] ?? 0));
}

function sums(distances: readonly number[]): number[] {
  let total = 0;
  return distances.map((distance) => (total += distance));
}
