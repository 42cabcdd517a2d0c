import { testMutants } from '../../server/src/runs/trials/test-mutants';
import { Trial } from '../../server/src/runs/trials/trial';
import { Project } from '../../server/src/workspace/project';

export const quietly = { signal: new AbortController().signal };

/** A file's mutants as `check` knows them. */
export async function mutantsOf(folder: string, file: string) {
  const project = new Project(folder);
  await project.refresh();
  return (await project.analysis()).mutantsOf(file);
}

/** The outcomes of a fresh trial of some edits, in their order. Nothing is stored. */
export function tried(
  folder: string,
  file: string,
  edits: { start: number; end: number; text: string }[],
  options = {},
) {
  return Trial.use(new Project(folder), options, quietly, async (trial) => {
    const version = await trial.versionOf(file);
    const subjects = edits.map((edit) => ({ version, edit, likely: [] }));
    const outcomes = new Map();
    await testMutants(trial, subjects, (subject, outcome) => outcomes.set(subject, outcome));
    return subjects.map((subject) => outcomes.get(subject));
  });
}

export function editOf(source: string, original: string, text: string) {
  const start = source.indexOf(original);
  if (start < 0) throw new Error(`There is no ${original}.`);
  return { start, end: start + original.length, text };
}

/** What a status means for the gate. */
export function meaningOf(status: string) {
  return /killed|timeout|unloadable/.test(status) ? 'detected' : /survived|uncovered/.test(status) ? 'missed' : status;
}
