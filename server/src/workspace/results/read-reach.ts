// The observers leave their traces in the folders of a run's steps, one line of JSON for each test or file of tests.
import { join } from 'node:path';
import { remembered } from '../../base/collections';
import { parseOrUndefined } from '../../formats/input/json';
import { isObject } from '../../formats/input/shape';
import type { Trace } from '../../results/reach-map';
import { entriesOf } from '../disk/listing';
import { readText } from '../disk/text-files';
import type { Project } from '../project';
import { digestOfText } from '../records/digests';
import { readStamp } from '../records/read-stamp';
import { RunFolders } from '../records/run-folders';
import { hasSeen } from '../records/tree';

export const traceName = 'reach';

const shown = new WeakMap<
  Project,
  { readonly reports: unknown; readonly runs: unknown; readonly traces: Promise<Trace[]> }
>();

/** For hovers and lists, which ask often. The traces are read again when the reports or the runs have changed. */
export function tracesToShow(project: Project): Promise<Trace[]> {
  const [known, reports, runs] = [shown.get(project), project.store.reports, project.runs.news];
  if (known?.reports === reports && known.runs === runs) return known.traces;
  const traces = readTraces(project);
  shown.set(project, { reports, runs, traces });
  return traces;
}

/** For each file of tests, the latest run that traced it counts. */
export async function readTraces({ root, files, pause }: Project): Promise<Trace[]> {
  const folders = new RunFolders(root.realPath);
  const names = new Map<string, string>();
  const nameOf = (path: string): string => remembered(names, path, () => root.relative(path) ?? '');
  const traces: Trace[] = [];
  for (const folder of folders
    .ids()
    .sort()
    .reverse()
    .map((id) => folders.folderOf(id))) {
    const paths = traceFilesIn(folder, 2);
    const stamp = paths.length === 0 ? '' : readStamp(folder);
    if (typeof stamp === 'string') continue;
    const isAsTraced = (file: string): boolean => {
      const text = files.text(file);
      return text !== null && hasSeen(stamp, file, digestOfText(text));
    };
    const newer = new Set(traces.map(({ file }) => file));
    for (const line of paths.flatMap((path) => readText(path)?.text.split('\n') ?? [])) {
      const own = parseOrUndefined(line) as Omit<Trace, 'isAsTraced'> | undefined;
      if (!isObject(own) || !isObject(own.reached) || newer.has(nameOf(own.file))) continue;
      const reached = Object.fromEntries(Object.entries(own.reached).map(([path, marks]) => [nameOf(path), marks]));
      traces.push({ ...own, file: nameOf(own.file), reached, isAsTraced });
      await pause();
    }
  }
  return traces;
}

function traceFilesIn(folder: string, depth: number): string[] {
  return entriesOf(folder).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return depth === 0 ? [] : traceFilesIn(path, depth - 1);
    return entry.name.startsWith(traceName) ? path : [];
  });
}
