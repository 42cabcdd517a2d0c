import type { MutationTool } from '../tool';
import { cargoExclusions } from './exclusions';
import { retestWithCargo, selection } from './retest';

export const cargoMutants: MutationTool = {
  id: 'cargo-mutants',
  name: 'cargo-mutants',
  scratchFolders: /^mutants\.out\.old$/,
  timeoutSetting: '`--timeout` or `--timeout-multiplier`',
  mechanism: cargoExclusions,
  retest: retestWithCargo,
  command: (mutant, project) => ['cargo', ...selection(mutant, project)],
};
