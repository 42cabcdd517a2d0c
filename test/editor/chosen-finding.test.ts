import { describe, expect, it } from 'vitest';
import { copyDemo } from '../../scripts/lib/demo.mjs';
import { write } from '../support/scratch';
import { expectSoon, sharedWindow } from './support/window';

const title = 'Mark Mutant as Equivalent';
const reason = 'No input can tell the two apart.';

const open = sharedWindow((folder) => {
  copyDemo(folder);
  return { file: 'src/cart.ts' };
});

describe('a command of a row', () => {
  it('acts on that row just after a click on another has opened its file', async (context) => {
    const { workbench, read } = await open(context);
    await workbench.showView();
    for (const row of [/^(src\/)?shipping\.ts/, /^deliveryDays/, /^baseRate/, /^shippingCost/])
      await workbench.expand(row);
    const row = workbench.viewRow(/europe.. becomes .{4}\. .*shipping\.ts:9\b/);
    await workbench.viewRow(/shipping\.ts:27\b/).click();
    await row.hover();
    // Opening a file is news from the server, which the view hears of a quarter of a second later.
    await workbench.page.waitForTimeout(400);
    await row.getByRole('button', { name: title }).dispatchEvent('click');
    await workbench.pick(`${title} · `, 'Stryker');
    await workbench.question(`${title}: `);
    const question = await workbench.questionText();
    await workbench.answer(`${title}: `, reason);
    await workbench.told('Marked 1 mutant');

    await expectSoon(() => read('src/shipping.ts')).toContain(reason);
    expect(read('src/shipping.ts')).toContain(`${reason}\n    case 'europe':`);
    expect(question).toMatch(/'europe' → "" at src\/shipping\.ts:9 .*No other mutant is affected/);
    await workbench.told(/at src\/shipping\.ts:9\b/);
    await workbench.viewRow(/return 890.*shipping\.ts:10\b/).waitFor();
  });

  it('does not take the finding at the cursor when a refresh has taken the row away', async (context) => {
    const { workbench, folder, read } = await open(context);
    await workbench.viewRow(/when .grams - 2000. becomes/).click();
    await expectSoon(() => workbench.cursor()).toMatch(/^shipping\.ts:2[01]$/);
    const row = workbench.viewRow(/home.. becomes .false./);
    const choose = await workbench.openRowMenu(row, title);
    const source = read('src/shipping.ts').replace(
      /^.*zone === 'home' \?/m,
      `  // Stryker disable next-line all: ${reason}\n$&`,
    );
    write(folder, { 'src/shipping.ts': source });
    await row.waitFor({ state: 'detached' });
    await choose();

    await workbench.toasts
      .or(workbench.picker.filter({ visible: true }))
      .first()
      .waitFor();
    expect(await workbench.notifications()).toEqual([expect.stringMatching(/view changed.*nothing was done/)]);
    expect(read('src/shipping.ts')).toBe(source);
  });

  it('allows the selected skips, and reopens the selected entries', async (context) => {
    const { workbench, read } = await open(context);
    const select = async (first, second) => {
      await workbench.viewRow(first).click();
      await workbench.viewRow(second).click({ modifiers: ['ControlOrMeta'] });
    };
    await workbench.view.locator('.pane-header').first().hover();
    await workbench.view.getByRole('button', { name: 'Collapse All' }).click();
    await workbench.expand(/^shipping\.test\.ts/);
    await select(/shipping\.test\.ts:14\b/, /shipping\.test\.ts:23\b/);
    await workbench.viewAction(/shipping\.test\.ts:14\b/, 'Add Skip to Allow-list');
    await workbench.pick('Add Skip to Allow-list', 'These tests');
    await workbench.question('Reason');
    expect(await workbench.questionText()).toMatch(/shipping\.test\.ts:(14|23) and 1 more .*No other skip/);
    await workbench.answer('Reason', 'These need the carrier.');
    await workbench.answer('Owner', 'checkout');
    await workbench.answer('Where It Runs');
    await workbench.told('Added 2 entries');

    await workbench.showView('Reviews');
    await select(/^asks the carrier/, /^labels a parcel/);
    await workbench.viewAction(/^asks the carrier/, 'Reopen Reviewed Finding');
    await workbench.told(/Removed 2 reviews .*shipping\.test\.ts:14, and 1 other finding/);
    expect(read('test/skip-allowlist.toml')).toBeNull();
  });
});
