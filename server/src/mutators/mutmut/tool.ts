import type { MutationTool } from '../tool';
import { mutmutPragmas } from './pragmas';
import { removedArgument } from './removed-argument';
import { runMutmut } from './run';

export const mutmut: MutationTool = {
  id: 'mutmut',
  name: 'mutmut',
  packages: ['mutmut'],
  timeoutSetting: '`timeout_multiplier` in its configuration',
  // The total that it prints is the whole project's, also when it tests a few.
  progress: { totals: /^(?<tested>\d+)\/\d+ +🎉.*🙁 (?<survived>\d+)/u },
  mechanism: mutmutPragmas,
  runner: runMutmut,
  removedCode: removedArgument,
  causes: [
    [/RecursionError/, 'it wraps each function in another, which doubles the depth of a recursion.'],
    [
      /ModuleNotFoundError|FileNotFoundError/,
      'it runs the tests in a folder of its own, which lacks a file that they need. Name it in `also_copy`.',
    ],
    [
      /could not find any test case|Stopping early/i,
      'the tests import the code under another name than its path gives, or from an installed copy.',
    ],
    [
      /^/,
      'it renames and wraps each function, and runs the tests several times in one process. A test that inspects code, or keeps state, then fails.',
    ],
  ],
};
