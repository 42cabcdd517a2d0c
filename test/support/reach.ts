import { expect } from 'vitest';
import { Trial } from '../../server/src/runs/trials/trial';
import { Project } from '../../server/src/workspace/project';
import { commitAll, unproven } from './cli';
import { quietly } from './trials';

/** Runs the project's tests, and gives for each function of these files the tests, or their files, that run it. */
export async function reachOf(folder: string, ...files: string[]) {
  commitAll(folder, 5);
  const { status, stdout } = await unproven(folder, 'run');
  expect(status, stdout).toBe(0);
  return Trial.use(new Project(folder), {}, quietly, async (trial) => {
    const reach = await trial.reach();
    const versions = await Promise.all(files.map(async (file) => trial.versionOf(file)));
    return versions.flatMap((version) =>
      version.units
        .filter(({ isFunction }) => isFunction)
        .map((unit) => reach.reaching(version, unit).map((trace) => trace.titles.at(-1) ?? trace.file)),
    );
  });
}
