import type { MutationTool } from '../tool';
import { mutmutPragmas } from './pragmas';
import { mutmutRetester } from './retest';
import { runMutmut } from './run';

export const mutmut: MutationTool = {
  id: 'mutmut',
  name: 'mutmut',
  timeoutSetting: '`timeout_multiplier` in its configuration',
  // The total that it prints is the whole project's, also when it tests a few.
  progress: { totals: /^(?<tested>\d+)\/\d+ +🎉.*🙁 (?<survived>\d+)/u },
  mechanism: mutmutPragmas,
  runner: runMutmut,
  retester: mutmutRetester,
};
