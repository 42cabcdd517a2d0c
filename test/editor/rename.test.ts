import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { copyDemo } from '../../scripts/lib/demo.mjs';
import { write } from '../support/scratch';
import { expectSoon, sharedWindow } from './support/window';

const list = 'skip-allowlist.toml';
const entries = `[[skip]]
component = "n/a"
test = "test/cart.test.ts::cart > caps a line at twenty"
reason = "The cap is not decided yet."
owner = "checkout"
runs_for_real = "none"
`;

const open = sharedWindow((folder) => {
  copyDemo(folder);
  write(folder, { [list]: entries });
  return { file: 'test/cart.test.ts', settings: { 'explorer.confirmUndo': 'light' } };
});

it.for([
  ['file', 'cart.test.ts', 'basket.test.ts', 'test/basket.test.ts'],
  ['folder', 'test', 'spec', 'spec/cart.test.ts'],
])(
  'renaming a %s saves its entries with the new name, and one undo takes both back',
  async ([, from, to, path], context) => {
    const { workbench, read } = await open(context);
    await workbench.open('test/cart.test.ts');
    await expectSoon(() => workbench.marks()).toMatchObject({ reviewed: [27] });
    await workbench.rename(from, to);
    await expectSoon(() => read(path)).not.toBeNull();
    await expectSoon(() => workbench.marks()).toMatchObject({ reviewed: [27] });
    await expectSoon(() => read(list)).toBe(entries.replace('test/cart.test.ts', path));

    await workbench.undoInExplorer(to);
    await expectSoon(() => read(path)).toBeNull();
    await expectSoon(() => read(list)).toBe(entries);
    expect(read('test/cart.test.ts')).not.toBeNull();
  },
);

it('saves a list that lies in the renamed folder', async (context) => {
  const { workbench, folder, read } = await open(context);
  renameSync(join(folder, list), join(folder, 'test', list));
  await workbench.open('test/cart.test.ts');
  await workbench.run('Unproven: Reload Reports');
  await workbench.told('Read the reports again');
  await workbench.rename('test', 'tests');
  await expectSoon(() => read(`tests/${list}`)).toBe(entries.replace('test/cart', 'tests/cart'));
});
