import type { MutationTool } from '../tool';
import { runGremlins } from './run';

/** Gremlins can exclude only whole files or mutators, so it has no `mechanism`. */
export const gremlins: MutationTool = {
  id: 'gremlins',
  name: 'Gremlins',
  packages: ['github.com/go-gremlins/gremlins/cmd/gremlins@v0.6.0'],
  timeoutSetting: '`--timeout-coefficient 100`',
  mechanism: null,
  runner: runGremlins,
  // The spaces keep `a-+b` from turning into `a++b`.
  codeOf: ({ replacement }) => ` ${replacement} `,
  causes: [
    [/^/, 'it measures coverage first, with the tags and packages of `.gremlins.yaml` and not those of `[run.args]`.'],
  ],
};
