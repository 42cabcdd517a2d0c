import { setImmediate } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { judge } from '../../../server/src/analysis/gate/verdict';
import { Project } from '../../../server/src/workspace/project';
import { lcov, lines } from '../../support/made-reports';
import { scratch } from '../../support/scratch';

it('judges many files a few at a time, to the same verdict', async () => {
  const sources = Array.from({ length: 50 }, (_, index) => `src/part${index}.py`);
  const project = new Project(
    scratch({
      ...Object.fromEntries(sources.map((file) => [file, lines(2)])),
      'lcov.info': lcov(Object.fromEntries(sources.map((file) => [file, [1, 0]]))),
      'unproven.toml': '[floors]\n"src" = 60',
    }),
  );
  await project.refresh();
  const analysis = await project.analysis();
  const evidence = await analysis.evidence();

  // Each turn's files are counted where the policy is asked about them.
  const turns = [0];
  const excludes = () => {
    turns[turns.length - 1]++;
    return false;
  };
  const pause = () => setImmediate().then(() => void turns.push(0));
  const options = { strict: false, scanOnly: false, changes: null, pause };
  const verdict = await judge(evidence, { ...analysis.policy, excludes }, project.files, options);

  expect(Math.max(...turns)).toBe(1);
  expect(verdict).toMatchObject({ reasons: ['1 floor breached'], coverage: { reached: 50, total: 100 } });
  expect(verdict.findings.map(({ file }) => file)).toEqual([...sources.toSorted(), 'unproven.toml']);
});
