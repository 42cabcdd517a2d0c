import type { MutationTool } from '../tool';
import { pitRetester } from './retest';

/** It excludes whole classes or methods only. */
export const pit: MutationTool = {
  id: 'pit',
  name: 'PIT',
  timeoutSetting: '`timeoutConstant` or `timeoutFactor` in its configuration',
  mechanism: null,
  retester: pitRetester,
};
