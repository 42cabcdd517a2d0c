import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, it, expect } from 'vitest';
import { copyDemo, lendPackages } from '../../scripts/lib/demo.mjs';
import { edit } from '../support/cli';
import { expectSoon, sharedWindow } from './support/window';

// The demo with one file of tests, no skip in it, and no reports.
const open = sharedWindow(
  (folder) => {
    copyDemo(folder);
    lendPackages(folder);
    const others = readdirSync(join(folder, 'test')).filter((name) => name !== 'cart.test.ts');
    for (const path of ['coverage', 'reports', ...others.map((name) => `test/${name}`)])
      rmSync(join(folder, path), { recursive: true });
    edit(folder, 'test/cart.test.ts', (text) =>
      text.replace(/^.*\.(?:skip|todo)\(.*\n(?: {4}.*\n)*(?: {2}\}\);\n)?/gm, ''),
    );
    return { file: 'src/cart.ts' };
  },
  { link: true },
);

describe('a project without reports', () => {
  it("goes from the empty view to a survivor's mark without a terminal", async (context) => {
    const { workbench } = await open(context);
    await workbench.run('Unproven: Focus on Findings View');
    await workbench.view.getByText('There are no reports yet').waitFor();
    await workbench.view.getByRole('button', { name: 'Run Tests with Coverage' }).last().click();
    await expectSoon(() => workbench.marks()).toMatchObject({ 'uncovered bar': [11] });
    await workbench.told(/^\d tests passed\. Coverage is \d/);
    await workbench.run('View: Show Explorer');
    await workbench.toasts.getByRole('button', { name: 'Show Findings' }).click();
    await workbench.viewRow(/^cart\.ts: 1 uncovered line/).waitFor();

    await workbench.open('src/cart.ts');
    await workbench.goTo(22, 5);
    await workbench.run('Unproven: Mutate This Function');
    await workbench.toasts.getByText(/Mutate This Function: \d mutants$/).waitFor();
    await expectSoon(async () => (await workbench.marks()).survivor).toEqual([22]);
    await expectSoon(async () => (await workbench.notifications()).join()).toMatch(
      /Stryker: The tests miss \d of \d mutants/,
    );
  });

  it('cancels a run, which keeps the marks and leaves no sandbox', async (context) => {
    const { workbench, folder } = await open(context);
    const sandboxes = () => readdirSync(folder).filter((name) => name.startsWith('.stryker-tmp'));
    await workbench.open('src/cart.ts');
    await workbench.run('Unproven: Mutate This File');
    await expectSoon(sandboxes).toHaveLength(1);
    await workbench.toasts.getByRole('button', { name: 'Cancel' }).click();
    await workbench.told('The run was cancelled.');
    await expectSoon(sandboxes).toEqual([]);
    expect(await workbench.marks()).toMatchObject({ 'uncovered bar': [11], survivor: [22] });
  });
});
