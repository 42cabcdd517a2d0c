import type { MutationTool } from '../tool';
import { mutmutPragmas } from './pragmas';
import { mutmutRetester } from './retest';
import { runMutmut } from './run';

export const mutmut: MutationTool = {
  id: 'mutmut',
  name: 'mutmut',
  timeoutSetting: '`timeout_multiplier` in its configuration',
  mechanism: mutmutPragmas,
  runner: runMutmut,
  retester: mutmutRetester,
};
