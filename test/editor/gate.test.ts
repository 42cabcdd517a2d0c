import { execFileSync } from 'node:child_process';
import { cpSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, it } from 'vitest';
import { copyDemo } from '../../scripts/lib/demo.mjs';
import { repository } from '../../scripts/lib/dependencies.mjs';
import { write } from '../support/scratch';
import { expectSoon, sharedWindow } from './support/window';

// The project starts without reports, and `clampPercent` differs from the last commit in one line.
const open = sharedWindow((folder) => {
  copyDemo(folder);
  for (const reports of ['coverage', 'reports']) rmSync(join(folder, reports), { recursive: true });
  const source = readFileSync(join(folder, 'src/discount.ts'), 'utf8');
  write(folder, {
    'src/discount.ts': source.replace('percent > 100', 'percent > 90'),
    '.gitignore': 'coverage\nreports\n',
  });
  const author = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', '-c', 'commit.gpgsign=false'];
  for (const args of [
    ['init', '-b', 'main'],
    ['add', '.'],
    ['commit', '-m', 'Start'],
  ]) {
    execFileSync('git', [...author, ...args], { cwd: folder, stdio: 'pipe' });
  }
  write(folder, { 'src/discount.ts': source });
  return { file: 'src/discount.ts' };
});

function runTests(folder) {
  for (const reports of ['coverage', 'reports'])
    cpSync(join(repository, 'demo', reports), join(folder, reports), { recursive: true, force: false });
}

describe('the gate in the editor', () => {
  it('offers to write the missing reports, and shows the first one when it comes', async (context) => {
    const { workbench, folder } = await open(context);
    await expectSoon(() => workbench.status()).toContain('no reports');
    await workbench.showView('Reports');
    await workbench.viewRow('Run Tests with Coverage').waitFor();

    runTests(folder);
    await expectSoon(() => workbench.marks()).toMatchObject({ survivor: [9, 13, 17, 21, 24] });
    await expectSoon(() => workbench.status()).toContain('30 survivors, 7 uncovered lines, 7 skips');
  });

  it('keeps only changed lines, from the status item', async (context) => {
    const { workbench, folder } = await open(context);
    runTests(folder);
    await workbench.statusItem.click();
    await workbench.pick('Unproven', 'Show changed lines only');
    await expectSoon(() => workbench.marks()).toEqual({ survivor: [24], warning: [24] });
    await expectSoon(() => workbench.status()).toMatch(/1 survivor; changed since .*main/);
    await workbench.run('Unproven: Toggle Changed Lines Only');
    await expectSoon(() => workbench.marks()).toMatchObject({ survivor: [9, 13, 17, 21, 24] });
  });

  it("records floors, shows today's figure beside each, and a breach as an error on its line", async (context) => {
    const { workbench, folder, read } = await open(context);
    runTests(folder);
    await expectSoon(() => workbench.status()).toContain('7 uncovered lines');
    await workbench.run('Unproven: Record Coverage Floors');
    await expectSoon(() => read('unproven.toml')).toMatch(/\[floors\]\n.* = 80\n/);
    await expectSoon(() => workbench.activeTab()).toBe('unproven.toml');
    await expectSoon(() => workbench.group.innerText()).toMatch(/85\.1/);

    const raised = read('unproven.toml').replace('= 80', '= 95');
    write(folder, { 'unproven.toml': raised });
    await expectSoon(() => workbench.marks()).toEqual({
      error: [raised.split('\n').findIndex((line) => line.includes('= 95')) + 1],
    });
  });

  it('lists the reports in the doctor, and ignores one', async (context) => {
    const { workbench, folder, read } = await open(context);
    runTests(folder);
    await expectSoon(() => workbench.status()).toContain('30 survivors');
    await workbench.run('Unproven: Run Doctor');
    await expectSoon(() => workbench.visibleText()).toMatch(/coverage\/lcov\.info.*reports\/mutation\/mutation\.json/s);

    await workbench.run('Unproven: Ignore This Report');
    await workbench.pick('Ignore This Report', 'mutation.json');
    await workbench.told('Added reports/mutation/mutation.json');
    await expectSoon(() => read('unproven.toml')).toMatch(/ignore = \[\s*"reports\/mutation\/mutation.json"/);
    await workbench.open('src/discount.ts');
    await expectSoon(() => workbench.status()).toMatch(/; 7 uncovered lines.*not mutation-tested/);
  });
});
