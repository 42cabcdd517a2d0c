import type { MutationTool } from '../tool';
import { cargoExclusions } from './exclusions';
import { cargoRetester } from './retest';
import { runCargoMutants } from './run';

export const cargoMutants: MutationTool = {
  id: 'cargo-mutants',
  name: 'cargo-mutants',
  scratchFolders: /^mutants\.out\.old$/,
  timeoutSetting: '`--timeout` or `--timeout-multiplier`',
  progress: {
    totals: /^Found (?<total>\d+) mutants? to test/,
    verdict: /^(?:(?<survived>MISSED)|caught|TIMEOUT|unviable) +\S+:\d+/,
  },
  mechanism: cargoExclusions,
  runner: runCargoMutants,
  retester: cargoRetester,
};
