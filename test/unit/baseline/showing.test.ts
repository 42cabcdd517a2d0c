import { expect, it } from 'vitest';
import { defaultSettings } from '../../../server/src/lsp/settings';
import { marksOf } from '../../../server/src/present/marks';
import { entriesOf } from '../../../server/src/present/problems';
import { statusOf } from '../../../server/src/present/status';
import { commitAll, edit, judged, unproven } from '../../support/cli';
import { openLive } from '../../support/live';
import { scratch, write } from '../../support/scratch';
import { baselineFile, run, source, surviving, withBaseline } from './project';

const sources = { 'src/fee.ts': source({ fee: [10, 20] }) };

/** The survivor on line 2 is old, and the one on line 3 is new. */
async function oldAndNew() {
  const folder = await withBaseline({ ...run(sources, surviving(10)), '.gitignore': 'reports' });
  commitAll(folder, 20);
  write(folder, run(sources, surviving(10, 20)));
  return folder;
}

it('the editor shows an old finding as a quiet mark and a hint, and counts it apart', async () => {
  const { live, hover } = await openLive(await oldAndNew());
  const view = await live.view('src/fee.ts');
  expect(marksOf(view, defaultSettings).map(({ baselined, note }) => [baselined, note])).toEqual([
    [true, undefined],
    [undefined, '> → >= survives'],
  ]);
  const severities = (isOpen) => entriesOf(view.findings, defaultSettings, isOpen).map(({ severity }) => severity);
  expect([severities(true), severities(false)]).toEqual([['hint', 'warning'], ['warning']]);
  expect(await hover('src/fee.ts', 'total > 10')).toContain('in the baseline');
  expect(await hover('src/fee.ts', 'total > 20')).not.toContain('in the baseline');
  expect(statusOf([{ name: 'root', verdict: await live.settled() }], null, 0)).toMatchObject({
    counts: { survivors: 1 },
    notes: ['1 baselined'],
  });
});

it('the editor keeps a new finding under the changed-lines filter, and follows edits to the baseline', async () => {
  const { live } = await openLive(await oldAndNew(), { changedSince: 'main' });
  const lines = async () => (await live.view('src/fee.ts')).findings.map(({ span }) => span.start.line);
  expect(await lines()).toEqual([3]);
  live.bufferChanged(baselineFile, live.files.text(baselineFile).text.replace(/^.*survives.*$/m, ''));
  expect(await lines()).toEqual([2, 3]);
  expect((await live.settled()).failing).toHaveLength(2);
});

it.each(['text', 'markdown', 'github'])('%s gives both numbers and lists only what is new', async (format) => {
  const { stdout } = await unproven(await oldAndNew(), 'check', '--format', format);
  expect(stdout.replaceAll('\\', '')).toMatch(/new: 1 survivor; tolerated: 1 survivor/);
  expect([/>= 10/.test(stdout), />= 20/.test(stdout)]).toEqual([false, true]);
});

it('JSON counts the entries, and SARIF tells old from new', async () => {
  const folder = await oldAndNew();
  const { results } = JSON.parse((await unproven(folder, 'check', '--format', 'sarif')).stdout).runs[0];
  expect(results.map(({ level, baselineState }) => `${level} ${baselineState}`)).toEqual([
    'error new',
    'note unchanged',
  ]);
  expect((await judged(folder)).baseline).toEqual({ entries: 1, unmatched: 0, tolerated: 1 });
  write(folder, run(sources));
  expect((await judged(folder)).baseline).toEqual({ entries: 1, unmatched: 1, tolerated: 0 });
  expect((await unproven(folder, 'check')).stdout).toContain('check --fix');
});

it('a file that only a narrow run has tested is not recorded as mutation-tested', async () => {
  const folder = scratch({ ...run(sources, { 10: 'Survived', 20: 'left out' }), '.gitignore': 'reports' });
  const config = { mutate: ['src/fee.ts:2-2'] };
  edit(folder, 'reports/mutation/mutation.json', (text) => JSON.stringify({ ...JSON.parse(text), config }));
  await unproven(folder, 'baseline', '--write');
  commitAll(folder, 20);
  write(folder, run(sources, surviving(10, 20)));
  expect(await judged(folder, '--changed', 'main')).toMatchObject({ status: 0, baseline: { entries: 1 } });
});

it('the summary names a nested module that the tools never entered', async () => {
  const module = (folder: string, name: string) => ({
    [`${folder}go.mod`]: `module example.test/${name}\n`,
    [`${folder}a.go`]: `package ${name}\n\nfunc F() int { return 1 }\n`,
    [`${folder}a_test.go`]: `package ${name}\n\nimport "testing"\n\nfunc TestF(t *testing.T) { F() }\n`,
  });
  const events = [{ Action: 'run', Test: 'TestF' }, { Action: 'pass', Test: 'TestF' }, { Action: 'pass' }];
  const folder = scratch({
    ...module('', 'shop'),
    ...module('tools/', 'tools'),
    ...module('examples/till/', 'till'),
    'coverage.out': 'mode: set\nexample.test/shop/a.go:3.14,3.26 1 1\n',
    'go-test.json': events.map((event) => `${JSON.stringify({ ...event, Package: 'example.test/shop' })}\n`).join(''),
  });
  expect((await unproven(folder, 'check')).stdout).toMatch(/No coverage data +tools\n[^]*No test results +tools\n/);
});
