import type { MutationTool } from '../tool';
import { pitRetester } from './retest';
import { runPit } from './run';

/** It excludes whole classes or methods only. */
export const pit: MutationTool = {
  id: 'pit',
  name: 'PIT',
  timeoutSetting: '`timeoutConstant` or `timeoutFactor` in its configuration',
  mechanism: null,
  runner: runPit,
  retester: pitRetester,
};
