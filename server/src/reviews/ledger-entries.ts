import { joinPath } from '../base/paths';
import { excerpt } from '../base/words';
import { rangeOf } from '../config/toml';
import type { FileProblem, Review, ReviewProblem } from '../model/finding';
import type { ProjectFiles } from '../model/project-files';
import { ledgerFormat, ledgerVersion, type Ordinal, parseOrdinal } from './keys';
import type { MutantName } from './ledger-match';
import { checkLists, entryProblem } from './list-checks';
import { type Entry, lineOf, type ListFile, type ListFiles, readLists, stringIn } from './list-file';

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
  const read = readLists(ledgerFormat, project);
  const files = {
    ...read,
    lists: read.lists.filter((list) => versionProblems(list).length === 0),
    problems: [...read.problems, ...read.lists.flatMap(versionProblems)],
  };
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

/** In a later format the same keys could mean something else, so such a file is neither used nor edited. */
function versionProblems({ file, text, settings }: ListFile): FileProblem[] {
  return settings
    .filter(({ value }) => !('value' in value && value.value === ledgerVersion))
    .map((setting) => ({
      file,
      span: text.spanOf(rangeOf(setting)),
      message: `This release reads version ${ledgerVersion} of the ledger, not ${excerpt(text.slice(rangeOf(setting.value)))}. Update Unproven.`,
    }));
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
