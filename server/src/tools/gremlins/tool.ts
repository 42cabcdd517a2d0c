import type { MutationTool } from '../tool';
import { goRetester } from './retest';

/** It excludes whole files or mutators only. */
export const gremlins: MutationTool = {
  id: 'gremlins',
  name: 'Gremlins',
  timeoutSetting: '`--timeout-coefficient 100`',
  mechanism: null,
  retester: goRetester,
};
