import { joinPath } from '../base/paths';
import type { Review, ReviewProblem } from '../model/finding';
import type { ProjectFiles } from '../model/project-files';
import { ledgerFormat, ledgerVersion, type Ordinal, parseOrdinal } from './keys';
import type { MutantName } from './ledger-match';
import { checkLists, entryProblem, withKnownVersion } from './list-checks';
import { type Entry, lineOf, type ListFiles, onceForFields, readLists, stringIn } from './list-file';

export interface LedgerEntry {
  readonly entry: Entry;
  readonly name: MutantName;
  readonly review: Review;
}

export function readLedger(project: ProjectFiles): {
  files: ListFiles;
  entries: LedgerEntry[];
  invalid: ReviewProblem[];
} {
  const files = withKnownVersion(readLists(ledgerFormat, project), ledgerVersion, 'the ledger');
  const { valid, problems } = checkLists(files);
  const message =
    'This entry excuses nothing: it needs either `original` and `replacement`, or `twin` where the tool gives only a line.';
  const entries: LedgerEntry[] = [];
  for (const entry of valid) {
    const said = saidBy(entry);
    if (said === null) {
      problems.push(entryProblem(entry, entry.header, message));
      continue;
    }
    const { name, reason } = said;
    const line = lineOf(entry);
    entries.push({
      entry,
      name,
      review: { source: 'ledger', reason, owner: null, runsForReal: null, file: entry.file, line },
    });
  }
  return { files, entries, invalid: problems };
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
