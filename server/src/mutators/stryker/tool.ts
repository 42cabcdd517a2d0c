import type { MutationTool } from '../tool';
import { strykerComments } from './comments';
import { strykerRetester } from './retest';
import { runStryker } from './run';

export const stryker: MutationTool = {
  id: 'stryker',
  name: 'Stryker',
  scratchFolders: /^\.?stryker-tmp/,
  timeoutSetting: '`timeoutMS` or `timeoutFactor` in its configuration',
  breakSetting: { fileName: 'conf', text: /\bbreak["']?\s*[:=]\s*[\d.]+/ },
  progress: {
    totals: /(?:file\(s\) with |(?<tested>\d+)\/)(?<total>\d+) (?:mutant\(s\)|tested \((?<survived>\d+) survived)/,
  },
  mechanism: strykerComments,
  runner: runStryker,
  retester: strykerRetester,
};
