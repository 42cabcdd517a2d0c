import { join } from 'node:path';
import { expect, it } from 'vitest';
import { reportSource } from '../../../server/src/workspace/disk/report-source';
import { Root } from '../../../server/src/workspace/disk/root';
import { scratch } from '../../support/scratch';

it('lets a report name files beside it and in the project, and no others', () => {
  const files = ['project/unproven.toml', 'out/outcomes.json', 'out/diff/a.diff', 'out-other/a.diff', 'a.diff'];
  const folder = scratch(Object.fromEntries(files.map((file) => [file, ''])));
  const reading = { root: new Root(join(folder, 'project')), pause() {}, statKeys: new Map(), onBytes() {} };
  const report = reportSource(join(folder, 'out/outcomes.json'), reading);
  const named = ['diff/a.diff', '../project/unproven.toml', '../out-other/a.diff', '../a.diff'];
  expect(named.filter((path) => report.sibling(path) !== null)).toEqual(named.slice(0, 2));
});
