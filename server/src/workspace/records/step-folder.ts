// The folder of one step: the notes that its observers left, and its reports.
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isAbsolutePath } from '../../base/paths';
import { isObject } from '../../formats/input/shape';
import { startingFolderOf } from '../../formats/places';
import type { Note, Step } from '../../model/run';
import type { StampedReport } from '../../model/stamp';
import { entriesOf } from '../disk/listing';
import { realPathOf, type Root, slashed, within } from '../disk/root';
import { readJsonFile } from '../disk/text-files';
import { digestOfFile } from './digests';
import { removeQuietly } from './run-folders';
import { readWritten, reportsUnder, type WrittenReport } from './written-reports';

/** In the order in which the programs started. */
export function notesOf({ into }: Pick<Step, 'into'>): Note[] {
  return entriesOf(into)
    .flatMap(({ name }) => {
      const note = readJsonFile(join(into, name, 'note'));
      if (!isObject(note)) return [];
      const files = readJsonFile(join(into, name, 'files'));
      const paths = Array.isArray(files) ? files.map((file) => slashed(String(file))) : [];
      return {
        ...note,
        folder: slashed(String(note.folder)),
        into: `${into}/${name}`,
        files: paths,
      } as unknown as Note;
    })
    .sort((a, b) => a.startedAt - b.startedAt);
}

/** The reports in a step's folder. What its tools needed only while they ran is removed first. */
export function reportsOfStep(
  root: Root,
  { into }: Pick<Step, 'into'>,
  notes: readonly Note[],
): Promise<WrittenReport[]> {
  for (const folder of [into, ...notes.map((note) => note.into)]) removeQuietly(`${folder}/scratch`);
  return readWritten(root, reportsUnder(root, into));
}

/** What the stamp says of a report that lies in the step's folder. */
export async function stampedInPlace(
  root: Root,
  step: Step,
  notes: readonly Note[],
  report: WrittenReport,
): Promise<StampedReport> {
  const nameOf = (file: string): string => within(dirname(step.into), realPathOf(file) ?? file) ?? file;
  const path = nameOf(root.absolute(report.path));
  const runner = notes.find(({ into }) => path.startsWith(`${nameOf(into)}/`));
  const folder = (runner && root.relative(runner.folder)) ?? step.narrow?.pathsFrom ?? step.folder;
  const digests: Record<string, string> = {};
  for (const file of report.files) digests[nameOf(file)] = (await digestOfFile(file)) ?? '';
  return { path, kind: report.facts?.kind ?? null, folder, digests };
}

/** Copies a report that a tool wrote elsewhere into the step's folder, where no later run can change it. */
export async function stampedAsCopy(root: Root, step: Step, report: WrittenReport): Promise<StampedReport> {
  const run = dirname(step.into);
  // GitHub's upload of artifacts leaves out hidden folders.
  const nameOf = (file: string): string =>
    `${within(run, step.into)}/${root
      .nameOf(file)
      .replace(/^\/+|:/g, '')
      .replace(/(?<=^|\/)\./g, '_')}`;
  const digests: Record<string, string> = {};
  for (const file of report.files) {
    const copy = join(run, nameOf(file));
    mkdirSync(dirname(copy), { recursive: true });
    if (/[/\\]TEST-[^/\\]*\.xml$/.test(file))
      writeFileSync(copy, withoutProperties(readFileSync(file, 'latin1')), 'latin1');
    else copyFileSync(file, copy);
    digests[nameOf(file)] = (await digestOfFile(copy)) ?? '';
  }
  const original = root.absolute(report.path);
  return {
    path: nameOf(original),
    kind: report.facts?.kind ?? null,
    folder: isAbsolutePath(report.path) ? step.folder : startingFolderOf(report.path, report.facts),
    digests,
    source: { path: report.path, digest: (await digestOfFile(original)) ?? '' },
  };
}

/** Surefire lists the JVM's properties, and with them the command line and any password on it. */
function withoutProperties(report: string): string {
  const isKept = (property: string): boolean => property.includes('name="java.version"');
  return report.replace(/<properties>[^]*?<\/properties>/, (all) =>
    isKept(all) ? all.replace(/\s*<property\s(?:[^">]|"[^"]*")*\/>/g, (one) => (isKept(one) ? one : '')) : all,
  );
}
