import { joinPath } from '../base/paths';
import type { Review, ReviewProblem } from '../model/finding';
import { type Ordinal, parseOrdinal } from './keys';
import type { MutantName } from './ledger-match';
import { entryProblem } from './list-checks';
import { type Entry, lineOf, onceForFields, stringIn } from './list-file';

export interface LedgerEntry {
  readonly entry: Entry;
  readonly name: MutantName;
  readonly review: Review;
}

/** Takes an entry whose fields are valid. The result is a problem if they do not name one change. */
export function ledgerEntryOf(entry: Entry): LedgerEntry | ReviewProblem {
  const said = saidBy(entry);
  if (said === null) {
    const message =
      'This entry excuses nothing: it needs either `original` and `replacement`, or `twin` where the tool gives only a line.';
    return entryProblem(entry, entry.header, message);
  }
  const { name, reason } = said;
  const line = lineOf(entry);
  return { entry, name, review: { source: 'ledger', reason, owner: null, runsForReal: null, file: entry.file, line } };
}

/** Null for an entry that does not name one change. */
const saidBy = onceForFields((entry): { name: MutantName; reason: string } | null => {
  const { fields } = entry;
  if (fields.has('original') !== fields.has('replacement') || fields.has('original') === fields.has('twin'))
    return null;
  const text = (key: string): string => stringIn(entry, key) as string;
  return {
    reason: text('reason'),
    name: {
      file: joinPath(text('file')),
      function: stringIn(entry, 'function'),
      code: text('code'),
      tool: text('tool'),
      mutator: text('mutator'),
      original: stringIn(entry, 'original'),
      replacement: stringIn(entry, 'replacement'),
      description: stringIn(entry, 'description'),
      candidate: parseOrdinal(text('candidate')) as Ordinal,
      twin: parseOrdinal(stringIn(entry, 'twin')),
    },
  };
});
