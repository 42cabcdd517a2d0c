import { describe, expect, it } from 'vitest';
import { copyDemo } from '../../scripts/lib/demo.mjs';
import { write } from '../support/scratch';
import { expectSoon, sharedWindow } from './support/window';

const open = sharedWindow((folder) => {
  copyDemo(folder);
  write(folder, { '.vscode/settings.json': '{}' });
  return { file: 'src/cart.ts', settings: { 'files.trimTrailingWhitespace': true, 'editor.formatOnSave': true } };
});

describe('the demo, with no set-up', () => {
  it('shows survivors, uncovered lines and partial branches, with the counts and no pop-up', async (context) => {
    const { workbench } = await open(context);
    await expectSoon(() => workbench.marks()).toMatchObject({
      survivor: [10, 13, 18, 22, 26, 37],
      warning: [10, 13, 18, 22, 26, 37],
      'uncovered bar': [11],
      'partialBranch bar': [10, 18],
    });
    await expectSoon(() => workbench.status()).toContain('the gate fails; 30 survivors, 7 uncovered lines, 7 skips');
    expect(await workbench.notifications()).toEqual([]);
    expect(await workbench.marks()).not.toHaveProperty('info');
    expect(await workbench.statusItem.innerText()).toContain('Unproven: fails');
    expect(await workbench.statusItem.getAttribute('class')).toContain('warning-kind');
    await expectSoon(() => workbench.viewIcon.innerText()).toBe('52');
  });

  it('lists the survivors and skips of closed files in Problems', async (context) => {
    const { workbench } = await open(context);
    await workbench.showProblems('percent <= 0');
    await expectSoon(() => workbench.problems()).toEqual([
      expect.stringMatching(/^Warning: Tests still pass when .*percent < 0.*percent <= 0.* at line 21 .*unproven$/),
    ]);
    await workbench.showProblems('prints a label');
    await expectSoon(() => workbench.problems()).toEqual([expect.stringMatching(/^Warning: .*prints a label/)]);
    await workbench.run('View: Toggle Panel Visibility');
  });

  it('explains a survivor in its hover, whose link leads to the test that missed it', async (context) => {
    const { workbench } = await open(context);
    await workbench.open('src/cart.ts');
    await workbench.showHover(37, 12);
    await expectSoon(() => workbench.hoverText()).toMatch(
      /- if \(line.unitCents > top\) \{\s+\+ if \(line.unitCents >= top\) \{/,
    );
    expect(await workbench.hoverText()).toMatch(/equal/);
    await workbench.clickInHover('finds the dearest price');
    await expectSoon(() => workbench.cursor()).toBe('cart.test.ts:21');
  });

  it('marks a mutant equivalent from its hover, changing nothing else on disk, and undoes it', async (context) => {
    const { workbench, folder, read } = await open(context);
    // An ordinary save would trim this line and reformat it.
    const before = `${read('src/cart.ts')}//   end   \n`;
    write(folder, { 'src/cart.ts': before });
    await workbench.open('src/cart.ts');
    await expectSoon(() => workbench.visibleText()).toContain('//   end');
    await workbench.showHover(22, 36);
    await workbench.clickInHover('Mark as equivalent');
    await workbench.markEquivalent('too short');
    await workbench.picker.getByText('at least 15 characters').waitFor();
    await workbench.answer('Mark Mutant as Equivalent', 'Either way one line is left.');
    await workbench.told('Marked 1 mutant');

    const comment = '  // Stryker disable next-line EqualityOperator: Either way one line is left.\n';
    await expectSoon(() => read('src/cart.ts')).toBe(before.replace('  return lines.filter', `${comment}$&`));
    await expectSoon(() => workbench.marks()).toMatchObject({
      survivor: [10, 13, 18, 27, 38],
      reviewed: expect.arrayContaining([23]),
    });
    await expectSoon(() => workbench.status()).toContain('29 survivors');

    await workbench.press('ControlOrMeta+z');
    await expectSoon(() => workbench.marks()).toMatchObject({ survivor: [10, 13, 18, 22, 26, 37] });
    await workbench.run('File: Save without Formatting');
    await expectSoon(() => read('src/cart.ts')).toBe(before);
  });

  it('allow-lists a skip from the light bulb, and writes nothing after Escape', async (context) => {
    const { workbench, read } = await open(context);
    await workbench.open('test/cart.test.ts');
    await expectSoon(() => workbench.marks()).toMatchObject({ skip: [24, 27] });
    const begin = async (reason) => {
      await workbench.goTo(27, 7);
      await workbench.quickFix(/allow-list/i);
      await workbench.pick('Add Skip to Allow-list', 'covers 1 skip');
      await workbench.answer('Reason', reason);
      await workbench.answer('Owner', 'checkout');
      await workbench.question('Where It Runs');
    };
    await begin('This reason must never be written.');
    await workbench.press('Escape');
    await begin('The cap is not decided yet.');
    expect(read('test/skip-allowlist.toml')).toBeNull();
    await workbench.answer('Where It Runs', 'nowhere yet');
    await workbench.told('Added an entry');

    await expectSoon(() => read('test/skip-allowlist.toml')).toMatch(
      /caps a line at twenty"\nconstruct = "it.todo"\nfingerprint = .*\nreason = "The cap is not decided yet."\nowner = "checkout"\nruns_for_real = "nowhere yet"\n/,
    );
    await expectSoon(() => workbench.marks()).toMatchObject({ skip: [24], reviewed: [27] });
    await expectSoon(() => workbench.status()).toContain('6 skips');
  });

  it('follows a rewritten report', async (context) => {
    const { workbench, folder, read } = await open(context);
    await workbench.open('src/shipping.ts');
    await expectSoon(() => workbench.marks()).toMatchObject({ 'uncovered bar': [8, 12, 18, 36, 37, 39] });
    const [others, shipping] = read('coverage/lcov.info').split('SF:src/shipping.ts');
    const rerun = shipping.replace('DA:8,0', 'DA:8,1').replace(/DA:20,\d+/, 'DA:20,0');
    write(folder, { 'coverage/lcov.info': `${others}SF:src/shipping.ts${rerun}` });
    await expectSoon(() => workbench.marks()).toMatchObject({ 'uncovered bar': [12, 18, 20, 36, 37, 39] });
  });

  it('walks from finding to finding by keyboard', async (context) => {
    const { workbench } = await open(context);
    await workbench.open('src/discount.ts');
    await workbench.goTo(18);
    await workbench.press('ControlOrMeta+k', ']');
    await expectSoon(() => workbench.cursor()).toBe('discount.ts:21');
    await expectSoon(() => workbench.hoverText()).toContain('percent <= 0');
    await workbench.press('ControlOrMeta+k', '[');
    await expectSoon(() => workbench.cursor()).toBe('discount.ts:17');
  });

  it('switches the marks off and on', async (context) => {
    const { workbench } = await open(context);
    await workbench.open('src/discount.ts');
    await expectSoon(() => workbench.marks()).toHaveProperty('survivor');
    await workbench.run('Unproven: Toggle Marks');
    await expectSoon(() => workbench.marks()).toEqual({});
    await expectSoon(() => workbench.status()).toContain('marks off');
    await workbench.statusItem.click();
    await workbench.pick('Unproven', 'Show marks');
    await expectSoon(() => workbench.marks()).toMatchObject({
      survivor: [9, 13, 17, 21, 24],
      warning: [9, 13, 17, 21, 24],
    });
  });

  it('applies settings without a reload', async (context) => {
    const { workbench, folder } = await open(context);
    const configure = (settings) => write(folder, { '.vscode/settings.json': JSON.stringify(settings) });
    await workbench.open('src/discount.ts');
    configure({
      'unproven.gutterIcons': 'nowhere',
      'unproven.severity.survivors': 'error',
      'unproven.show.coveredLines': true,
      'unproven.show.endOfLineNotes': true,
    });
    await expectSoon(() => workbench.marks()).toMatchObject({
      'survivor frame': [9, 13, 17, 21, 24],
      error: [9, 13, 17, 21, 24],
      'covered bar': expect.arrayContaining([22, 25]),
      'note < → <= survives': [21],
    });
    await expectSoon(() => workbench.marks()).not.toHaveProperty('survivor');
    await workbench.showHover(22, 6);
    await expectSoon(() => workbench.hoverText()).toContain('Tests ran this line once.');

    configure({ 'unproven.show.survivors': false });
    await expectSoon(() => workbench.marks()).toEqual({});
    configure({});
    await expectSoon(() => workbench.marks()).toHaveProperty('survivor');
  });
});
