import { onceForEach } from '../../base/collections';
import { baseName, folderOf, isAbsolutePath } from '../../base/paths';
import type { SourceText } from '../../base/source-text';
import { languageOf } from '../../languages/registry';
import type { Facts } from '../../model/facts';
import type { ChangesSinceCommit, Report, Revision } from '../../model/report';
import type { Git } from './git';

/** What git knows of the source at the time of each report. */
export interface Revisions {
  /** By the report's path. Null without git. */
  readonly byPath: ReadonlyMap<string, Revision> | null;
  readonly blobs: ReadonlyMap<string, SourceText>;
  /** Git's answers as JSON, compared with the next ones to tell whether anything has changed. */
  readonly answers: string;
}

export const withoutGit: Revisions = { byPath: null, blobs: new Map(), answers: '' };
/** A repository that git refuses to read still has a history, so file times alone must not be believed. */
const refused: Revisions = { ...withoutGit, byPath: new Map() };

/** A file that differs between a commit and the working tree. */
interface GitDifference {
  readonly file: string;
  /** Null where the commit lacks the file. */
  readonly oldBlob: string | null;
  readonly isDeleted: boolean;
}

/** Gives `previous` back when git's answers are the same. The number of processes does not grow with the reports. */
export async function gatherRevisions(
  git: Git | null,
  all: readonly Report[],
  previous: Revisions,
): Promise<Revisions> {
  const reports = all.filter(({ facts }) => facts !== null);
  if (git === null || reports.length === 0) return withoutGit;
  const head = await git.commitOf('HEAD');
  if (head === null) return (await git.refusal()) === null ? withoutGit : refused;

  const [edits, tracked, commitAt] = await Promise.all([
    git.list(['diff', ...rawDiff, head, '--']),
    trackedAmong(git, reports),
    commitsByTime(git, reports),
  ]);
  const uncommitted = differencesIn(edits ?? []).get('') ?? [];
  for (const { file } of uncommitted) tracked.delete(file);
  const committed = new Map(await lastCommitsOf(git, [...tracked]));
  const commits = reports.map(
    ({ path, writtenAt, stamp }) => stamp?.commit ?? committed.get(path) ?? commitAt(writtenAt),
  );
  const wanted = edits === null ? [] : [...new Set(commits)].filter((commit) => commit !== '');
  const differences = await differencesFrom(git, wanted, head, uncommitted);
  const differing = differences.flatMap(([, list]) => list);
  const anyDeleted = differing.some(({ isDeleted }) => isDeleted);
  const untracked = anyDeleted ? ((await git.list(['ls-files', '-z', '--others', '--exclude-standard'])) ?? []) : [];
  const isReported = (file: string): boolean =>
    reports.some(({ facts }) => namesIn(facts as Facts).has(baseName(file)));
  const ids = differing.flatMap(({ file, oldBlob }) => (languageOf(file) || isReported(file) ? (oldBlob ?? []) : []));
  const blobs = await git.blobs(ids, previous.blobs);

  const paths = reports.map(({ path }) => path);
  const answers = JSON.stringify([paths, commits, [...tracked], differences, untracked, blobs.size]);
  if (answers === previous.answers) return previous;
  const changesOf = (list: GitDifference[]): ChangesSinceCommit => ({
    texts: new Map(list.map(({ file, oldBlob }) => [file, blobs.get(oldBlob ?? '') ?? null])),
    deleted: list.flatMap(({ file, isDeleted }) => (isDeleted ? file : [])),
    added: [...list.flatMap(({ file, oldBlob }) => (oldBlob === null ? file : [])), ...untracked],
  });
  const changes = new Map(differences.map(([commit, list]) => [commit, changesOf(list)]));
  const byPath = new Map(
    paths.map((path, at) => [
      path,
      { holdsReport: tracked.has(path), changes: changes.get(commits[at] ?? '') ?? null },
    ]),
  );
  return { byPath, blobs, answers };
}

async function trackedAmong(git: Git, reports: readonly Report[]): Promise<Set<string>> {
  const paths = reports.map(({ path }) => path).filter((path) => !isAbsolutePath(path));
  const places = [...new Set(paths.map((path) => folderOf(path) || path))];
  const limit = places.length > 100 ? [] : places;
  const tracked = new Set(paths.length === 0 ? [] : await git.list(['ls-files', '-z', '--', ...limit]));
  return new Set(paths.filter((path) => tracked.has(path)));
}

