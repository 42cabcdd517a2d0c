import type { MutationTool } from '../tool';
import { strykerComments } from './comments';
import { mutateRange, retestWithStryker } from './retest';

export const stryker: MutationTool = {
  id: 'stryker',
  name: 'Stryker',
  scratchFolders: /^\.?stryker-tmp/,
  timeoutSetting: '`timeoutMS` or `timeoutFactor` in its configuration',
  breakSetting: { fileName: 'conf', text: /\bbreak["']?\s*[:=]\s*[\d.]+/ },
  mechanism: strykerComments,
  retest: retestWithStryker,
  command: (mutant, project) => [
    'npx',
    'stryker',
    'run',
    '--mutate',
    mutateRange(mutant, project),
    '--reporters',
    'clear-text',
    '--force',
  ],
};
