// Findings and baselines as plain data, for tests that need no project on disk.
import { SourceText } from '../../../server/src/base/source-text';
import { Baseline } from '../../../server/src/reviews/baseline/baseline';
import { type BaselineText, readBaseline } from '../../../server/src/reviews/baseline/baseline-text';
import { spellKey } from '../../../server/src/reviews/baseline/entry-keys';
import { MutantPlaces } from '../../../server/src/reviews/baseline/mutant-places';
import { skipKeyOf, titlesOf } from '../../../server/src/reviews/baseline/skip-keys';
import { entriesFor } from '../../../server/src/service/baseline/survey';
import { memoryFiles } from '../../support/memory-files';
import { syntax } from '../mutators/support';

export const unmarked = (source: string) => source.replace(/[«»]/g, '');

export const parsed = (...lines: string[]) =>
  readBaseline(new SourceText(['version = 1', ...lines].join('\n'))) as BaselineText;

export const finding = (kind: string, more = {}) => ({ kind, state: 'open', advisory: false, ...more });

/** A file with a survivor on each piece of code between `«` and `»`. `details` go to the mutants in turn. */
export function mutated(file: string, source: string, ...details: object[]) {
  const allMutants = [...source.matchAll(/«(.*?)»/gs)].map(({ index, 1: code }, at) => {
    const start = index - 2 * at;
    return { mutator: 'Swap', replacement: '0', range: { start, end: start + code.length }, ...details[at] };
  });
  const findings = allMutants.map((mutant) => finding('survivor', { mutant }));
  return { file, text: new SourceText(unmarked(source)), allMutants, findings };
}

export function keysOf({ file, text, allMutants }: ReturnType<typeof mutated>) {
  const places = MutantPlaces.bySpelling(file, text, allMutants);
  return allMutants.flatMap((mutant) =>
    mutant.range ? { about: 'mutant' as const, ...places.siteOf(places.spotOf(mutant, mutant.range)) } : [],
  );
}

/** The lines of a baseline that tolerate the marked survivors of these files. */
export function recorded(sources: Record<string, string>) {
  return Object.entries(sources).flatMap(([file, source]) => [
    `["${file}".in.any]`,
    ...keysOf(mutated(file, source)).map((key) => `${spellKey(key)} = "survives"`),
  ]);
}

/** The same in version 2, whose keys name the shape of the code too. */
export async function recordedWithShapes(sources: Record<string, string>) {
  const lines: string[] = [];
  for (const [file, source] of Object.entries(sources)) {
    const own = mutated(file, source);
    for (const mutant of own.allMutants) mutant.original = own.text.slice(mutant.range);
    const entries = await entriesFor(own, { project: { syntax } });
    lines.push(`["${file}".in.any]`, ...entries.map(({ spelling }) => `${spelling} = "survives"`));
  }
  return lines;
}

export const sourcesOf = (sources: Record<string, string>) => ({
  files: memoryFiles(Object.fromEntries(Object.entries(sources).map(([file, source]) => [file, unmarked(source)]))),
  syntax,
});

/** For each marked survivor of `now`, whether a baseline of those of `before` tolerates it. */
export async function tolerated(before: Record<string, string>, now: Record<string, string>) {
  const [baseline, sources, moves] = [new Baseline([parsed(...recorded(before))]), sourcesOf(now), new Map()];
  const all: boolean[] = [];
  for (const [file, source] of Object.entries(now)) {
    const own = mutated(file, source);
    const matches = await baseline.match(own, sources, moves);
    all.push(...own.findings.map((one) => matches.has(one)));
  }
  return all;
}
/** A reported skip, by constructs in its own file with these fingerprints. */
export function skipped(file: string | null, titles: string, fingerprints: string[] = [], more = {}) {
  const constructs = fingerprints.map((fingerprint) => ({ file, construct: { fingerprint } }));
  const test = file === null ? titles : `${file}::${titles}`;
  return finding('skip', { file, skip: { test, marker: null, reported: true, constructs, ...more } });
}

/** The lines of a baseline that tolerate these skips. */
export function recordedSkips(...skips: ReturnType<typeof skipped>[]) {
  return skips.flatMap(({ file, skip }) => [
    `["${file ?? ''}".in."${titlesOf(file, skip)}"]`,
    `${spellKey(skipKeyOf(file, skip))} = "skipped"`,
  ]);
}
