import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { copyDemo } from '../../scripts/lib/demo.mjs';
import { write } from '../support/scratch';
import { expectSoon, sharedWindow } from './support/window';

const open = sharedWindow((folder) => {
  copyDemo(folder);
  const launch = { type: 'node', request: 'launch', name: 'Wait', program: join(folder, 'wait.js'), cwd: folder };
  write(folder, {
    'wait.js':
      "import { writeFileSync } from 'node:fs';\nwriteFileSync('started', 'yes');\nsetTimeout(() => {}, 300_000);\n",
    '.vscode/launch.json': JSON.stringify({ version: '0.2.0', configurations: [launch] }),
  });
  return {
    file: 'src/cart.ts',
    settings: { 'debug.internalConsoleOptions': 'neverOpen', 'debug.openDebug': 'neverOpen' },
  };
});

const atRest = { survivor: [10, 13, 18, 22, 26, 37], warning: [10, 13, 18, 22, 26, 37], 'uncovered bar': [11] };

describe('marks while things change', () => {
  it('move down with typing above them, and so does the hover', async (context) => {
    const { workbench } = await open(context);
    await expectSoon(() => workbench.marks()).toMatchObject(atRest);
    await workbench.goTo(8);
    await workbench.page.keyboard.type('const extra = 1;\n\n');
    await expectSoon(() => workbench.marks()).toMatchObject({
      survivor: [12, 15, 20, 24, 28, 39],
      warning: [12, 15, 20, 24, 28, 39],
      'uncovered bar': [13],
    });
    await workbench.showHover(39, 12);
    await expectSoon(() => workbench.hoverText()).toContain('+ if (line.unitCents >= top)');
    await workbench.run('File: Revert File');
    await expectSoon(() => workbench.marks()).toMatchObject(atRest);
  });

  it('dim when their own code is edited, refuse a review, and come back on undo', async (context) => {
    const { workbench } = await open(context);
    await workbench.goTo(37, 26);
    await workbench.insert('-');
    await expectSoon(() => workbench.marks()).toMatchObject({
      survivor: [10, 13, 18, 22, 26],
      'outdated survivor': [37],
    });
    await expectSoon(() => workbench.status()).toContain('outdated');
    await workbench.run('Unproven: Mark Mutant as Equivalent…');
    await expectSoon(() => workbench.notifications()).toEqual([expect.stringMatching(/changed|outdated/)]);

    await workbench.goTo(37);
    await workbench.press('ControlOrMeta+z');
    await expectSoon(() => workbench.marks()).toMatchObject(atRest);
    await expectSoon(() => workbench.marks()).not.toHaveProperty('outdated survivor');
  });

  it('return, on the unsaved text and with no pop-up, after the server is killed', async (context) => {
    const { workbench } = await open(context);
    const serverIds = async () =>
      [...(await workbench.visibleText('.output-view')).matchAll(/runs as process (\d+)/g)].map(([, id]) => Number(id));
    await workbench.run('Unproven: Show Log');
    await expectSoon(serverIds).toHaveLength(1);
    await workbench.goTo(1);
    await workbench.insert('// Not saved.\n');

    const [killed] = await serverIds();
    process.kill(killed, 'SIGKILL');
    // A request that was under way logs its failure, which can scroll the first server's line out of sight.
    await expectSoon(async () => (await serverIds()).filter((id) => id !== killed)).toHaveLength(1);
    await workbench.run('View: Toggle Panel Visibility');
    // Only a live server can tell that this edit outdates a mark.
    await workbench.goTo(38, 26);
    await workbench.insert('-');
    await expectSoon(() => workbench.marks()).toMatchObject({
      survivor: [11, 14, 19, 23, 27],
      'outdated survivor': [38],
      warning: expect.arrayContaining([11, 14, 19, 23, 27]),
      'uncovered bar': [12],
    });
    expect(await workbench.notifications()).toEqual([]);
    await workbench.run('File: Revert File');
  });

  it('leave the gutter to breakpoints on uncovered lines, and on every line while debugging', async (context) => {
    const { workbench, read } = await open(context);
    const breakpoints = () => workbench.group.locator('.glyph-margin-widgets [class*="debug-breakpoint"]').count();
    await expectSoon(() => workbench.marks()).toMatchObject(atRest);
    await workbench.clickGutter(11);
    await expectSoon(breakpoints).toBe(1);

    await workbench.run('Debug: Start Debugging');
    await expectSoon(() => read('started')).toBe('yes');
    await expectSoon(() => workbench.marks()).toMatchObject({ 'survivor frame': atRest.survivor });
    await expectSoon(() => workbench.marks()).not.toHaveProperty('survivor');
    await workbench.clickGutter(37);
    await expectSoon(breakpoints).toBe(2);
    await workbench.clickGutter(37);
    await expectSoon(breakpoints).toBe(1);
    await workbench.run('Debug: Stop');
    await expectSoon(() => workbench.marks()).toMatchObject(atRest);
  });

  it('follow a file that is renamed in the editor', async (context) => {
    const { workbench } = await open(context);
    await workbench.open('src/discount.ts');
    await workbench.run('File: Reveal Active File in Explorer View');
    await workbench.view.locator('.monaco-list:focus .monaco-list-row.focused', { hasText: 'discount.ts' }).waitFor();
    await workbench.press('F2');
    await workbench.view.locator('input').fill('coupon.ts');
    await workbench.press('Enter');
    await expectSoon(() => workbench.activeTab()).toBe('coupon.ts');
    await expectSoon(() => workbench.marks()).toMatchObject({ survivor: [9, 13, 17, 21, 24] });
  });

  it('stay right at the end of a file of 20,000 lines', async (context) => {
    const { workbench, folder } = await open(context);
    const numbers = Array.from({ length: 20_000 }, (_, index) => index + 1);
    write(folder, {
      'big/table.py': numbers.map((line) => `value_${line} = ${line}\n`).join(''),
      'big/lcov.info': `SF:table.py\n${numbers.map((line) => `DA:${line},${line % 5}\n`).join('')}end_of_record\n`,
    });
    const lastBars = async () => (await workbench.marks())['uncovered bar']?.slice(-3);
    await workbench.open('big/table.py');
    await workbench.goTo(19_993);
    await expectSoon(lastBars).toEqual([19_990, 19_995, 20_000]);
    await workbench.page.keyboard.type('added = 1\n');
    await expectSoon(lastBars).toEqual([19_990, 19_996, 20_001]);
    await workbench.run('File: Revert File');
  });

  it('stay when another report is unreadable, which is named', async (context) => {
    const { workbench, folder } = await open(context);
    await workbench.open('src/cart.ts');
    write(folder, { 'reports/junit.xml': '<testsuites><testsuite name="cut' });
    await expectSoon(() => workbench.status()).toMatch(/cannot judge.*unreadable/);
    await expectSoon(() => workbench.statusTooltip()).toMatch(/reports\/junit\.xml.*unreadable/);
    expect(await workbench.marks()).toMatchObject(atRest);
  });
});
