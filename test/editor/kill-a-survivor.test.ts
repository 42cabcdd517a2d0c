import { readdirSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { copyDemo, lendPackages } from '../../scripts/lib/demo.mjs';
import { expectSoon, sharedWindow } from './support/window';

const open = sharedWindow(
  (folder) => {
    copyDemo(folder);
    lendPackages(folder);
    return { settings: { 'unproven.show.codeLens': true } };
  },
  { link: true },
);

describe('working through survivors', () => {
  it('lists the worst file first, and filters by kind', async (context) => {
    const { workbench } = await open(context);
    await workbench.showView();
    const files = async () =>
      (await workbench.viewRows()).flatMap((row) => /^(?:\w+\/)?(\w+(?:\.test)?\.ts)\b/.exec(row)?.[1] ?? []);
    await expectSoon(async () => (await files())[0]).toBe('shipping.ts');
    await expectSoon(() => workbench.viewTexts()).toContainEqual(expect.stringMatching(/^\* becomes \/\s*line 20/));
    expect(await workbench.cutRows()).toEqual([]);

    await workbench.run('Unproven: Filter Findings by Kind…');
    await workbench.pick('Filter Findings', 'Skips');
    await workbench.picker.getByRole('button', { name: 'OK' }).click();
    await workbench.view.getByText('Only skips.').waitFor();
    await expectSoon(async () => (await files()).sort()).toEqual([
      'cart.test.ts',
      'discount.test.ts',
      'shipping.test.ts',
    ]);

    await workbench.run('Unproven: Filter Findings by Kind…');
    await workbench.pick('Filter Findings', 'Skips');
    await workbench.picker.getByRole('button', { name: 'OK' }).click();
    await expectSoon(files).toContain('shipping.ts');
  });

  it('goes from the view to a kill with the real vitest', async (context) => {
    const { workbench, read } = await open(context);
    const report = read('reports/mutation/mutation.json');
    await workbench.showView();
    await workbench.expand(/^(src\/)?cart\.ts/);
    await workbench.viewRow('line.sku === sku').click();
    await expectSoon(() => workbench.cursor()).toBe('cart.ts:22');

    await workbench.viewAction('line.sku === sku', 'Show Mutant Diff');
    await expectSoon(() => workbench.visibleText('.editor.modified')).toBe(
      read('src/cart.ts').replace('sku !== sku', 'sku === sku'),
    );
    await expectSoon(() => workbench.visibleText('.editor.original')).toBe(read('src/cart.ts'));

    await workbench.group.getByRole('button', { name: 'Copy Test Brief' }).click();
    await expectSoon(() => workbench.clipboard()).toMatch(
      /(?=.*function removeItem)(?=.*removes a line).*\+ .*line.sku === sku/s,
    );

    await workbench.group.getByRole('button', { name: 'Go to Covering Test' }).click();
    await expectSoon(() => workbench.cursor()).toBe('cart.test.ts:14');
    await workbench.press('End');
    await workbench.insert("\nexpect(removeItem([mug, tea], 'mug')).toEqual([tea]);");

    await workbench.run('Unproven: Re-test This Mutant');
    await workbench.pick('Re-test This Mutant', 'last used');
    await workbench.pick('Re-test This Mutant', 'Save 1 file and re-test');
    await expectSoon(() => workbench.notifications()).toEqual([
      expect.stringContaining('A test now fails on this mutant'),
    ]);

    await workbench.open('src/cart.ts');
    await expectSoon(() => workbench.marks()).toMatchObject({ survivor: [10, 13, 18, 26, 37] });
    await expectSoon(() => workbench.status()).toContain('29 survivors');
    expect(read('reports/mutation/mutation.json')).toBe(report);
  });

  it("shows a function's gap above it, with the actions for it", async (context) => {
    const { workbench } = await open(context);
    await workbench.open('src/discount.ts');
    const lens = workbench.group.locator('.codelens-decoration', { hasText: '3 survivors' }).first();
    await lens.getByText('Copy test brief').click();
    await expectSoon(() => workbench.clipboard()).toMatch(/^== src\/discount.ts:16, function `isUsable`/);
    await lens.getByText('Mark as equivalent').click();
    await workbench.question('Mark Mutant as Equivalent');
    await expectSoon(() => workbench.rows.count()).toBe(3);
    await workbench.press('Escape');
    await lens.getByText('3 survivors').click();
    await expectSoon(() => workbench.cursor()).toBe('discount.ts:17');
  });

  it('cancels a re-test, and leaves the finding and the project as they were', async (context) => {
    const { workbench, folder } = await open(context);
    const entries = readdirSync(folder);
    await workbench.open('src/cart.ts');
    await workbench.goTo(37, 12);
    await workbench.run('Unproven: Re-test This Mutant');
    await workbench.toasts.getByRole('button', { name: 'Cancel' }).click();
    await workbench.told('The re-test was cancelled.');
    await expectSoon(() => readdirSync(folder)).toEqual(entries);
    expect((await workbench.marks()).survivor).toContain(37);
  });

  it("hands the coverage to the editor's Test Coverage view", async (context) => {
    const { workbench } = await open(context);
    await workbench.open('src/cart.ts');
    await workbench.run('Unproven: Show in Test Coverage View');
    await workbench.view.locator('.monaco-list-row', { hasText: 'cart.ts' }).getByText('94.74%').waitFor();
    await expectSoon(() =>
      workbench.group.locator('.coverage-deco-gutter.coverage-deco-miss:not(.coverage-deco-hit)').allInnerTexts(),
    ).toEqual(['11']);
  });
});
