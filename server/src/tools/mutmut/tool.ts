import type { MutationTool } from '../tool';
import { mutmutPragmas } from './pragmas';
import { retestWithMutmut } from './retest';

export const mutmut: MutationTool = {
  id: 'mutmut',
  name: 'mutmut',
  timeoutSetting: '`timeout_multiplier` in its configuration',
  mechanism: mutmutPragmas,
  retest: retestWithMutmut,
  command: ({ name }) => ['mutmut', 'run', ...(name === null ? [] : [name])],
};
