import { applyEdits, type FileEdit } from '../../../server/src/base/edit';
import type { Mutant, ReviewProblem } from '../../../server/src/model/finding';
import { Suppressions } from '../../../server/src/mutators/suppressions';
import { createSyntax } from '../../../server/src/workspace/disk/grammars';
import { memoryFiles } from '../../support/memory-files';

export const syntax = createSyntax();

export function mutant(fields: Partial<Mutant>): Mutant {
  return {
    id: JSON.stringify(fields),
    tool: 'stryker',
    mutator: 'EqualityOperator',
    status: 'survived',
    file: null,
    range: null,
    outdated: false,
    original: null,
    replacement: null,
    description: null,
    name: null,
    report: 'report.json',
    toolFolder: '',
    coveredBy: [],
    ...fields,
  };
}

/** An environment with mutmut 3.6 or later. */
const currentMutmut = {
  '.venv/pyvenv.cfg': 'version = 3.13.1\n',
  '.venv/lib/python3.13/site-packages/mutmut/mutation/pragma_handling.py': '',
};

export function suppressions(files: Record<string, string>) {
  return new Suppressions({ files: memoryFiles({ ...currentMutmut, ...files }), syntax });
}

export function edited(files: Record<string, string>, edits: readonly FileEdit[]) {
  const changed = edits.map(({ file, base, edits }) => [file, applyEdits(base?.text ?? '', edits)]);
  return { ...files, ...Object.fromEntries(changed) } as Record<string, string>;
}

/** The mutants where they are after the edits, as the analysis would place them. */
export function moved(mutants: readonly Mutant[], edits: readonly FileEdit[]) {
  return mutants.map((one) => {
    const own = edits.filter(({ file }) => file === one.file).flatMap((edit) => edit.edits);
    const shift = (offset: number) =>
      own
        .filter(({ end }) => end <= offset)
        .reduce((sum, { start, end, text }) => sum + text.length - (end - start), 0);
    const { start, end } = one.range!;
    return { ...one, range: { start: start + shift(start), end: end + shift(end - 1) } };
  });
}

/** Marks the targets, and gives the project as it is afterwards. */
export async function mark(files: Record<string, string>, mutants: Mutant[], targets: Mutant[], reason: string) {
  const plan = await suppressions(files).plan(
    targets,
    async (file) => mutants.filter((one) => one.file === file),
    reason,
  );
  if ('unavailable' in plan) throw new Error(plan.unavailable);
  return { ...plan, files: edited(files, plan.edits), mutants: moved(mutants, plan.edits) };
}

/** Removes the review of one mutant, and gives the project as it is afterwards. */
export async function reopen(files: Record<string, string>, mutants: Mutant[], id: string) {
  const target = mutants.find((one) => one.id === id)!;
  const { reviews } = await suppressions(files).judgeSource(target.file!, mutants);
  const plan = await suppressions(files).planRemoval(reviews.get(target)!, async () => mutants);
  if ('refused' in plan) throw new Error(plan.refused);
  return { files: edited(files, plan.edits), mutants: moved(mutants, plan.edits) };
}

/** The reason of each reviewed mutant, by its id. */
export async function reasons(files: Record<string, string>, mutants: Mutant[]) {
  const { reviews } = await suppressions(files).judgeSource(mutants[0].file!, mutants);
  return Object.fromEntries([...reviews].map(([one, review]) => [one.id, review.reason]));
}

/** Each problem as the text that it marks, its message, and what each of its fixes makes of the file. */
export function shown(files: Record<string, string>, problems: readonly ReviewProblem[]) {
  return problems.map(({ file, range, message, advisory, fixes }) => ({
    at: files[file].slice(range.start, range.end),
    message,
    advisory,
    fixes: Object.fromEntries(fixes.map(({ title, edits }) => [title, edited(files, edits)[file]])),
  }));
}
