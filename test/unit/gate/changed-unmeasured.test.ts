import { describe, expect, it } from 'vitest';
import { changedCoverage } from '../../../server/src/analysis/gate/changed-lines';
import { memoryFiles } from '../../support/memory-files';
import { changesOf } from './changed-support';

const one = 'one();\n';
const measured = ['src/a.ts', 'src/a.go', 'src/a.rs'];

/** The coverage of a change in a project whose reports measure only `src`, and give only totals. */
function coverageOf(change, base = {}, unreadable = false) {
  const today = { ...base, ...change };
  return changedCoverage(
    { scope: '', files: measured.map((file) => ({ file, coverage: { summaryOnly: true } })) } as never,
    changesOf(base, today),
    { excludes: () => false, excludesTests: () => true } as never,
    { ...memoryFiles(unreadable ? { 'web/package.json': '{}' } : today), inScope: () => Object.keys(today) },
  );
}

describe('code in a package that no report measures', () => {
  const manifest = { 'web/package.json': '{}' };

  it.each([
    ['counts when the package is new', { 'web/b.ts': one }, {}, 1],
    ['not when it had other code', { 'web/b.ts': one }, { 'web/c.ts': one }, undefined],
    ['nor when it had this file', { 'web/b.ts': one }, { 'web/b.ts': 'two();\n' }, undefined],
    ['nor in a language that no report measures', { 'web/b.py': 'one()\n' }, {}, undefined],
    ['nor when it is generated', { 'web/b.ts': `// @generated\n${one}` }, {}, undefined],
  ])('%s', async (_, change, base, total) => {
    expect((await coverageOf({ ...manifest, ...change }, base)).figure?.total).toBe(total);
  });

  it('still counts when it is deleted while it is judged', async () => {
    const { figure, missed } = await coverageOf({ 'web/b.ts': one }, {}, true);
    expect([figure.total, missed.size]).toEqual([1, 0]);
  });
});

it('an example is not listed as unmeasured', async () => {
  expect((await coverageOf({ 'examples/b.ts': one, 'lib/b.ts': one })).notMeasured).toEqual(['lib/b.ts']);
});

describe("a new file beside measured ones counts against its folder's floor", () => {
  const [start, stop] = ['/* v8 ignore start */\n', '/* v8 ignore stop */\n'];
  const go = 'package src\n\nfunc one() {\n\ttwo()\n}\n';

  it.each([
    ['when the reports lack it', 'src/b.ts', one, true],
    ['whatever its name holds', 'src/b.rs.ts', one, true],
    ['not when they give its totals', 'src/a.ts', one, false],
    ['not when it is generated', 'src/b.ts', `// @generated\n${one}`, false],
    ['not when a comment ignores the file', 'src/b.ts', `/* v8 ignore file */\n${one}`, false],
    ['nor all after its first line', 'src/b.ts', `// Why.\n${start}${one}${stop}\n`, false],
    ['but when code above the comment is left', 'src/b.ts', `${one}${one}${start}${one}`, true],
    ['or code below it', 'src/b.ts', `${start}${one}${stop}${one}`, true],
    ['in Go', 'src/b.go', go, true],
    ['not when it is built for one system', 'src/b_windows.go', go, false],
    ['not in Rust, whose reports have every file that was built', 'src/b.rs', 'fn b() {\n    one();\n}\n', false],
  ])('%s', async (_, file, text, counts) => {
    const { figure, missed } = await coverageOf({ [file]: text });
    expect(figure.total).toBeGreaterThan(0);
    expect([...missed]).toEqual(counts ? [[file, figure.total]] : []);
  });
});
