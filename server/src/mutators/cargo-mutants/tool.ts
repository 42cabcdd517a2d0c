import type { MutationTool } from '../tool';
import { cargoExclusions } from './exclusions';
import { runCargoMutants } from './run';

export const cargoMutants: MutationTool = {
  id: 'cargo-mutants',
  name: 'cargo-mutants',
  scratchFolders: /^mutants\.out\.old$/,
  packages: ['cargo-mutants'],
  blockMutator: 'FnValue',
  timeoutSetting: '`--timeout` or `--timeout-multiplier`',
  progress: {
    totals: /^Found (?<total>\d+) mutants? to test/,
    verdict: /^(?:(?<survived>MISSED)|caught|TIMEOUT|unviable) +\S+:\d+/,
  },
  mechanism: cargoExclusions,
  runner: runCargoMutants,
  causes: [
    [
      /failed to (?:load|read) .*(?:manifest|Cargo\.toml)|No such file/i,
      'it builds in a copy, which lacks a file outside the workspace or one that git ignores.',
    ],
    [
      /^/,
      'it tests each crate by itself and in a copy, so a feature that a sibling switches on is off, and `.git` is missing.',
    ],
  ],
};
