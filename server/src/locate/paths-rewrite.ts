import { best } from '../base/collections';
import { baseName, isAbsolutePath, isWithin, joinPath } from '../base/paths';
import { isDependency } from '../toolchains/layout';
import type { ReportedPath, ReportInProject } from './paths-reported';

/** Reads a report's folder `from` as the project's folder `to`. An empty `from` stands for any relative path. */
export interface Rewrite {
  readonly from: string;
  readonly to: string;
}

interface ScoredRewrite extends Rewrite {
  /** How many of the report's paths lie under `from`, and how many of those it turns into existing files. */
  readonly applies: number;
  readonly placed: number;
}

export function rewritten(path: string, { from, to }: Rewrite): string | null {
  if (from === '') return isAbsolutePath(path) ? null : joinPath(to, path);
  if (from === '/') return path.startsWith('/') ? joinPath(to, path.slice(1)) : null;
  return isWithin(from, path) ? joinPath(to, path.slice(from.length + 1)) : null;
}

/** The prefix rewrite that best explains a report from another machine: none, one, or several equally good ones. */
export function inferRewrite(paths: readonly ReportedPath[], context: ReportInProject): Rewrite[] {
  const own = paths.filter(({ spellings }) => !spellings.every(isDependency));
  const candidates = proposals(own, context)
    .map((rewrite) => measure(rewrite, own, context))
    .filter((candidate) => isCredible(candidate, own, context.reportFolder));
  const [top] = candidates.toSorted((a, b) => b.placed - a.placed || b.applies - a.applies);
  if (top === undefined) return [];

  // A rewrite that matches more of each path may beat one that places a few more files, as some may have been deleted.
  const rivals = candidates.filter((rival) =>
    related(rival.from, top.from)
      ? rival.placed * 2 >= top.placed
      : rival.placed === top.placed && rival.applies === top.applies,
  );
  const longest = rivals.filter((rival) => !rivals.some((other) => matchesMore(other, rival)));
  const nearness = ({ to }: Rewrite): number => (isWithin(to, context.reportFolder) ? to.length : -1);
  const winners = best(best(longest, nearness), ({ placed }) => placed);
  // When the path points at one package and the report sits in another that fits as well, neither can be trusted.
  const nearer = rivals.filter((rival) =>
    winners.every((winner) => rival.to !== '' && nearness(rival) > nearness(winner) && rival.placed >= winner.placed),
  );
  return [...winners, ...nearer].map(({ from, to }) => ({ from, to }));
}

const mostProposals = 24;

/**
 * Each project file with the same base name as a reported path votes for the rewrite that keeps their longest common
 * suffix.
 */
function proposals(paths: readonly ReportedPath[], { files, reportFolder }: ReportInProject): Rewrite[] {
  const votes = new Map<string, { rewrite: Rewrite; count: number }>();
  for (const spelling of paths.flatMap(({ spellings }) => spellings)) {
    for (const file of files.named(baseName(spelling))) {
      const from = spelling.split('/');
      const to = file.split('/');
      while (to.length > 0 && from.at(-1) === to.at(-1)) {
        from.pop();
        to.pop();
      }
      const rewrite = { from: from.length === 1 && from[0] === '' ? '/' : from.join('/'), to: to.join('/') };
      const key = `${rewrite.from}\n${rewrite.to}`;
      votes.set(key, { rewrite, count: (votes.get(key)?.count ?? 0) + 1 });
    }
  }
  return [...votes.values()]
    .sort((a, b) => b.count - a.count || a.rewrite.from.length - b.rewrite.from.length)
    .filter(({ rewrite }, rank) => rank < mostProposals || isWithin(rewrite.to, reportFolder))
    .slice(0, mostProposals * 4)
    .map(({ rewrite }) => rewrite);
}

function measure(rewrite: Rewrite, paths: readonly ReportedPath[], { files }: ReportInProject): ScoredRewrite {
  let applies = 0;
  let placed = 0;
  for (const { spellings } of paths) {
    const results = spellings.flatMap((spelling) => rewritten(spelling, rewrite) ?? []);
    if (results.length > 0) applies++;
    if (results.some((file) => files.has(file))) placed++;
  }
  return { ...rewrite, applies, placed };
}

function isCredible(candidate: ScoredRewrite, paths: readonly ReportedPath[], reportFolder: string): boolean {
  const { from, to, placed } = candidate;
  // Another project's report may share a file name or two with ours, so enough of the paths must be placed.
  if (placed * 3 < candidate.applies || placed * 10 < paths.length) return false;
  if (from === '') return true;
  const keepsAFolder = paths.some(({ spellings }) =>
    spellings.some((spelling) => rewritten(spelling, { from, to: '' })?.includes('/')),
  );
  if (isWithin(to, reportFolder)) return isAbsolutePath(from) || keepsAFolder || placed > 1;
  // `/ci/packages/gone` is not `packages/other`: they share a parent folder and differ below it.
  const parents = new Set(to.split('/').slice(0, -1));
  const parts = from
    .split('/')
    .slice(0, -1)
    .some((segment) => parents.has(segment));
  return isAbsolutePath(from) && !parts && (keepsAFolder || placed > 1);
}

function related(a: string, b: string): boolean {
  return a === '/' || b === '/' || isWithin(a, b) || isWithin(b, a);
}

/** The first folder of an absolute path is usually a mount point such as `/app`, so matching it counts for nothing. */
function matchesMore(a: Rewrite, b: Rewrite): boolean {
  const depth = ({ from }: Rewrite): number => (from === '' ? 0 : from.split('/').length);
  return related(a.from, b.from) && depth(a) < depth(b);
}
