import { joinPath, leavesRoot } from '../base/paths';
import type { KeyHelp } from '../config/keys';
import { isKnownFingerprint } from '../languages/fingerprints';
import { isRealReason, minimumReasonLength } from '../model/reason';

/** A value as the lists understand it. A TOML date is its text; `null` is any type that no key takes. */
export type Value = string | readonly string[] | null;

interface FieldRule extends KeyHelp {
  readonly required: boolean;
  /** Null for a valid value. Otherwise the words that follow "must be" in the message. */
  readonly check: (value: Value) => string | null;
}

export interface EntryTable {
  readonly help: string;
  readonly keys: Readonly<Record<string, FieldRule>>;
}

/** The names in one kind of reviewed list. */
export interface ListFormat {
  readonly fileName: string;
  /** What a new file starts with. */
  readonly preamble: readonly string[];
  /** How a message about an invalid entry starts. Default: "This entry excuses nothing". */
  readonly whenInvalid?: string;
  /** Whether a file of this name belongs to another tool. It is then passed over, so that it does not fail the gate. */
  readonly isNamesake?: (text: string) => boolean;
  /** Keys above the first entry. */
  readonly keys: Readonly<Record<string, KeyHelp>>;
  readonly tables: Readonly<Record<string, EntryTable>>;
}

export const nativePatterns = ['ignore', 'print-skip', 't.Skip', 'testing.Short', 'skip', 'only', 'build-tag', '*'];

const reason = withReason('Why this is acceptable, in at least 15 characters.');

export const sourceFile = required(
  'The source file, relative to the root, with `/`.',
  (value) => filled(value) ?? (leavesRoot(joinPath(value as string)) ? 'a path inside the project' : null),
);

const reviewKeys = {
  jobs: {
    ...optional('Patterns for the CI jobs in which the entry applies. Default: every job.', (value) =>
      Array.isArray(value) && value.length > 0 ? null : 'a list of one or more strings, or left out for every job',
    ),
    blank: '["*"]',
  },
  reason,
  owner: required('The person or team that answers for this entry.', filled),
  runs_for_real: required('Where the test does run, such as a CI job, or `none` and why.', filled),
  expires: optional('The last day on which the entry applies, as `"2027-03-01"`.', (value) =>
    typeof value === 'string' && isDate(value) ? null : 'a date such as "2027-03-01"',
  ),
};

const constructKeys = {
  construct: optional('The code that skips, for people to read. `fingerprint` decides.', anyString),
  fingerprint: optional(
    'Stands for the construct and its condition as they were reviewed. The entry lapses when either changes. `unproven allow` writes it.',
    (value) => (typeof value === 'string' && isKnownFingerprint(value) ? null : 'what `unproven allow` wrote'),
  ),
};

export const allowListFormat: ListFormat = {
  fileName: 'skip-allowlist.toml',
  preamble: ['# Skipped tests that have been reviewed. Any other skip fails `unproven check`.'],
  keys: {},
  tables: {
    skip: {
      help: 'Excuses skipped tests by component and test name. The first matching entry wins.',
      keys: {
        component: required(
          'A pattern for the component in a skip marker, such as `redis*`. Exactly `n/a` covers skips without a marker.',
          filled,
        ),
        test: optional(
          'A pattern for the name in the marker, or else for `file::suite > test`. Default: `*`. Write a literal `[`, `*` or `?` as `[[]`, `[*]` or `[?]`.',
          anyString,
        ),
        ...constructKeys,
        construct_file: optional(
          'The file of the construct, when it is a helper outside the file of the test.',
          filled,
        ),
        ...reviewKeys,
      },
    },
    native: {
      help: 'Excuses the skip constructs of one kind in some files, and the reported skips that come from them.',
      keys: {
        path: required('A pattern for files, relative to the root. `*` also matches `/`.', filled),
        pattern: required(
          `The kind of construct: ${nativePatterns.map((name) => `\`${name}\``).join(', ')}.`,
          (value) => (nativePatterns.includes(value as string) ? null : `one of ${nativePatterns.join(', ')}`),
        ),
        ...constructKeys,
        scope: {
          ...optional(
            'With `conditional`, it covers only the constructs that skip on some machines or in some runs.',
            (value) => (value === 'conditional' ? null : '"conditional", or left out'),
          ),
          blank: '"conditional"',
        },
        ...reviewKeys,
      },
    },
  },
};

/** Raise it only when the meaning of an existing key changes. Older releases then refuse the file. */
export const ledgerVersion = 1;

export const ledgerFormat: ListFormat = {
  fileName: 'equivalent-mutants.toml',
  preamble: [
    '# Mutants that no test can detect, reviewed one by one. `unproven check` honours them.',
    `version = ${ledgerVersion}`,
  ],
  keys: { version: versionKey(ledgerVersion) },
  tables: {
    mutant: {
      help: 'Names exactly one equivalent mutant by its content, so that it follows moved code.',
      keys: {
        file: sourceFile,
        function: optional('The innermost named function around the mutant. Left out for code in none.', filled),
        code: required('The code of the line on which the mutant starts. The entry lapses when it changes.', filled),
        tool: required('The mutation tool, such as `stryker` or `pit`.', filled),
        mutator: required("The tool's name for the kind of change.", anyString),
        original: optional('The code that the mutant replaces. Left out where the tool gives only a line.', anyString),
        replacement: optional('The code that the mutant puts in place of `original`.', anyString),
        description: optional("The tool's words for the change, where it gives only a line.", anyString),
        candidate: required(
          'Which of the identical places in the function is meant, in source order: `"2 of 3"`. The entry lapses when their number changes.',
          ordinal,
        ),
        twin: optional(
          'Where the tool gives only a line: which of the mutants with this description on that line is meant.',
          ordinal,
        ),
        reason,
      },
    },
  },
};

/** `2 of 3`. */
export interface Ordinal {
  readonly index: number;
  readonly total: number;
}

export function parseOrdinal(value: Value): Ordinal | null {
  const match = typeof value === 'string' ? /^([1-9]\d*) of (\d+)$/.exec(value) : null;
  const [index, total] = [Number(match?.[1]), Number(match?.[2])];
  return index <= total ? { index, total } : null;
}

/** Looks up own properties only, since a name that a user typed may be `constructor`. */
export function lookUp<T>(table: Readonly<Record<string, T>>, name: string): T | undefined {
  return Object.hasOwn(table, name) ? table[name] : undefined;
}

export function versionKey(version: number): KeyHelp {
  return {
    help: 'The format of this file. Default: 1. A release that does not know the version neither uses nor edits the file.',
    blank: String(version),
  };
}

export function withReason(help: string): FieldRule {
  return required(help, (value) =>
    typeof value === 'string' && isRealReason(value) ? null : `at least ${minimumReasonLength} characters that say why`,
  );
}

export function required(help: string, check: FieldRule['check']): FieldRule {
  return { help, blank: '""', required: true, check };
}

function optional(help: string, check: FieldRule['check']): FieldRule {
  return { ...required(help, check), required: false };
}

export function anyString(value: Value): string | null {
  return typeof value === 'string' ? null : 'a string';
}

export function filled(value: Value): string | null {
  return typeof value === 'string' && value.trim() !== '' ? null : 'a string that is not empty';
}

function ordinal(value: Value): string | null {
  return parseOrdinal(value) === null ? 'a string such as "1 of 2"' : null;
}

export function isDate(text: string): boolean {
  return new Date(text).toJSON()?.slice(0, 10) === text;
}
