import { expect, test } from 'vitest';
import { atLimits, besideLimits, limitProjects } from '../../scripts/lib/limit-projects.mjs';
import { findProgram } from '../../server/src/workspace/process/processes';
import { needComponent } from '../support/components';
import { scratch, write } from '../support/scratch';
import { cli, contents, findings, lendPackages, run } from './suppress-support';

const numbers = [10, 20, 30];

test.for(Object.keys(limitProjects))('%s re-tests a file in one run', (tool, context) => {
  const { files, tests, testFile, source, mutate } = limitProjects[tool];
  const [program, ...args] = mutate;
  needComponent(context, program, findProgram(program, []) !== null, 'npm run test:tools installs it');
  const withCases = (...more) => ({ [testFile]: tests([...besideLimits(numbers), ...more]) });
  const folder = scratch({ ...files(numbers), ...withCases() });
  if (tool === 'stryker') lendPackages(folder);
  run(folder, program, args);
  const open = () => findings(folder).flatMap(({ kind, id }) => (kind === 'survivor' ? id : []));
  const ids = open();
  expect(ids).toHaveLength(3);
  const retest = (...operands: string[]) => {
    const before = contents(folder);
    const { status, stdout } = run(folder, process.execPath, [
      cli,
      'retest',

      '--format',
      'json',
      ...operands,
    ]);
    // PIT builds in the project, as any run of it does.
    const isKept = (entry: string) => !entry.startsWith('target/');
    expect(contents(folder).filter(isKept)).toEqual(before.filter(isKept));
    return { status, ...JSON.parse(stdout) };
  };

  write(folder, withCases([10, 0, true]));
  expect(retest(source)).toMatchObject({
    status: 2,
    problems: [{ message: expect.stringMatching(/^The tests fail without any/) }],
  });
  expect(open()).toEqual(ids);

  write(folder, withCases(...atLimits([10, 30])));
  expect(retest(source)).toMatchObject({
    status: 1,
    mutants: [
      { id: ids[0], outcome: 'killed', testFiles: [testFile] },
      { id: ids[1], outcome: 'survived' },
      { id: ids[2], outcome: 'killed', testFiles: [testFile] },
    ],
  });
  expect(open()).toEqual([ids[1]]);
});
