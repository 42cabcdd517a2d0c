import type { MutationTool } from '../tool';
import { goRetester } from './retest';
import { runGremlins } from './run';

/** It excludes whole files or mutators only. */
export const gremlins: MutationTool = {
  id: 'gremlins',
  name: 'Gremlins',
  timeoutSetting: '`--timeout-coefficient 100`',
  progress: { verdict: /^ *(?:(?<survived>LIVED|NOT COVERED)|KILLED|TIMED OUT|NOT VIABLE) [A-Z_]+ at / },
  mechanism: null,
  runner: runGremlins,
  retester: goRetester,
};
