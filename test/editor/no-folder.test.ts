import { describe, expect, it } from 'vitest';
import { write } from '../support/scratch';
import { expectSoon, sharedWindow } from './support/window';

const open = sharedWindow((folder) => {
  write(folder, { 'empty.code-workspace': '{ "folders": [] }' });
  return { workspace: 'empty.code-workspace', empty: true };
});

describe('a window with no folder', () => {
  it('offers to open one in the view, and has no status item', async (context) => {
    const { workbench } = await open(context);
    await workbench.viewIcon.click();
    await expectSoon(() => workbench.view.innerText()).toMatch(/test reports in a folder\.\s+Open Folder/);
    expect(await workbench.statusItem.count()).toBe(0);
  });

  it('answers a command by asking for one', async (context) => {
    const { workbench } = await open(context);
    await workbench.run('Unproven: Reload Reports');
    await expectSoon(() => workbench.notifications()).toEqual([expect.stringContaining('Open a folder first')]);
  });
});
