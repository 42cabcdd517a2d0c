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
])('renaming a %s updates its entries, and one undo takes both back', async ([, from, to, path], context) => {
  const { workbench, read } = await open(context);
  await workbench.open('test/cart.test.ts');
  await expectSoon(() => workbench.marks()).toMatchObject({ reviewed: [27] });
  await workbench.rename(from, to);
  await expectSoon(() => read(path)).not.toBeNull();
  await expectSoon(() => workbench.marks()).toMatchObject({ reviewed: [27] });
  await workbench.open(list);
  await expectSoon(() => workbench.visibleText()).toBe(entries.replace('test/cart.test.ts', path));

  await workbench.undoInExplorer(to);
  await expectSoon(() => read(path)).toBeNull();
  await workbench.open(list);
  await expectSoon(() => workbench.visibleText()).toBe(entries);
  expect(read('test/cart.test.ts')).not.toBeNull();
});
