import { statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { readJsonFile } from '../../../server/src/workspace/disk/text-files';
import { Project } from '../../../server/src/workspace/project';
import { scratch } from '../../support/scratch';

test.each([10, 5_000_000])('a fresh file of %i bytes is not cached, even if it is dated back', async (size) => {
  // `scratch` dates its files ten minutes back, as `cp -p` or an archive might.
  const folder = scratch({ 'data.bin': new Uint8Array(size), '.unproven/digests': '' });
  const writtenAt = statSync(join(folder, 'data.bin')).ctimeMs;
  const { digests } = new Project(folder);
  const now = vi.spyOn(Date, 'now');
  onTestFinished(() => now.mockRestore());
  const cachedAfter = async (milliseconds: number) => {
    now.mockReturnValue(writtenAt + milliseconds);
    await digests.of(['data.bin']);
    digests.remember(new Map([['data.bin', true]]));
    return readJsonFile(join(folder, '.unproven/digests'));
  };
  expect(await cachedAfter(0)).toHaveLength(0);
  expect(await cachedAfter(1000)).toHaveLength(1);
});
