import { describe, expect, it } from 'vitest';
import { copyDemo } from '../../scripts/lib/demo.mjs';
import { expectSoon, sharedWindow } from './support/window';

// "Replay" and the links to tests and to entries are clicked where their features are tested.
const open = sharedWindow((folder) => {
  copyDemo(folder);
  return { file: 'src/cart.ts' };
});

describe("the hover's links, in a folder whose URI has escapes", () => {
  it('copy a brief, re-test, and show a diff whose buttons know the mutant', async (context) => {
    const { workbench } = await open(context);
    const click = async (link) => {
      await workbench.showHover(22, 43);
      await workbench.clickInHover(link);
    };
    await click('Copy test brief');
    await expectSoon(() => workbench.clipboard()).toContain('function `removeItem`');
    await click('Re-test');
    await workbench.told(/not installed/);
    await click('Show diff');
    await expectSoon(() => workbench.visibleText('.editor.modified')).toContain('line.sku === sku)');
    await workbench.group.getByRole('button', { name: 'Go to Covering Test' }).click();
    await expectSoon(() => workbench.cursor()).toBe('cart.test.ts:14');
  });

  it('record a mutant in the ledger although a comment would be exact, and reopen it', async (context) => {
    const { workbench, read } = await open(context);
    await workbench.open('src/cart.ts');
    await workbench.showHover(22, 43);
    await expectSoon(() => workbench.hoverText()).toMatch(/Tests still pass[^]*Mark as equivalent/);
    expect((await workbench.hoverText()).match(/Tests still pass/g)).toHaveLength(1);
    await workbench.clickInHover('Mark as equivalent');
    await workbench.pick('Mark Mutant as Equivalent', 'ledger');
    await workbench.answer('Mark Mutant as Equivalent: ', 'Either way one line is left.');
    await expectSoon(() => read('test/equivalent-mutants.toml')).toContain('Either way one line is left.');
    await expectSoon(() => workbench.marks()).toMatchObject({ reviewed: [22] });
    await workbench.showHover(22, 43);
    await workbench.clickInHover('Reopen');
    await expectSoon(() => read('test/equivalent-mutants.toml')).toBeNull();
    await expectSoon(() => workbench.status()).toContain('30 survivors');
  });

  it('allow both rows of one skip from one card, and reopening them restores the project', async (context) => {
    const { workbench, read } = await open(context);
    await workbench.open('test/discount.test.ts');
    await workbench.showHover(20, 7);
    await expectSoon(async () => (await workbench.hoverText()).match(/Add to allow-list/g)).toHaveLength(1);
    await workbench.clickInHover('Add to allow-list');
    await workbench.pick('Add Skip to Allow-list', 'These tests');
    await workbench.answer('Reason', 'Expiry is not decided yet.');
    await workbench.answer('Owner', 'checkout');
    await workbench.answer('Where It Runs');
    await expectSoon(() => workbench.marks()).toEqual({ reviewed: [20] });
    await workbench.showHover(20, 7);
    await workbench.clickInHover('Reopen');
    await expectSoon(() => read('test/skip-allowlist.toml')).toBeNull();
    await expectSoon(() => workbench.status()).toContain(', 7 skips');
  });
});
