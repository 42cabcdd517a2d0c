import type { MutationTool } from '../tool';
import { strykerComments } from './comments';
import { runStryker } from './run';

export const stryker: MutationTool = {
  id: 'stryker',
  name: 'Stryker',
  blockMutator: 'BlockStatement',
  scratchFolders: /^\.?stryker-tmp/,
  timeoutSetting: '`timeoutMS` or `timeoutFactor` in its configuration',
  breakSetting: { fileName: 'conf', text: /\bbreak["']?\s*[:=]\s*[\d.]+/ },
  progress: {
    totals: /(?:file\(s\) with |(?<tested>\d+)\/)(?<total>\d+) (?:mutant\(s\)|tested \((?<survived>\d+) survived)/,
  },
  mechanism: strykerComments,
  runner: runStryker,
  // Stryker's replacement is an AST node without parentheses. Changing `&&` to `||` must not regroup the operands
  // around it.
  codeOf({ mutator, range, replacement }, { text }) {
    const around =
      range === null
        ? ''
        : `${text.slice(0, range.start).trimEnd().slice(-2)} ${text.slice(range.end).trimStart().slice(0, 2)}`;
    return mutator === 'LogicalOperator' && /&&|\|\||\?\?/.test(around) ? `(${replacement})` : (replacement ?? '');
  },
  causes: [
    [
      /Cannot find (?:module|package)|Failed to (?:load|resolve)|ENOENT/,
      'it runs the tests in a sandbox, which lacks a file that they need, such as the output of a build or a file outside the package.',
    ],
    [
      /No tests were (?:found|executed)/,
      'its plug-in finds no test that imports the mutated files, as when the tests use a build.',
    ],
    [
      /^/,
      'its plug-in starts the runner itself, in threads and without `pretest`, and the code that it instruments has other lines.',
    ],
  ],
};
