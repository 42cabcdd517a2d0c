import { describe, expect, it } from 'vitest';
import { copyDemo } from '../../scripts/lib/demo.mjs';
import { write } from '../support/scratch';
import { expectSoon, sharedWindow } from './support/window';

const title = 'Mark Mutant as Equivalent';
const allowList = [
  '# Ask before adding to this list.',
  '[[skip]]',
  'component = "n/a"',
  'test = "test/cart.test.ts::cart > caps a line at twenty"',
  'reason = "The cap is not decided yet."',
  'owner = "checkout"',
  'runs_for_real = "nightly"',
  '',
].join('\r\n');

const open = sharedWindow((folder) => {
  copyDemo(folder);
  write(folder, { 'test/skip-allowlist.toml': allowList });
  return { file: 'src/discount.ts' };
});

describe('reviews', () => {
  it("names what the tool's comment would also silence, previews it, and writes the ledger when asked", async (context) => {
    const { workbench, read } = await open(context);
    const source = read('src/discount.ts');
    await workbench.goTo(21, 10);
    await workbench.run(`Unproven: ${title}…`);
    await workbench.question(title);
    await expectSoon(() => workbench.rowTexts()).toEqual([
      expect.stringMatching(/silences nothing else/),
      expect.stringMatching(/Stryker.*also silences 1 other mutant/s),
      expect.stringMatching(/percent >= 0.*killed/s),
    ]);
    await expectSoon(() => workbench.visibleText('.editor.modified')).toContain('replacement = "percent <= 0"');
    await workbench.press('ArrowDown');
    await expectSoon(() => workbench.visibleText('.editor.modified')).toContain('// Stryker disable next-line');
    await workbench.press('ArrowUp', 'Enter');
    await workbench.answer(`${title}: `, 'At zero both branches return zero.');
    await workbench.told('Marked 1 mutant');

    await expectSoon(() => read('test/equivalent-mutants.toml')).toContain(
      'reason = "At zero both branches return zero."',
    );
    await expectSoon(() => workbench.marks()).toMatchObject({ survivor: [9, 13, 17, 24], reviewed: [21] });
    await expectSoon(() => workbench.cursor()).toBe('discount.ts:21');
    await expectSoon(() => workbench.page.locator('.editor-group-container').count()).toBe(1);
    expect(read('src/discount.ts')).toBe(source);

    await workbench.showHover(21, 10);
    await expectSoon(() => workbench.hoverText()).toContain('At zero both branches return zero.');
    await workbench.press('Escape');
    expect(await workbench.chooseInLineMenu(21, 'Reopen Reviewed Finding')).not.toContain(`${title}…`);
    await workbench.told('Removed the review');
    await expectSoon(() => read('test/equivalent-mutants.toml')).toBeNull();
    await expectSoon(() => workbench.marks()).toMatchObject({ survivor: [9, 13, 17, 21, 24] });
  });

  it('gives several survivors one reason, from the picker', async (context) => {
    const { workbench, read } = await open(context);
    await workbench.open('src/shipping.ts');
    await workbench.goTo(1);
    await workbench.run(`Unproven: ${title}…`);
    await workbench.question(title);
    await workbench.input.fill('shipping.ts:20');
    await expectSoon(() => workbench.rows.count()).toBe(3);
    await workbench.picker.getByRole('checkbox', { name: /toggle all/i }).click();
    await expectSoon(() => workbench.rows.and(workbench.page.locator('[aria-checked="true"]')).count()).toBe(3);
    await workbench.picker.getByRole('button', { name: 'OK' }).click();
    await workbench.markEquivalent('The carrier rounds the surcharge.');
    await workbench.told('Marked 3 mutants');

    await expectSoon(() => read('src/shipping.ts')).toContain(
      '  // Stryker disable next-line ArithmeticOperator: The carrier rounds the surcharge.\n  return Math.ceil(',
    );
    await expectSoon(() => workbench.status()).toContain('27 survivors');
  });

  it('edits an unsaved buffer and leaves the saving to the user', async (context) => {
    const { workbench, read } = await open(context);
    const onDisk = read('src/cart.ts');
    await workbench.open('src/cart.ts');
    await workbench.goTo(1);
    await workbench.insert('// Not saved.\n');
    await expectSoon(() => workbench.marks()).toMatchObject({ survivor: expect.arrayContaining([23]) });
    await workbench.chooseInLineMenu(23, title);
    await workbench.markEquivalent('Either way one line is left.');

    await expectSoon(() => workbench.notifications()).toEqual([
      expect.stringMatching(/cart.ts has other unsaved changes/),
    ]);
    await expectSoon(() => workbench.visibleText()).toMatch(
      /^\/\/ Not saved.*Either way one line is left.\n {2}return lines.filter/s,
    );
    expect(read('src/cart.ts')).toBe(onDisk);
    await workbench.run('File: Revert File');
  });

  it('offers scopes with their reach and prefilled answers, and keeps the rest of the list', async (context) => {
    const { workbench, read } = await open(context);
    await workbench.open('test/shipping.test.ts');
    await workbench.showHover(14, 7);
    await workbench.clickInHover(/allow-list/i);
    await workbench.question('Add Skip to Allow-list');
    // This list lacks our heading, so it takes only what a team's own checker would accept.
    await expectSoon(() => workbench.rowTexts()).toEqual([
      expect.stringMatching(/^This test.*covers 3 skips \(2 others\).*team's own checker/s),
      expect.stringMatching(/this it.skipIf skips.*team's own checker/s),
      expect.stringMatching(/^Every conditional skip.*team's own checker/s),
      expect.stringMatching(/same kind.*covers 3 skips \(2 others\)$/s),
    ]);
    await workbench.pick('Add Skip to Allow-list', 'same kind');
    await workbench.question('Reason');
    expect(await workbench.questionText()).toMatch(
      /a quote" at test\/shipping\.test\.ts:14 .*2 other skips are affected/,
    );
    await workbench.answer('Reason', 'These need the carrier\'s "sandbox".');
    expect(await workbench.answer('Owner')).toBe('checkout');
    expect(await workbench.answer('Where It Runs')).toBe('none');
    await workbench.told('Added an entry');

    await expectSoon(() => read('test/skip-allowlist.toml')).toContain(
      '[[native]]\r\npath = "test/shipping.test.ts"\r\n',
    );
    expect(read('test/skip-allowlist.toml').startsWith(allowList)).toBe(true);
    await expectSoon(() => workbench.marks()).toEqual({ reviewed: [14, 18, 23] });
  });

  it('goes from a reviewed skip to its entry, and reopens it from the view', async (context) => {
    const { workbench, read } = await open(context);
    await workbench.open('test/cart.test.ts');
    await workbench.showHover(27, 7);
    await workbench.clickInHover('skip-allowlist.toml');
    await expectSoon(() => workbench.cursor()).toBe('skip-allowlist.toml:2');
    await workbench.page.locator('[id="status.editor.mode"]').getByText('Skip Allow-list').waitFor();

    await workbench.showView('Reviews');
    await expectSoon(() => workbench.viewTexts()).toContainEqual(
      expect.stringMatching(/^caps a line at twen…\s*cart.test.ts/),
    );
    await expectSoon(() => workbench.viewRows()).toContainEqual(
      expect.stringMatching(/(?=.*checkout).*The cap is not decided yet/s),
    );
    await workbench.viewAction(/^caps a line/, 'Reopen Reviewed Finding');
    await workbench.told('Removed the review from test/skip-allowlist.toml');
    await expectSoon(() => read('test/skip-allowlist.toml')).not.toContain('caps a line');
  });

  it('warns of a suppression that has no effect, and mends it with a quick fix', async (context) => {
    const { workbench, folder } = await open(context);
    write(folder, {
      'src/fee.ts':
        '// Stryker disable next-line EqualityOperater: No order is exactly 50.\nexport const free = (total: number) => total > 50;\n',
    });
    await workbench.open('src/fee.ts');
    await expectSoon(() => workbench.marks()).toMatchObject({ warning: [1] });
    await workbench.goTo(1, 35);
    await workbench.quickFix('EqualityOperator');
    await expectSoon(() => workbench.visibleText()).toContain('next-line EqualityOperator: No order');
    await expectSoon(() => workbench.marks()).not.toHaveProperty('warning');
  });
});
