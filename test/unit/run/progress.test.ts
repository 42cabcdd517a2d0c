import { expect, it } from 'vitest';
import { progressReader } from '../../../server/src/model/progress';
import { toolOf } from '../../../server/src/mutators/registry';

it.each([
  [
    'stryker',
    [
      '10:02:11 (71) INFO Instrumenter Instrumented 3 source file(s) with 40 mutant(s)',
      '10:02:12 (71) INFO DryRunExecutor Starting initial test run',
      'Mutation testing 30% (elapsed: <1m, remaining: <1m) 12/40 tested (3 survived, 0 timed out)',
    ],
    ['40 mutants', '12 of 40 mutants, 3 survive'],
  ],
  [
    'cargo-mutants',
    [
      'Found 2 mutants to test',
      'ok       Unmutated baseline in 1s build + 0s test',
      'caught   src/lib.rs:3:5: replace fare -> u32 with 0 in 0s build + 0s test',
      'MISSED   src/lib.rs:4:9: replace > with >= in fare in 0s build + 0s test',
    ],
    ['2 mutants', '1 of 2 mutants, 0 survive', '2 of 2 mutants, 1 survives'],
  ],
  ['mutmut', ['Running stats', '5/78  🎉 3 🫥 0  ⏰ 0  🤔 0  🙁 2  🔇 0'], ['5 mutants, 2 survive']],
])('the progress of %s is told in our words', (tool, lines, words) => {
  const said = [];
  lines.forEach(progressReader(toolOf(tool).progress, (one) => said.push(one)));
  expect(said).toEqual(words);
});
