// Adds one push to what the remote holds, and keeps that from growing without bound.
import { groupBy } from '../base/collections';
import type { Result } from '../model/results';
import type { Shared, SharedFile, SharedMutants } from '../model/shared';

/** How many versions of a file to keep, besides the newest that was tested whole. */
const mostVersions = 2;
const mostFigures = 200;
/** A file that the pushing checkout lacks may be another branch's, so it is kept for a while. */
const daysForGoneFiles = 30;

export function mergeShared(known: Shared, added: Shared, exists: (file: string) => boolean, now: number): Shared {
  const isRecent = ({ at }: SharedFile): boolean => at > now - daysForGoneFiles * 86_400_000 && at <= now + 86_400_000;
  const all = [...added.files, ...known.files.filter((one) => exists(one.file) || isRecent(one))];
  const files = [...groupBy(all, ({ file }) => file).values()].flatMap((own) => {
    const versions = [...groupBy(own, ({ blob, crlf }) => `${blob} ${crlf}`).values()].map((alike) =>
      alike.reduce(joined),
    );
    const whole = versions.find(({ mutants }) => mutants.some(({ isWhole }) => isWhole));
    return versions.filter((one, at) => at < mostVersions || one === whole);
  });
  const figures = [...groupBy([...added.figures, ...known.figures], ({ commit }) => commit).values()].map((alike) =>
    alike.reduce((newer, older) => ({
      ...newer,
      coverage: newer.coverage ?? older.coverage,
      mutation: newer.mutation ?? older.mutation,
      tests: newer.tests ?? older.tests,
    })),
  );
  return { files, figures: figures.slice(0, mostFigures) };
}

function joined(newer: SharedFile, older: SharedFile): SharedFile {
  const byTool = groupBy([...newer.mutants, ...older.mutants], ({ tool }) => tool);
  // If the newer push lists the whole file, a tool that is missing from it is no longer in use.
  const isReplaced = ({ tool }: SharedMutants): boolean =>
    newer.mutants.some(({ isWhole }) => isWhole) && !newer.mutants.some((one) => one.tool === tool);
  const mutants = [...byTool.values()].map((alike) => alike.reduce(joinedMutants)).filter((one) => !isReplaced(one));
  return { ...newer, mutants, coverage: newer.coverage ?? older.coverage };
}

function joinedMutants(newer: SharedMutants, older: SharedMutants): SharedMutants {
  if (newer.isWhole) return newer;
  const keyOf = ({ range, replacement, mutator, name }: Result): string =>
    JSON.stringify([range.start, range.end, replacement ?? name, mutator]);
  const tested = new Set(newer.results.map(keyOf));
  const results = [...newer.results, ...older.results.filter((one) => !tested.has(keyOf(one)))];
  return { ...newer, isWhole: older.isWhole, results };
}
