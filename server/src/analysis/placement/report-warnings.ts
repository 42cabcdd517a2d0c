import { sentence } from '../../base/words';
import type { Report } from '../../model/report';

/** What the user should know of reports that do not stop the gate: figures that are not the tool's, and unread tests. */
export function reportWarnings(all: readonly Report[], counting: readonly { readonly report: Report }[]): string[] {
  const unread = all.flatMap(({ path, kind, trouble, named }) =>
    trouble?.status === 'other' && kind !== null && !named ? `${path}: ${sentence(trouble.message)}` : [],
  );
  const doubtful = counting.flatMap(({ report: { path, facts } }) =>
    facts?.kind === 'coverage' && facts.partial === null && facts.caveat ? `${path}: ${facts.caveat}` : [],
  );
  return [...unread, ...doubtful];
}
