// The digests of the files that a run may depend on: all that git tracks or would track, except Unproven's own files
// and documents.
import { createHash } from 'node:crypto';
import { readFileSync, type Stats } from 'node:fs';
import { join } from 'node:path';
import { sync as writeFileAtomic } from 'write-file-atomic';
import { manifestFile } from '../../analysis/gate/manifest';
import { ancestorsOf, baseName, folderOf } from '../../base/paths';
import { eachInTurns, type Pause } from '../../base/pause';
import { SourceText } from '../../base/source-text';
import { configFile } from '../../config/keys';
import { hasReportName, outputFolders, reportFolders } from '../../formats/places';
import { isTestCode } from '../../languages/code';
import { recordsFolder, type Stamp } from '../../model/stamp';
import { baselineFile } from '../../reviews/baseline/baseline-text';
import { listFiles } from '../../reviews/reviewed-lists';
import { cacheFolders, environmentMarks, isBuildTree, manifestNames } from '../../toolchains/layout';
import { toolchains } from '../../toolchains/registry';
import { tools } from '../../mutators/registry';
import { orNull, statKeyOf, statOf, succeeds } from '../disk/listing';
import type { Root } from '../disk/root';
import { decodeText, readJsonFile, readText } from '../disk/text-files';
import type { Git } from '../history/git';
import { digestOfFile, digestOfText, isSource } from './digests';

/** In `Stamp.rewritten`, for what the tests write each time, whatever it holds. */
export const anyContent = '*';

/** In `Stamp.rewritten`, for a source file that changed while the tests ran, so that nobody knows which text they saw. */
export const unknownContent = '?';

/** Hex digits. A stamp lists every file, so its digests are cut. */
const digestLength = 20;

/** Bytes. A larger file, unless it is source, is streamed, and its line ends are not normalized. */
const largeFile = 4_000_000;

/** The files of the tree, each with whether git tracks it. */
export type TreeFiles = ReadonlyMap<string, boolean>;

/** What the digests need to know of their project. */
interface TreeSource {
  readonly root: Root;
  readonly pause: Pause;
  readonly git: Git | null;
  readonly tracked: readonly string[];
}

/** Reads a file only when its size or its times differ from the last look, in this process or in the last run. */
export class TreeDigests {
  private known: Map<string, string> | undefined;

  constructor(private readonly project: TreeSource) {}

  /** `listed` gives the project's files, for where git cannot tell its data from what its tools leave behind. */
  async files(listed: () => readonly string[]): Promise<TreeFiles> {
    const { git, tracked } = this.project;
    const excludes = cacheFolders.map((name) => `--exclude=${name}`);
    const others = await git?.list(['ls-files', '-z', '--others', '--exclude-standard', ...excludes]);
    return others ? this.treeOf(tracked, withoutInstalled(others)) : this.treeOf([], listed());
  }

  private treeOf(tracked: readonly string[], untracked: readonly string[]): TreeFiles {
    const own = untracked.filter((file) => !isOutput(file));
    const counts = this.choiceAmong([...tracked, ...own]);
    const files = new Map(tracked.filter(counts).map((file) => [file, true]));
    for (const file of own) if (counts(file)) files.set(file, false);
    return files;
  }

  /** Whether one of these files is part of the tree. Prose is, where the project runs the examples in it. */
  private choiceAmong(files: readonly string[]): (file: string) => boolean {
    const askers = toolchains.flatMap(({ documentTests }) =>
      files.flatMap((file) => {
        if (!documentTests?.saidIn.test(file)) return [];
        const text = readText(this.project.root.absolute(file))?.text ?? '';
        return (document: string) => documentTests.says(text, document);
      }),
    );
    return (file) => isInTree(file) || (documents.test(file) && askers.some((says) => says(file)));
  }

  /** The digest and modification time of each file. A missing file has neither. */
  async of(files: Iterable<string>): Promise<{ digests: Map<string, string>; changedAt: Map<string, number> }> {
    const { root, pause } = this.project;
    const known = (this.known ??= this.remembered());
    const [digests, changedAt] = [new Map<string, string>(), new Map<string, number>()];
    const large: [file: string, stats: Stats][] = [];
    // A file that was written a moment ago may be written again without its times moving.
    const settled = Date.now() - 50;
    const record = (file: string, stats: Stats, whole: string | null): void => {
      const digest = whole?.slice(0, digestLength) ?? 'unreadable';
      digests.set(file, digest);
      if (stats.ctimeMs < settled) known.set(file, digest + statKeyOf(stats));
    };
    await eachInTurns([...files], pause, (file) => {
      const path = root.absolute(file);
      const stats = statOf(path);
      if (stats?.isFile() !== true) return;
      changedAt.set(file, stats.mtimeMs);
      const entry = known.get(file);
      if (entry?.slice(digestLength) === statKeyOf(stats)) digests.set(file, entry.slice(0, digestLength));
      else if (stats.size > largeFile && !isSource(file)) large.push([file, stats]);
      else
        record(
          file,
          stats,
          orNull(() => digestOfBytes(file, readFileSync(path))),
        );
    });
    for (const [file, stats] of large) record(file, stats, await digestOfFile(root.absolute(file)));
    return { digests, changedAt };
  }

