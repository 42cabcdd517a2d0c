// The output of Cargo and of LLVM's tools is made up here. The real-tool suite runs them.
import { utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { traceCargoTargets } from '../../../server/src/runs/traces/cargo';
import { Project } from '../../../server/src/workspace/project';
import { lcov } from '../../support/made-reports';
import { scratch } from '../../support/scratch';

const ran = (name: string) =>
  `     Running tests/${name}.rs (target/llvm-cov-target/debug/${name})\ntest result: ok. 1 passed; finished in 0.50s\n`;

test('each target is traced by its own profile, but for one that starts another program', async () => {
  // By process id, with the second at which each ended: a build script, `fee`, `cli`, and the child of `cli`.
  const ends = { 10: 1, 11: 2, 12: 4, 13: 3 };
  const profileOf = (pid) => `target/llvm-cov-target/shop-${pid}-1_0.profraw`;
  const folder = scratch({
    'src/lib.rs': 'pub fn fee() -> u32 {\n    5\n}\n',
    'tests/fee.rs': '#[test]\nfn costs() {\n    assert_eq!(shop::fee(), 5);\n}\n',
    'cargo.log': ran('fee') + ran('cli'),
    ...Object.fromEntries(Object.keys(ends).map((pid) => [profileOf(pid), ''])),
  });
  for (const [pid, second] of Object.entries(ends)) utimesSync(join(folder, profileOf(pid)), second, second);
  const project = new Project(folder, {});
  await project.refresh();
  const [library, tests] = ['src/lib.rs', 'tests/fee.rs'].map((file) => project.root.absolute(file));
  const merged: string[] = [];
  const traces = await traceCargoTargets({
    project,
    scratch: scratch({}),
    step: { folder: '', commands: [{ output: { file: join(folder, 'cargo.log') } }] },
    async succeeds(_, words, output) {
      if (words[1] === 'merge') merged.push(words[3]);
      else
        writeFileSync(output, words[0] === 'rustc' ? '/rust/lib' : lcov({ [library]: [1, 1, 0], [tests]: [0, 1, 1] }));
      return true;
    },
  });
  expect(merged).toEqual([project.root.absolute(profileOf(11))]);
  expect(traces).toEqual([
    { file: tests, titles: [], milliseconds: 500, reached: { [library]: [1, 2], [tests]: [2, 3] } },
  ]);
});
