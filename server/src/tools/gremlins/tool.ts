import { folderOf, relativeTo } from '../../base/paths';
import type { MutationTool } from '../tool';

/** It excludes whole files or mutators only, and runs no less than a folder. */
export const gremlins: MutationTool = {
  id: 'gremlins',
  name: 'Gremlins',
  timeoutSetting: '`--timeout-coefficient 100`',
  mechanism: null,
  retest: null,
  command: ({ file, toolFolder }) => ['gremlins', 'unleash', `./${folderOf(relativeTo(toolFolder, file))}`],
};