  /** Saves the digests for the next process. It is only a cache, so a failure to write is ignored. */
  remember(files: TreeFiles): void {
    const entries = [...(this.known ?? [])].filter(([file]) => files.has(file));
    succeeds(() => writeFileAtomic(this.memoryPath(), JSON.stringify(entries), { fsync: false }));
  }

  /** For when the folder of the runs cannot be believed. */
  forget(): void {
    this.known = new Map();
  }

  private remembered(): Map<string, string> {
    const entries = readJsonFile(this.memoryPath());
    const isEntry = (entry: unknown): entry is [string, string] => Array.isArray(entry) && typeof entry[1] === 'string';
    return new Map(Array.isArray(entries) ? entries.filter(isEntry) : []);
  }

  private memoryPath(): string {
    return join(this.project.root.path, recordsFolder, 'digests');
  }
}

/** Whether a run saw a file with this digest. Null stands for a file that is not there. */
export function hasSeen({ tree, rewritten }: Stamp, file: string, digest: string | null): boolean {
  if (rewritten[file] === unknownContent) return false;
  const versions = [
    Object.hasOwn(tree, file) ? tree[file] : null,
    ...(Object.hasOwn(rewritten, file) ? [rewritten[file]] : []),
  ];
  return versions.some(
    (known) =>
      known === anyContent ||
      (known && digest ? digest.startsWith(known) || known.startsWith(digest) : known === digest),
  );
}

/** A checkout on another system has other line ends, and must have the same digests. */
function digestOfBytes(file: string, bytes: Buffer): string {
  if (isSource(file)) return digestOfText(new SourceText(decodeText(bytes).text));
  const content = bytes.includes('\r\n')
    ? Buffer.from(bytes.toString('latin1').replaceAll('\r\n', '\n'), 'latin1')
    : bytes;
  return createHash('sha256').update(content).digest('hex');
}

const ownFiles = new Set([configFile, baselineFile, manifestFile, ...listFiles([]).map(baseName)]);
const documents = /\.(?:md|markdown|rst|adoc)$/i;
const notices = /^(?:LICEN[CS]E|COPYING|NOTICE|AUTHORS|CODEOWNERS)(?:\.txt)?$/i;
const testData = /(?:^|\/)(?:_*fixtures_*|testdata|_*snapshots_*)\//;

function isInTree(file: string): boolean {
  const name = baseName(file);
  if (ownFiles.has(name)) return false;
  return (
    !(documents.test(name) || notices.test(name) || hasReportName(name)) || isTestCode(file) || testData.test(file)
  );
}

/** Leaves out what lies in an environment of installed packages. */
function withoutInstalled(files: readonly string[]): readonly string[] {
  const environments = new Set(files.filter((file) => environmentMarks.has(baseName(file))).map(folderOf));
  const isInstalled = (file: string): boolean =>
    environments.size > 0 && ancestorsOf(folderOf(file)).some((folder) => folder !== '' && environments.has(folder));
  return files.filter((file) => !isInstalled(file));
}

/** Whether a file that git does not track is most likely what a tool has written, as `check > out.json` does. */
function isOutput(file: string): boolean {
  const [folders, name] = [folderOf(file).split('/'), baseName(file)];
  const isToolFolder = (folder: string): boolean =>
    /^unproven-\w+-\d+-\w+$/.test(folder) ||
    outputFolders.some((output) => folder.startsWith(output.name)) ||
    tools.some((tool) => tool.scratchFolders?.test(folder));
  if (folders.some(isToolFolder) || /\.(?:log|sarif)$/.test(name)) return true;
  if (isSource(file) || manifestNames.includes(name)) return false;
  return file === name
    ? /\.(?:json|xml|html|out|txt|svg)$/.test(name)
    : !isTestCode(file) && folders.some((folder) => reportFolders.has(folder) || isBuildTree(folder));
}
