// The folder of the last pull: a log of results, coverage with its stamp, and the figures of some commits.
import { mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { SourceText } from '../../base/source-text';
import { pulledCoverageName, writePulledCoverage } from '../../formats/coverage/pulled-coverage';
import type { ResultBatch } from '../../model/results';
import { pulledFolder, type SharedFigures, type SharedFile } from '../../model/shared';
import { type Stamp, stampVersion } from '../../model/stamp';
import { entriesOf } from '../disk/listing';
import { readJsonFile } from '../disk/text-files';
import { digestOfFile, digestOfText } from '../records/digests';
import { removeQuietly, RunFolders, runsFolder, writeStamp } from '../records/run-folders';
import { logText } from './log-lines';

export const pulledLogName = 'results';

export interface Pulled {
  readonly batches: readonly ResultBatch[];
  /** Those that differ from the checked-out files are all from the newest commit. */
  readonly measured: readonly (SharedFile & { readonly text: SourceText })[];
  readonly figures: readonly SharedFigures[];
}

/** Absolute. Null before the first pull. */
export function lastPull(rootPath: string): string | null {
  const parent = join(rootPath, pulledFolder, runsFolder);
  const name = entriesOf(parent)
    .flatMap((entry) => (/^\w+-\d+-\w+$/.test(entry.name) ? entry.name : []))
    .sort()
    .at(-1);
  return name === undefined ? null : join(parent, name);
}

export function pulledFigures(rootPath: string): readonly SharedFigures[] {
  const folder = lastPull(rootPath);
  const figures = folder && readJsonFile(join(folder, 'figures.json'));
  return Array.isArray(figures) ? (figures as SharedFigures[]) : [];
}

/** Takes the place of the last pull, all at once. */
export async function writePulled(rootPath: string, { batches, measured, figures }: Pulled): Promise<void> {
  const folders = new RunFolders(rootPath);
  folders.prepare();
  const [parent, id] = [join(rootPath, pulledFolder, runsFolder), RunFolders.newId()];
  const draft = join(parent, `${id}.draft`);
  mkdirSync(draft, { recursive: true });
  writeFileSync(join(parent, '.gitignore'), '*\n');
  writeFileSync(join(draft, pulledLogName), logText(batches, new Set()));
  writeFileSync(join(draft, 'figures.json'), JSON.stringify(figures));
  if (measured.length > 0) writeStamp(draft, await writeCoverage(draft, id, measured));
  renameSync(draft, join(parent, id));
  for (const { name } of entriesOf(parent)) if (name < id && name !== '.gitignore') removeQuietly(join(parent, name));
  folders.signal();
}

async function writeCoverage(folder: string, id: string, measured: Pulled['measured']): Promise<Stamp> {
  const path = pulledCoverageName;
  const files = measured.flatMap(({ file, coverage }) => (coverage === null ? [] : { path: file, ...coverage }));
  writeFileSync(join(folder, path), writePulledCoverage(files));
  const digests = { [path]: (await digestOfFile(join(folder, path))) ?? '' };
  const [newest] = measured.toSorted((a, b) => b.at - a.at);
  const time = new Date(Math.min(newest?.at ?? 0, Date.now())).toISOString();
  const reports = [{ path, kind: 'coverage', folder: '', digests }] as const;
  const step = { id: 'pulled', name: 'CI', folder: '', kinds: ['coverage'], given: false, subset: false } as const;
  return {
    version: stampVersion,
    id,
    origin: 'pulled',
    job: null,
    commit: newest?.commit ?? null,
    startedAt: time,
    state: 'complete',
    whole: null,
    request: null,
    steps: [{ ...step, outcome: 'done', failure: null, finishedAt: time, reports }],
    leftOut: [],
    tree: Object.fromEntries(measured.map(({ file, text }) => [file, digestOfText(text)])),
    rewritten: {},
    treeSince: time,
    onlySources: true,
  };
}