/** The commit that last changed each file, with one process for all that were committed together. `''` for unknown. */
async function lastCommitsOf(git: Git, paths: readonly string[]): Promise<(readonly [string, string])[]> {
  if (paths.length === 0) return [];
  const log = ['log', '-1', '-z', '-c', '--format=%H %P', '--name-only', '--no-renames', '--relative', '--stdin'];
  const [header = '', ...names] = (await git.list(log, ['HEAD', '--', ...paths])) ?? [];
  const [commit = '', parent] = header.trim().split(' ');
  // The first commit of a shallow clone seems to add every file, whenever they were really written.
  const known = parent === undefined && (await git.isShallow()) ? '' : commit;
  const changed = new Set(names.map((name) => name.replace(/^\n/, '')));
  // A merge that took each file from one of its sides lists none, so the first file is then asked about alone.
  const [first = '', ...others] = paths;
  if (others.length > 0 && !paths.some((path) => changed.has(path)))
    return [...(await lastCommitsOf(git, [first])), ...(await lastCommitsOf(git, others))];
  const rest = others.length === 0 ? [] : paths.filter((path) => !changed.has(path));
  return [...paths.map((path) => [path, known] as const), ...(await lastCommitsOf(git, rest))];
}

/** Gives the last commit before a time, or `''` where the history starts later. */
async function commitsByTime(git: Git, reports: readonly Report[]): Promise<(time: number) => string> {
  const oldest = Math.ceil(reports.reduce((time, { writtenAt }) => Math.min(time, writtenAt), Infinity) / 1000);
  const list = async (...limits: string[]): Promise<string[]> =>
    (await git.line('rev-list', '--first-parent', '--timestamp', ...limits, 'HEAD'))?.split('\n') ?? [];
  const lines = await Promise.all([list(`--max-age=${oldest}`), list('-1', `--min-age=${oldest}`)]);
  const commits = lines.flat().map((line) => line.split(' '));
  return (time) => commits.find(([seconds]) => Number(seconds) <= Math.ceil(time / 1000))?.[1] ?? '';
}

/** One process compares all the commits with HEAD, and the uncommitted edits are laid over each result. */
async function differencesFrom(
  git: Git,
  commits: readonly string[],
  head: string,
  uncommitted: readonly GitDifference[],
): Promise<[string, GitDifference[]][]> {
  // Each line makes git take HEAD for the commit's parent, and `-R` turns the comparison the right way round.
  const pairs = commits.filter((commit) => commit !== head).map((commit) => `${commit} ${head}`);
  const diffTree = ['diff-tree', '--stdin', '--always', '-r', '-R', ...rawDiff];
  const byCommit = differencesIn(pairs.length === 0 ? [] : ((await git.list(diffTree, pairs)) ?? [])).set(head, []);
  return commits
    .filter((commit) => byCommit.has(commit))
    .map((commit) => {
      const byFile = new Map(byCommit.get(commit)?.map((one) => [one.file, one]));
      for (const edit of uncommitted)
        byFile.set(edit.file, { ...(byFile.get(edit.file) ?? edit), isDeleted: edit.isDeleted });
      return [commit, [...byFile.values()].filter(({ oldBlob, isDeleted }) => oldBlob !== null || !isDeleted)];
    });
}

const rawDiff = ['-z', '--raw', '--no-abbrev', '--no-renames', '--relative'];

/** Reads the output of `rawDiff`, by the commit that heads each part. What comes before any commit is under `''`. */
function differencesIn(fields: readonly string[]): Map<string, GitDifference[]> {
  let list: GitDifference[] = [];
  const byCommit = new Map([['', list]]);
  for (let at = 0; at < fields.length; at++) {
    const [start = '', , blob = '', , status] = fields[at]?.split(' ') ?? [];
    if (status === undefined) byCommit.set(start, (list = []));
    else list.push({ file: fields[++at] ?? '', oldBlob: status === 'A' ? null : blob, isDeleted: status === 'D' });
  }
  return byCommit;
}

const namesIn = onceForEach(
  (facts: Facts) =>
    new Set(facts.kind === 'tests' ? [] : facts.files.map(({ path }) => baseName(path.replaceAll('\\', '/')))),
);
