import { anyString, filled, type ListFormat, required, sourceFile, versionKey, withReason } from '../keys';

/** Raise it only when the meaning of an existing key changes. Older releases then refuse the file. */
export const faultsVersion = 1;

export const faultsFormat: ListFormat = {
  fileName: 'faults.toml',
  preamble: ['# Faults that the tests must notice. `unproven try --saved` replays them.', `version = ${faultsVersion}`],
  whenInvalid: 'This fault cannot be tried',
  isNamesake: (text) => !/\b(?:replace|with)["']?\s*=|unproven try|^(?:\s|version\s*=\s*\d+)*$/.test(text),
  keys: { version: versionKey(faultsVersion) },
  tables: {
    fault: {
      help: 'One wrong version of one file, under which some test must fail.',
      keys: {
        file: sourceFile,
        replace: required('The text to replace. It must occur exactly once in the file.', (value) =>
          value === '' ? filled(value) : anyString(value),
        ),
        with: required('The text to put in its place. It may be empty.', anyString),
        reason: withReason('What the fault breaks, in at least 15 characters.'),
      },
    },
  },
};
