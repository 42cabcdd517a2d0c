import { sentence } from '../../base/words';
import type { Report } from '../../model/report';

/** What the user should know of reports that do not stop the gate: figures that are not the tool's, and unread tests. */
export function reportWarnings(all: readonly Report[], counting: readonly { readonly report: Report }[]): string[] {
  // Without any other test report, an unread one stops the gate.
  const hasTests = counting.some(({ report }) => report.kind === 'tests');
  const unread = (hasTests ? all : []).flatMap(({ path, kind, trouble, named }) =>
    trouble?.status === 'other' && kind !== null && !named ? `${path}: ${sentence(trouble.message)}` : [],
  );
  // A partial coverage report already has a message that explains why it falls short of its totals.
  const doubtful = counting.flatMap(({ report: { path, facts } }) =>
    facts?.caveat === undefined || (facts.kind === 'coverage' && facts.partial !== null)
      ? []
      : `${path}: ${facts.caveat}`,
  );
  return [...unread, ...doubtful];
}
