import { describe, expect, it } from 'vitest';
import { copyDemo } from '../../scripts/lib/demo.mjs';
import { write } from '../support/scratch';
import { expectSoon, sharedWindow } from './support/window';

const open = sharedWindow((folder) => {
  copyDemo(folder);
  return { file: 'src/discount.ts' };
});

const report = 'reports/mutation/mutation.json';

/** The demo's report as it would be after the test that kills one mutant on this line is deleted. */
function withNewSurvivor(text: string, line: number) {
  const json = JSON.parse(text);
  const { mutants } = json.files['src/discount.ts'];
  mutants.find(({ status, location }) => status === 'Killed' && location.start.line === line).status = 'Survived';
  return JSON.stringify(json);
}

describe('the baseline in the editor', () => {
  it('sets up the gate, and shows a new survivor apart from the old ones', async (context) => {
    const { workbench, folder, read } = await open(context);
    await expectSoon(() => workbench.status()).toContain('the gate fails; 30 survivors');
    await workbench.run('Unproven: Set Up the Gate');
    await expectSoon(() => workbench.visibleText()).toMatch(
      /Tolerated.*30 survivors.*The gate holds.*unproven init --ci/s,
    );
    await expectSoon(() => read('unproven.toml')).toContain('weakening = "fail"');
    await expectSoon(() => workbench.status()).toMatch(/the gate holds; 7 uncovered lines; 52 baselined/);
    await workbench.open('src/discount.ts');
    await expectSoon(() => workbench.marks()).toEqual({ baselined: [9, 13, 17, 21, 24] });

    write(folder, { [report]: withNewSurvivor(read(report), 34) });
    await expectSoon(() => workbench.marks()).toEqual({
      baselined: [9, 13, 17, 21, 24],
      survivor: [34],
      warning: [34],
    });
    await expectSoon(() => workbench.status()).toMatch(/the gate fails; 1 survivor, .*52 baselined/);

    await workbench.showView();
    await expectSoon(() => workbench.viewRows()).toContainEqual(
      expect.stringMatching(/^discount.ts: 1 survivor, 8 baselined/),
    );
    await workbench.run('Unproven: Filter Findings by Kind…');
    await workbench.pick('Filter Findings', 'Hide baselined');
    await workbench.picker.getByRole('button', { name: 'OK' }).click();
    await expectSoon(() => workbench.viewRows()).toContainEqual(expect.stringMatching(/^discount.ts: 1 survivor\./));
    await expectSoon(() => workbench.view.innerText()).toContain('Baselined findings are hidden');

    const before = read('unproven-baseline.toml');
    await workbench.run('Unproven: Record the Baseline');
    await workbench.question('Tolerate 1 survivor from now on?');
    await expectSoon(() => workbench.visibleText()).toMatch(/^\+ src\/discount.ts:34 /m);
    await workbench.press('Escape');
    await workbench.run('Unproven: Record the Baseline');
    await workbench.question('Tolerate 1 survivor');
    expect(read('unproven-baseline.toml')).toBe(before);
    await workbench.pick('Tolerate 1 survivor', 'Record the Baseline');
    await expectSoon(() => workbench.status()).toMatch(/the gate holds;.*53 baselined/);
  });
});
