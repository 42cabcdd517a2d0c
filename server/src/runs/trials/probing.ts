// Finds the mutants that the tests cannot notice because they never build, load or run their code.
import { didNotBuild } from '../../analysis/trials/run-outcome';
import { groupBy } from '../../base/collections';
import { buildMark, trapBefore, unbuildable } from '../../languages/probes';
import type { FileVersion } from '../../model/results';
import type { Alteration, Subject } from './subject';
import type { TestCommand } from './test-commands';
import type { Worker } from './worker';

/** The mutants in Rust code that this build leaves out, such as code behind a disabled feature. */
export async function unbuiltAmong(
  worker: Worker,
  command: TestCommand,
  subjects: readonly Subject[],
): Promise<Subject[]> {
  let marked: (Alteration & { readonly subject: Subject; readonly mark: string })[] = [];
  for (const subject of command.tested === null ? [] : subjects.filter(({ version }) => version.file.endsWith('.rs'))) {
    const { version } = subject;
    const root = await worker.trial.project.syntax.plainTree(version.file, version.text);
    const mark = `unproven-mark-${marked.length}.`;
    const edit = root && buildMark(root, subject.edit, mark);
    if (edit) marked.push({ version, edit, subject, mark });
  }
  // Each mark is a compile error. A failing crate stops its dependents from building, so repeat until no mark is
  // reported.
  while (marked.length > 0) {
    const run = await worker.run(command, worker.overlayOf(marked), { tests: [] });
    const errors = run.lines.filter((line) => line.startsWith('error: unproven-mark'));
    if (errors.length === 0) return run.exitStatus === 0 ? marked.map(({ subject }) => subject) : [];
    const left = marked.filter(({ mark }) => !errors.some((line) => line.includes(mark)));
    if (left.length === marked.length) break;
    marked = left;
  }
  return [];
}

/** Whether the tests load a file, and if not, whether the build at least has it. */
export async function useOf(
  worker: Worker,
  command: TestCommand,
  version: FileVersion,
): Promise<'loaded' | 'unloaded' | 'unbuilt'> {
  const known = worker.knownOf(command);
  if (known.loaded.includes(version.file)) return 'loaded';
  if (await worker.loads(command, [version])) {
    known.loaded = [...known.loaded, version.file];
    return 'loaded';
  }
  const edit = command.tested === null ? null : unbuildable(version.file, version.text);
  const run = edit && (await worker.run(command, worker.overlayOf([{ version, edit }]), { tests: [] }));
  return run?.ending === 'passed' ? 'unbuilt' : 'unloaded';
}

/** The mutants whose statements no test runs. If the tests pass with a trap before each, none of them is reached. */
export async function unreachedAmong(
  worker: Worker,
  command: TestCommand,
  subjects: readonly Subject[],
): Promise<Subject[]> {
  const trapped: (Alteration & { readonly subject: Subject })[] = [];
  for (const subject of subjects) {
    const { file, text } = subject.version;
    const root = await worker.trial.project.syntax.plainTree(file, text);
    const edit = root && trapBefore(file, root, text, subject.edit);
    if (edit) trapped.push({ version: subject.version, edit, subject });
  }
  const byPlace = [...groupBy(trapped, ({ version, edit }) => `${edit.start} ${version.file}`).values()];
  const unreached: Subject[] = [];
  // Limit the bisection: each split costs two test runs, while testing a mutant by itself costs at most one.
  let spare = 1 + Math.floor(trapped.length / 4);
  for (const open = byPlace.length === 0 ? [] : [byPlace]; open.length > 0 && spare-- > 0; ) {
    const some = open.pop() as typeof byPlace;
    const run = await worker.run(command, worker.overlayOf(some.flatMap((alike) => alike.slice(0, 1))), { bail: true });
    const half = Math.ceil(some.length / 2);
    if (run.ending === 'passed') unreached.push(...some.flat().map(({ subject }) => subject));
    else if (some.length > 1 && !didNotBuild(run, [])) open.push(some.slice(0, half), some.slice(half));
  }
  return unreached;
}
