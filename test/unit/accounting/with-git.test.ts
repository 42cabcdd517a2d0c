import { expect, it } from 'vitest';
import { commitAll, git, judged } from '../../support/cli';
import { scratch } from '../../support/scratch';
import { code, mutated } from './small-project';

it('keeps the survivors of a renamed file, but not those of a deleted one', async () => {
  const report = mutated({ 'src/a.ts': 'Killed', 'src/b.ts': 'Survived' });
  const folder = scratch({ 'src/a.ts': code, 'src/b.ts': code, 'reports/m.json': report, '.gitignore': 'reports' });
  commitAll(folder, 60);
  git(folder, ['mv', 'src/b.ts', 'src/c.js']);
  expect((await judged(folder)).status).toBe(1);
  git(folder, ['rm', '--force', 'src/c.js']);
  expect(await judged(folder)).toMatchObject({
    status: 0,
    setAside: [{ count: 1, what: 'survivor', reason: 'gone' }],
    outdatedReports: ['reports/m.json'],
  });
});
