import { cpSync } from 'node:fs';
import { basename, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { levelTimes } from '../../scripts/lib/demo.mjs';
import { fixtures } from '../support/scratch';
import { expectSoon, sharedWindow } from './support/window';

const title = 'Mark Mutant as Equivalent';
const reason = 'No input can tell the two apart.';

const open = sharedWindow((folder) => {
  for (const name of ['rust-tariff', 'py-fines'])
    cpSync(join(fixtures, name), join(folder, name), {
      recursive: true,
      filter: (path) => basename(path) !== 'reference',
    });
  levelTimes(folder);
  return { file: 'rust-tariff/src/lib.rs' };
});

describe('marking', () => {
  it("excludes a mutant of cargo-mutants in the tool's settings, and leaves its diff in front", async (context) => {
    const { workbench, read } = await open(context);
    await expectSoon(() => workbench.marks()).toMatchObject({ survivor: expect.arrayContaining([19]) });
    await workbench.goTo(19, 14);
    await workbench.run('Unproven: Show Mutant Diff');
    await workbench.pick('Show Mutant Diff', '>=');
    await expectSoon(() => workbench.activeTab()).toMatch(/^lib\.rs:19: /);
    await workbench.run(`Unproven: ${title}…`);
    await workbench.pick(`${title} · `, 'Write');
    await workbench.question(`${title}: `);
    expect(await workbench.questionText()).toMatch(/>= .*at rust-tariff\/src\/lib\.rs:19 .*No other mutant/);
    await workbench.answer(`${title}: `, reason);
    await workbench.told('Marked 1 mutant');

    expect(read('rust-tariff/.cargo/mutants.toml')).toMatch(new RegExp(`${reason}[^]*replace > with >= in fare`));
    await expectSoon(() => workbench.activeTab()).toMatch(/^lib\.rs:19: /);
    await workbench.open('rust-tariff/src/lib.rs');
    await workbench.showHover(19, 14);
    await expectSoon(() => workbench.hoverText()).toContain(reason);
  });

  it("writes mutmut's pragma at the end of the line", async (context) => {
    const { workbench, read } = await open(context);
    const file = 'py-fines/src/fines/late.py';
    const source = read(file);
    await workbench.open(file);
    await expectSoon(() => workbench.marks()).toMatchObject({ survivor: expect.arrayContaining([13]) });
    await workbench.chooseInLineMenu(8, title);
    await workbench.pick(`${title} · `, 'Write');
    await workbench.question(`${title}: `);
    expect(await workbench.questionText()).toMatch(/at py-fines\/src\/fines\/late\.py:8\b/);
    await workbench.answer(`${title}: `, reason);
    await workbench.told('Marked 1 mutant');

    expect(read(file)).toMatch(new RegExp(`if days <= grace: +# pragma: no mutate.*${reason}`));
    expect(read(file).replace(/ +# pragma.*/, '')).toBe(source);
    await expectSoon(() => workbench.marks()).toMatchObject({ reviewed: [8] });
  });
});
