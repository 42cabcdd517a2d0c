import { remembered } from '../base/collections';
import type { Result, ResultBatch } from '../model/results';
import { unitAround } from './moved-code';

/** How many verdicts to keep for one mutant, since branches may differ, and how many versions of one file. */
const most = { verdicts: 4, versions: 16 };

/** Takes one file's batches, newest first, and returns those that may still be useful. */
export function worthKeeping(batches: readonly ResultBatch[]): ResultBatch[] {
  const versions = new Set([...new Set(batches.map(({ version }) => version))].slice(0, most.versions));
  const latestWhole = batches.find(({ listing }) => listing?.ranges === null);
  const seen = new Map<string, Set<string>>();
  const listed = new Set<string>();
  return batches.filter((batch) => {
    const isNews = batch.results.map((result) => {
      const bases = remembered(seen, keyOf(result, batch), () => new Set<string>());
      const basis = `${result.status} ${result.basis?.settings} ${result.basis?.tests.id} ${result.isConfirmed} ${result.atBase?.commit}`;
      const isNew = !bases.has(basis) && bases.size < most.verdicts;
      bases.add(basis);
      return isNew;
    });
    // A listing is worth keeping without new verdicts, because it also shows which mutants do not exist.
    const code = JSON.stringify([batch.listing?.ranges, batch.version.units.map(({ digest }) => digest)]);
    const listsMore = batch.listing !== null && !listed.has(code);
    if (listsMore) listed.add(code);
    return (
      batch === latestWhole ||
      (versions.has(batch.version) && (listsMore || isNews.includes(true) || batch.tests !== undefined))
    );
  });
}

function keyOf({ range, replacement, mutator, name }: Result, { version }: ResultBatch): string {
  const unit = unitAround(version, range);
  return `${unit?.name} ${unit?.digest} ${range.start - (unit?.start ?? 0)} ${replacement ?? name} ${mutator}`;
}
