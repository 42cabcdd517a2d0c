import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { commitDemo, copyDemo, lendPackages } from '../../scripts/lib/demo.mjs';
import { edit } from '../support/cli';
import { expectSoon, sharedWindow } from './support/window';

// The demo as `npm start` opens it, before any tool has run.
const open = sharedWindow(
  (folder) => {
    copyDemo(folder);
    commitDemo(folder);
    lendPackages(folder);
    for (const reports of ['coverage', 'reports']) rmSync(join(folder, reports), { recursive: true });
    // A limit of 99 is a change that a test can tell from 100, so its survivor can be killed.
    edit(folder, 'src/discount.ts', (text) => text.replace('percent > 100', 'percent > 99'));
    return { file: 'src/discount.ts' };
  },
  { link: true },
);

it('the walkthrough leads from nothing to marks, a killed mutant and a gate that holds', async (context) => {
  const { workbench, folder } = await open(context);
  const follow = async (step, button) => {
    const row = workbench.page.locator('.getting-started-step', { hasText: step });
    // Opening a page that is open already takes the focus a moment later, which closes any picker.
    if (!(await row.isVisible())) await workbench.run('Unproven: Get Started');
    await row.click();
    await row.getByRole('button', { name: button }).click();
  };
  await follow('Run your tests', 'Run Tests with Coverage');
  await workbench.told(/tests passed, 7 skipped\. Coverage is 85\.11%/);
  await follow('Make some mutants', 'Prove My Change');
  await workbench.told(/The gate fails: 1 surviving mutant/);
  await workbench.tidy();

  edit(folder, 'test/discount.test.ts', (text) =>
    text.replace('expect(clampPercent(140))', 'expect(clampPercent(99)).toBe(99);\n    $&'),
  );
  await follow('Kill a survivor', 'Re-test This Mutant');
  await workbench.pick('Re-test This Mutant', 'percent >= 99');
  await workbench.told('A test now fails on this mutant');
  await workbench.page.locator('[data-done-step-id$="#kill"].complete').waitFor();
  await workbench.tidy();

  await follow('Set up the gate', 'Set Up the Gate');
  await expectSoon(() => workbench.status()).toContain('the gate holds');
  expect(await workbench.statusItem.getAttribute('class')).not.toContain('warning-kind');
});
