import { joinPath } from '../base/paths';
import type { Review, ReviewProblem } from '../model/finding';
import type { ProjectFiles } from '../model/project-files';
import { ledgerFormat, ledgerVersion, type Ordinal, parseOrdinal } from './keys';
import type { MutantName } from './ledger-match';
import { checkLists, entryProblem, withKnownVersion } from './list-checks';
import { type Entry, lineOf, type ListFiles, readLists, stringIn } from './list-file';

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
  return {
    files,
    entries: valid.filter(namesOneChange).map(ledgerEntry),
    invalid: [
      ...problems,
      ...valid.filter((entry) => !namesOneChange(entry)).map((entry) => entryProblem(entry, entry.header, message)),
    ],
  };
}

function namesOneChange({ fields }: Entry): boolean {
  return fields.has('original') === fields.has('replacement') && fields.has('original') !== fields.has('twin');
}

function ledgerEntry(entry: Entry): LedgerEntry {
  const text = (key: string): string => stringIn(entry, key) as string;
  return {
    entry,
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
    review: {
      source: 'ledger',
      reason: text('reason'),
      owner: null,
      runsForReal: null,
      file: entry.file,
      line: lineOf(entry),
    },
  };
}
