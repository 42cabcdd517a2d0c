import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { copyDemo } from '../../scripts/lib/demo.mjs';
import { write } from '../support/scratch';
import { expectSoon, sharedWindow } from './support/window';

const markup = '[x](command:unproven.toggleMarks) $(bug) <img src=x>';

// The reports are the demo's with two test names and a path replaced by hand.
const open = sharedWindow((folder) => {
  copyDemo(folder);
  const rename = (file, name, to = markup) =>
    write(folder, { [file]: readFileSync(join(folder, file), 'utf8').replace(name, () => to) });
  rename('test/cart.test.ts', 'caps a line at twenty');
  rename('reports/junit.xml', 'caps a line at twenty', markup.replace('<', '&lt;').replace('>', '&gt;'));
  rename('reports/mutation/mutation.json', /finds the dearest price/g, `ran ${markup}`);
  // A test that cannot be found is named in a notification.
  rename('reports/mutation/mutation.json', 'test/cart.test.ts', 'test/gone.test.ts');
  return {
    file: 'src/cart.ts',
    settings: { 'security.workspace.trust.enabled': true, 'security.workspace.trust.startupPrompt': 'never' },
  };
});

async function expectInert(part, shown = markup) {
  await expectSoon(async () => (await part.allTextContents()).join(' ').replaceAll('\u2060', '')).toContain(shown);
  expect(await part.locator('img, .codicon-bug, a[href*="toggleMarks"], a[data-href*="toggleMarks"]').count()).toBe(0);
}

describe('a folder that is not trusted', () => {
  it('has its marks', async (context) => {
    const { workbench } = await open(context);
    await workbench.page.locator('.statusbar').getByText('Restricted Mode').waitFor();
    await expectSoon(() => workbench.marks()).toMatchObject({
      survivor: [10, 13, 18, 22, 26, 37],
      'uncovered bar': [11],
    });
  });

  it.for(['Re-test This Mutant', 'Run Tests with Coverage', 'Mutate This Function', 'Toggle Changed Lines Only'])(
    'refuses "%s", which runs a program',
    async (title, context) => {
      const { workbench } = await open(context);
      await workbench.goTo(37, 12);
      await workbench.run(`Unproven: ${title}`);
      await expectSoon(() => workbench.notifications()).toEqual([
        expect.stringContaining('no program is run in Restricted Mode'),
      ]);
    },
  );

  it('shows markup from a report as text in hovers and notifications', async (context) => {
    const { workbench } = await open(context);
    await workbench.showHover(37, 12);
    await expectInert(workbench.hover);
    await workbench.run('Unproven: Go to Covering Test');
    await expectInert(workbench.toasts);
  });

  it('shows it as text in the view, pickers and prompts', async (context) => {
    const { workbench } = await open(context);
    await workbench.run('Unproven: Filter Findings by Kind…');
    await workbench.pick('Filter Findings', 'Skips');
    await workbench.picker.getByRole('button', { name: 'OK' }).click();
    await workbench.showView();
    await workbench.expand('cart.test.ts');
    await expectInert(workbench.viewRow('<img'), '[x](command:unproven.to');

    await workbench.run('Unproven: Add Skip to Allow-list…');
    await workbench.question('Add Skip to Allow-list');
    await expectInert(workbench.rows);
    await workbench.pick('Add Skip to Allow-list', '<img');
    await workbench.picker.getByRole('button', { name: 'OK' }).click();
    await workbench.pick('Add Skip to Allow-list', 'covers 1 skip');
    await workbench.question('Reason');
    await expectInert(workbench.picker.locator('.quick-input-message'));
  });
});
