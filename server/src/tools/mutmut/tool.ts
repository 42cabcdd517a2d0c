import type { MutationTool } from '../tool';
import { mutmutPragmas } from './pragmas';
import { mutmutRetester } from './retest';

export const mutmut: MutationTool = {
  id: 'mutmut',
  name: 'mutmut',
  timeoutSetting: '`timeout_multiplier` in its configuration',
  mechanism: mutmutPragmas,
  retester: mutmutRetester,
};
