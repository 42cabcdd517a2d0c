import { expect, test } from 'vitest';
import { changedWithoutGit } from '../../support/change';
import { judged, unproven } from '../../support/cli';
import { lcov } from '../../support/made-reports';

export type Files = Record<string, string | null>;

export const fail = 'changed.weakening = "fail"\n';
export const why = '# The old importer is being replaced.';

/** Source files of one covered line, with their report, in a project that fails on a weakening. */
export function projectOf(...sources: string[]) {
  return {
    ...Object.fromEntries(sources.map((file, index) => [file, `step${index}();\n`])),
    'coverage/lcov.info': lcov(Object.fromEntries(sources.map((file) => [file, [1]]))),
    'unproven.toml': fail,
  };
}

/** The change that renames a file, in the report too. */
export function renamed(project: Record<string, string>, from: string, to: string): Files {
  return { [from]: null, [to]: project[from], 'coverage/lcov.info': project['coverage/lcov.info'].replace(from, to) };
}

export async function weakeningsOf(base: Record<string, string>, change: Files, ...args: string[]) {
  return (await judged(changedWithoutGit(base, change), '--changed', 'HEAD', ...args)).of('weakening');
}

/** `file:line what it does` for each weakening, and `(excused)` or `(warns)` unless it fails. */
export async function named(base: Record<string, string>, change: Files, ...args: string[]) {
  return (await weakeningsOf(base, change, ...args)).map(({ file, line, message, state, fails }) => {
    const outcome = state === 'reviewed' ? ' (excused)' : fails ? '' : ' (warns)';
    return `${file}:${line} ${message.replace(/^This change |\.(?: .*)?$/g, '')}${outcome}`;
  });
}

/** What the Markdown summary says that the change does, in the words after "It". */
export async function summary(base: Record<string, string>, change: Files) {
  const { stdout } = await unproven(changedWithoutGit(base, change), 'check', '--changed', 'HEAD', '--format=markdown');
  const [, better, worse] = stdout
    .split('### ')
    .map((section) => section.match(/^- (?![❌⚠]).*/gmu)?.map((item) => item.replace(/^- It |\.$/g, '')) ?? []);
  return { better, worse };
}

/** Each case is one file's text before and after, and `line what it does` for each weakening in it. */
export function checkEdits(
  project: Record<string, string>,
  file: string,
  cases: [name: string, before: string, after: string | null, ...found: string[]][],
) {
  test.each(cases)('%s', async (_, before, after, ...found) => {
    expect(await named({ ...project, [file]: before }, { [file]: after })).toEqual(
      found.map((one) => `${file}:${one}`),
    );
  });
}

/** Each case is the files that the base adds to the project, the change, and its weakenings. */
export function checkChanges(
  project: Record<string, string>,
  cases: [name: string, base: Record<string, string>, change: Files, ...found: string[]][],
) {
  test.each(cases)('%s', async (_, base, change, ...found) => {
    expect(await named({ ...project, ...base }, change)).toEqual(found);
  });
}
