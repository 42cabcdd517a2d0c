import type { SourceText } from '../../base/source-text';
import { excerpt } from '../../base/words';
import {
  type AtBase,
  baseOutcomes,
  type CoveringTest,
  type MutantSite,
  type MutantStatus,
  mutantStatuses,
  type MutatedFile,
  type MutationFacts,
  type ReportedMutant,
} from '../../model/facts';
import { type Format, ReportError } from '../format';
import { readJson } from '../input/json';
import { hasKey } from '../input/json-keys';
import { arrayOf, countOf, objectOf, optionalObjects, optionalString, stringOf, wordOf } from '../input/shape';
import { mutationFacts, noTests } from './mutation-facts';

export const checkedResultsName = 'unproven-results.json';
const version = 1;

/** The verdicts of a run's trials, as its record and its export hold them. Offsets count UTF-16 units of `source`. */
export interface CheckedResults {
  readonly tool: string;
  readonly subset: boolean;
  /** The tests that killed a mutant. `killedBy` is an index into this list. */
  readonly tests: readonly Pick<CoveringTest, 'name' | 'path'>[];
  readonly files: readonly {
    readonly path: string;
    readonly source: string;
    readonly mutants: readonly (MutantSite &
      Pick<ReportedMutant, 'mutator' | 'status' | 'name' | 'description' | 'atBase' | 'killedBy'>)[];
  }[];
}

export function writeCheckedResults({ tool, subset, tests, files }: CheckedResults): string {
  const entries = files.map(({ path, source, mutants }) => ({
    path,
    source,
    mutants: mutants.map(
      ({ range: { start, end }, replacement, mutator, status, name, description, atBase, killedBy }) => ({
        start,
        end,
        replacement,
        mutator,
        status,
        name: name ?? undefined,
        description: description ?? undefined,
        atBase,
        killedBy,
      }),
    ),
  }));
  return `${JSON.stringify({ unprovenResults: version, tool, subset, tests, files: entries })}\n`;
}

export const checkedResults: Format<MutationFacts> = {
  id: 'unproven-results',
  kind: 'mutation',
  foundAs: /^unproven-results\.json$/,
  names: /^unproven-results\.json$/,
  recognises: (head) => hasKey(head, 1, 'unprovenResults'),
  async read(source) {
    const report = objectOf(await readJson(source, { members: { files: { each: { shrink: fileOf } } } }), 'the report');
    if (report.unprovenResults !== version)
      throw new ReportError(`this release reads only version ${version} of these results. Update Unproven`);
    return mutationFacts({
      tool: stringOf(report.tool, '`tool`'),
      files: arrayOf(report.files, '`files`') as MutatedFile[],
      subset: report.subset !== false,
      tests: optionalObjects(report.tests).map(({ name, path }) => ({
        name: optionalString(name) ?? '',
        path: optionalString(path),
        line: null,
      })),
      corrects: true,
    });
  },
};

const statuses = new Map<unknown, MutantStatus>(mutantStatuses.map((status) => [status, status]));

function atBaseOf(value: unknown, what: string): AtBase {
  const { commit, outcome, killer } = objectOf(value, what);
  const known = new Map<unknown, AtBase['outcome']>(baseOutcomes.map((one) => [one, one]));
  return { commit: stringOf(commit, what), outcome: wordOf(outcome, what, known), killer: optionalString(killer) };
}

function fileOf(value: unknown): MutatedFile {
  const file = objectOf(value, 'an entry of `files`');
  const path = stringOf(file.path, 'the `path` of a file');
  const name = excerpt(path, 200);
  const source = stringOf(file.source, `\`source\` of ${name}`);
  const mutants = arrayOf(file.mutants, `\`mutants\` of ${name}`).map((entry, index) => {
    const what = `mutant ${index + 1} of ${name}`;
    const mutant = objectOf(entry, what);
    return {
      range: { start: countOf(mutant.start, `\`start\` of ${what}`), end: countOf(mutant.end, `\`end\` of ${what}`) },
      replacement: typeof mutant.replacement === 'string' ? mutant.replacement : null,
      mutator: stringOf(mutant.mutator, `\`mutator\` of ${what}`),
      status: wordOf(mutant.status, `\`status\` of ${what}`, statuses),
      name: optionalString(mutant.name),
      description: optionalString(mutant.description),
      atBase: mutant.atBase === undefined ? undefined : atBaseOf(mutant.atBase, `\`atBase\` of ${what}`),
      killedBy: typeof mutant.killedBy === 'number' ? mutant.killedBy : undefined,
      line: null,
      coveredBy: noTests,
    };
  });
  const fits = ({ range: { start, end } }: MutantSite, { text }: SourceText): boolean =>
    start <= end && end <= text.length;
  return { path, source, mutants, locate: (text) => mutants.map((mutant) => (fits(mutant, text) ? mutant : null)) };
}
