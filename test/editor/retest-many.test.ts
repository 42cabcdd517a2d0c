import { expect, it } from 'vitest';
import { copyDemo, lendPackages } from '../../scripts/lib/demo.mjs';
import { scratch, write } from '../support/scratch';
import { expectSoon, sharedWindow } from './support/window';

const open = sharedWindow(
  (folder) => {
    copyDemo(folder);
    lendPackages(folder);
    return {};
  },
  { link: true },
);

const testOf = (assertions: string) => `import { expect, it } from 'vitest';
import { existsSync } from 'node:fs';
import { addItem, removeItem } from '../src/cart';
const mug = { sku: 'mug', unitCents: 800, quantity: 1 };
it('is strict', () => { ${assertions} }, 60_000);
`;

it('names the test that fails without a mutant, in a sentence', async (context) => {
  const { workbench, folder } = await open(context);
  write(folder, { 'test/strict.test.ts': testOf("expect(removeItem([mug], 'mug')).toEqual([mug]);") });
  await workbench.open('src/cart.ts');
  await workbench.goTo(22, 35);
  await workbench.run('Unproven: Re-test This Mutant');
  await expectSoon(() => workbench.notifications()).toEqual([
    expect.stringMatching(/^The tests fail without any fault, .*is strict failed\. They must pass first\.$/),
  ]);
});

it("re-tests all of a file's row in one run, which a second request joins", async (context) => {
  const { workbench, folder } = await open(context);
  const signs = scratch();
  // The tests wait, or the run would be over before the second request.
  const assertions = `while (!existsSync(${JSON.stringify(`${signs}/go`)}));
    expect(removeItem([mug], 'mug')).toEqual([]);
    expect(() => addItem([], { ...mug, quantity: 0 })).toThrow('positive');`;
  write(folder, { 'test/strict.test.ts': testOf(assertions) });
  await workbench.open('src/cart.ts');
  await expectSoon(async () => (await workbench.marks()).survivor).toEqual([10, 13, 18, 22, 26, 37]);
  await workbench.showView();
  await workbench.viewAction(/^(src\/)?cart\.ts/, 'Re-test All of These');
  await workbench.toasts.getByRole('button', { name: 'Cancel' }).waitFor();
  await workbench.run('Unproven: Re-test This File');
  expect(await workbench.toasts.getByRole('button', { name: 'Cancel' }).count()).toBe(1);
  write(signs, { go: '' });
  await expectSoon(() => workbench.notifications()).toEqual([
    expect.stringMatching(/^\d+ mutants: [2-9] killed, \d+ still undetected\./),
  ]);
  await expectSoon(async () => (await workbench.marks()).survivor).toEqual([13, 18, 26, 37]);
});
