import type { MutationTool } from '../tool';
import { cargoExclusions } from './exclusions';
import { cargoRetester } from './retest';
import { runCargoMutants } from './run';

export const cargoMutants: MutationTool = {
  id: 'cargo-mutants',
  name: 'cargo-mutants',
  scratchFolders: /^mutants\.out\.old$/,
  timeoutSetting: '`--timeout` or `--timeout-multiplier`',
  mechanism: cargoExclusions,
  runner: runCargoMutants,
  retester: cargoRetester,
};
