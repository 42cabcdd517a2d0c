import * as z from 'zod/mini';
import { byText, groupBy } from '../../base/collections';
import { joinPath } from '../../base/paths';
import { messageOf } from '../../base/words';
import { isObject } from '../../formats/input/shape';
import { languageOf } from '../../languages/registry';
import type { ProjectFiles } from '../../model/project-files';
import { coverageOf, type Figure, percentOf, shownPercent } from './figures';
import type { Verdict } from './verdict';

export const manifestFile = 'unproven-manifest.json';
const coverageManifestFile = 'docs/coverage.json';
const witnessesFile = 'docs/witnesses.json';

const percentagesByLanguage = z.record(z.string(), z.number().check(z.gte(0), z.lte(100)));
/** The total includes skipped tests. */
const testCounts = z.object({ passed: z.number(), total: z.number() });
const manifestForm = z.object({
  version: z.literal(1),
  coverage: percentagesByLanguage,
  mutation: z.nullable(z.object({ score: z.number(), reviewed: z.number() })),
  tests: z.nullable(testCounts),
  unreviewedSkips: z.number(),
});

/** The figures that a project commits, so that its badges need no service and cannot drift unnoticed. */
export type Manifest = z.infer<typeof manifestForm>;

/** Percentages may wander this many points. Counts must be equal. */
const tolerance = 0.5;

export function manifestOf(verdict: Verdict): Manifest {
  const { mutation, evidence, findings } = verdict;
  const { tests } = evidence;
  return {
    version: 1,
    coverage: Object.fromEntries(coverageByLanguage(verdict, shownPercent)),
    mutation:
      mutation === null || mutation.total === 0 ? null : { score: shownPercent(mutation), reviewed: mutation.reviewed },
    tests: tests === null ? null : { passed: tests.passed, total: tests.passed + tests.failed + tests.skipped },
    unreviewedSkips: findings.filter(({ kind, state }) => kind === 'skip' && state === 'open').length,
  };
}

/** One sentence for each committed figure that the fresh run does not bear out. */
export function driftOf(verdict: Verdict, files: ProjectFiles): string[] {
  const { scope } = verdict.evidence;
  const recorded = readManifest(files, scope);
  const percentages = readCoverageManifest(files, scope);
  if (recorded === null && percentages === null)
    throw new Error(`There is no ${manifestFile} to check. Write it with \`unproven manifest\`.`);
  const fresh = manifestOf(verdict);
  const coverage = coverageByLanguage(verdict, percentOf);
  const drift: string[] = [];
  const compare = (what: string, then?: number, now?: number, allowed = 0, file = manifestFile): void => {
    // Rounding keeps floating-point error, as in 64.4 − 63.9, from exceeding the tolerance.
    const change = Number(((now ?? Number.NaN) - (then ?? Number.NaN)).toFixed(9));
    const distance = Math.abs(change);
    if (then === now || distance <= allowed) return;
    const today = now === undefined ? 'none' : Math.round(now * 100) / 100;
    const way = Number.isNaN(change) ? '' : `: ${change > 0 ? 'up' : 'down'} by ${Math.round(distance * 100) / 100}`;
    // Only the manifest is ours to write.
    const remedy = file === manifestFile ? '' : ' Edit that file to record it.';
    drift.push(
      `${joinPath(scope, file)} has ${then ?? 'no figure'} for ${what}, but this run gives ${today}${way}.${remedy}`,
    );
  };
  for (const [language, then] of Object.entries(percentages ?? {}))
    compare(`${language} coverage`, then, coverage.get(language), tolerance, coverageManifestFile);
  if (recorded === null) return drift;
  for (const language of new Set([...Object.keys(recorded.coverage), ...coverage.keys()]))
    compare(`${language} coverage`, recorded.coverage[language], coverage.get(language), tolerance);
  compare('the mutation score', recorded.mutation?.score, fresh.mutation?.score, tolerance);
  compare('reviewed mutants', recorded.mutation?.reviewed, fresh.mutation?.reviewed);
  compare('tests passed', recorded.tests?.passed, fresh.tests?.passed);
  compare('tests in all', recorded.tests?.total, fresh.tests?.total);
  compare('unreviewed skips', recorded.unreviewedSkips, fresh.unreviewedSkips);
  return drift;
}

export function readManifest(files: ProjectFiles, scope: string): Manifest | null {
  const file = joinPath(scope, manifestFile);
  const value = readObject(file, files);
  if (value === null) return null;
  if (typeof value.version === 'number' && value.version > 1)
    throw new Error(`${file} was written by a newer Unproven. Update this one.`);
  return checked(manifestForm, value, `${file} lacks some of its figures. Write it again with \`unproven manifest\`.`);
}

export function readCoverageManifest(files: ProjectFiles, scope: string): Manifest['coverage'] | null {
  const file = joinPath(scope, coverageManifestFile);
  const complaint = `${file} must map each language to a percentage, such as {"go": 90.4}.`;
  return checked(z.nullable(percentagesByLanguage), readObject(file, files), complaint);
}

export function readWitnesses(files: ProjectFiles, scope: string): Manifest['tests'] {
  const file = joinPath(scope, witnessesFile);
  return checked(
    z.nullable(testCounts),
    readObject(file, files),
    `${file} must have the numbers "passed" and "total".`,
  );
}

function coverageByLanguage({ evidence }: Verdict, percent: (figure: Figure) => number): Map<string, number> {
  const languages = [...groupBy(evidence.files, ({ file }) => languageOf(file)?.id ?? 'other')].sort(([a], [b]) =>
    byText(a, b),
  );
  return new Map(
    languages.flatMap(([language, files]) => {
      const figure = coverageOf(files);
      return figure === null || figure.total === 0 ? [] : [[language, percent(figure)]];
    }),
  );
}

function readObject(file: string, files: ProjectFiles): Record<string, unknown> | null {
  const text = files.text(file);
  if (text === null) return null;
  try {
    const value: unknown = JSON.parse(text.text);
    if (isObject(value)) return value;
  } catch (error) {
    throw new Error(`${file} is not valid JSON: ${messageOf(error)}.`);
  }
  throw new Error(`${file} must hold a JSON object.`);
}

function checked<Value>(form: z.ZodMiniType<Value>, value: unknown, complaint: string): Value {
  const result = form.safeParse(value);
  if (!result.success) throw new Error(complaint);
  return result.data;
}
