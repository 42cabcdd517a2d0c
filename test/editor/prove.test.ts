import { it } from 'vitest';
import { commitAll } from '../support/cli';
import { write } from '../support/scratch';
import { node } from '../unit/prove/tellers';
import { expectSoon, sharedWindow } from './support/window';

const [big, small] = [
  ['big', 'n', 'n > 9'],
  ['small', 'n', 'n < 2'],
] as [string, string, string][];

const open = sharedWindow(
  (folder) => {
    write(folder, { ...node.files, ...node.source([big]), ...node.tests({ big: [[1], [10]] }) });
    commitAll(folder, 10);
    write(folder, { ...node.source([big, small]), ...node.tests({ big: [[1], [10]], small: [[5], [1]] }) });
    return { file: 'src/shop.js', settings: { 'unproven.proveOnSave': true } };
  },
  { link: true },
);

it("goes from no reports and no mutation tool to a survivor's mark with one click, and saving its test removes it", async (context) => {
  const { workbench } = await open(context);
  await workbench.run('Unproven: Focus on Findings View');
  await workbench.view.getByText('There are no reports yet').waitFor();
  await workbench.view.getByRole('button', { name: 'Prove My Change' }).last().click();
  await expectSoon(async () => (await workbench.marks()).survivor).toEqual([6]);
  await expectSoon(async () => (await workbench.notifications()).join()).toMatch(
    /The gate fails: 1 surviving mutant\. 2 tests passed/,
  );
  await workbench.run('Notifications: Clear All Notifications');

  await workbench.open('test/shop.test.js');
  await workbench.goTo(11, 1);
  await workbench.insert('equal(shop.small(2), false);');
  await workbench.run('File: Save');
  await workbench.open('src/shop.js');
  await expectSoon(async () => (await workbench.marks()).survivor ?? []).toEqual([]);
  await expectSoon(() => workbench.status()).not.toMatch(/survivor|holds/);
  await expectSoon(() => workbench.notifications()).toEqual([]);
});

it("goes from a function to its tests, and sees an idle test's mark go when it gets an assertion", async (context) => {
  const { workbench } = await open(context);
  await workbench.open('src/shop.js');
  await workbench.goTo(6, 3);
  await workbench.run('Unproven: Show Tests That Run This');
  await workbench.page.getByText('Tests That Run small').waitFor();
  await workbench.page.getByRole('option', { name: /^small, killed \d of 3 mutants/ }).click();
  await workbench.page.getByRole('tab', { name: /shop\.test\.js/, selected: true }).waitFor();

  await workbench.goTo(4, 1);
  await workbench.insert("test('costs', () => { shop.big(3); });\n");
  await expectSoon(async () => (await workbench.marks())['idle-test']).toEqual([4]);
  await workbench.goTo(4, 22);
  await workbench.insert(' equal(shop.big(3), false);');
  await expectSoon(async () => (await workbench.marks())['idle-test'] ?? []).toEqual([]);
});
