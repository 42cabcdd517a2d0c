import { it } from 'vitest';
import { commitAll, git, unproven } from '../support/cli';
import { stryker } from '../support/made-reports';
import { scratch, write } from '../support/scratch';
import { expectSoon, sharedWindow } from './support/window';

const source = 'export function over(a, b) {\n  return a > b;\n}\n';

const open = sharedWindow((folder) => {
  write(folder, { 'src/over.js': source });
  commitAll(folder, 10);
  write(folder, { 'src/over.js': `// A new line.\n${source}` });
  return { file: 'src/over.js' };
});

it("the empty view offers CI's results, whose marks land on today's lines", async (context) => {
  const { workbench, folder } = await open(context);
  const weekly = scratch();
  git(weekly, ['clone', '--quiet', folder, '.']);
  git(folder, ['remote', 'add', 'origin', folder]);
  write(weekly, {
    'reports/mutation/mutation.json': stryker({ 'src/over.js': [source, ['a > b', 'a >= b', 'Survived']] }),
  });
  await unproven(weekly, 'push');
  await workbench.run('Unproven: Focus on Findings View');
  await workbench.view.getByRole('button', { name: 'Get Results from CI' }).click();
  await expectSoon(async () => (await workbench.marks()).survivor).toEqual([3]);
  await expectSoon(async () => (await workbench.notifications()).join()).toMatch(/Pulled 1 mutation result/);
});
