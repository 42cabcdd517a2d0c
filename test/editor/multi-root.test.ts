import { cpSync } from 'node:fs';
import { basename, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { levelTimes } from '../../scripts/lib/demo.mjs';
import { fixtures, write } from '../support/scratch';
import { expectSoon, sharedWindow } from './support/window';

const projects = ['rust-tariff', 'go-stock', 'py-fines'];

const open = sharedWindow((folder) => {
  for (const name of projects) {
    cpSync(join(fixtures, name), join(folder, name), {
      recursive: true,
      filter: (path) => basename(path) !== 'reference',
    });
  }
  write(folder, { 'all.code-workspace': JSON.stringify({ folders: projects.map((path) => ({ path })) }) });
  levelTimes(folder);
  return { workspace: 'all.code-workspace', file: 'rust-tariff/src/lib.rs' };
});

describe('a workspace of Rust, Go and Python folders', () => {
  it('shows a cargo-mutants survivor', async (context) => {
    const { workbench } = await open(context);
    await expectSoon(() => workbench.marks()).toMatchObject({ survivor: expect.arrayContaining([19]) });
    await workbench.showHover(19, 14);
    await expectSoon(() => workbench.hoverText()).toMatch(/- if stops > 10 \{.*\+ if stops >= 10 \{/s);
  });

  it("shows a Go skip with the runner's reason", async (context) => {
    const { workbench } = await open(context);
    await workbench.open('go-stock/shelf/shelf_test.go');
    await expectSoon(() => workbench.marks()).toMatchObject({ skip: [21, 33] });
    await workbench.showHover(21, 6);
    await expectSoon(() => workbench.hoverText()).toContain('shelf life is not modelled');
  });

  it('shows uncovered Python lines', async (context) => {
    const { workbench } = await open(context);
    await workbench.open('py-fines/src/fines/late.py');
    await expectSoon(() => workbench.marks()).toMatchObject({ 'uncovered bar': [9, 30, 31] });
  });

  it('writes a review into the folder that the finding belongs to', async (context) => {
    const { workbench, read } = await open(context);
    await workbench.open('rust-tariff/src/lib.rs');
    await workbench.goTo(19, 14);
    await workbench.run('Unproven: Mark Mutant as Equivalent…');
    await workbench.pick('Mark Mutant as Equivalent', '>=');
    await workbench.picker.getByRole('button', { name: 'OK' }).click();
    await workbench.markEquivalent('No line has exactly ten stops.');
    await workbench.told('rust-tariff: Marked 1 mutant');
    await expectSoon(() => read('rust-tariff/.cargo/mutants.toml')).toMatch(
      /# No line has exactly ten stops\.\n.*replace > with >= in fare/,
    );
    // A hover is a snapshot, and the server may not have read the file yet.
    await expectSoon(async () => {
      await workbench.showHover(19, 14);
      return await workbench.hoverText();
    }).toContain('No line has exactly ten stops.');
  });
});
