// What Go 1.26 printed for the fixture go-stock with one fault or another. Stack traces are left out.
import type { Finished } from '../../../server/src/mutators/retest';

const shelf = 'example.com/stock/v2/shelf';
const failing = (...lines: string[]) => ({ exitCode: 1, stdout: [...lines, `FAIL\t${shelf}\t0.017s`, 'FAIL'] });
const fatalLine = '2026/12/27 11:54:27 no';
const reorderFails = ['--- FAIL: TestReorder (0.00s)', '    shelf_test.go:10: wrong amount', 'FAIL'];

export const passesIn = (seconds: number) => ({ stdout: [`ok  \t${shelf}\t${seconds}s`] });

export const goTest = {
  passes: passesIn(0.006),
  fails: failing(...reorderFails),
  failsInSubtest: failing(
    '--- FAIL: TestIsLow (0.00s)',
    '    --- FAIL: TestIsLow/nearly_gone (0.00s)',
    '        shelf_test.go:17: not low',
    'FAIL',
  ),
  panics: failing(
    '--- FAIL: TestCount (0.00s)',
    'panic: runtime error: index out of range [2] with length 2 [recovered, repanicked]',
  ),
  exits: failing(fatalLine),
  hangs: failing('panic: test timed out after 2s', '\trunning tests:', '\t\tTestCount (2s)'),
  doesNotBuild: {
    exitCode: 1,
    stdout: [`FAIL\t${shelf} [build failed]`, 'FAIL'],
    stderr: [`# ${shelf} [${shelf}.test]`],
  },
  /** Made by hand. */
  isEndedBySignal: { exitCode: null },
} satisfies Record<string, Partial<Finished>>;

/** The program that `go test -c` builds. */
export const testBinary = {
  passes: { stdout: ['PASS'] },
  fails: { exitCode: 1, stdout: reorderFails },
  exits: { exitCode: 1, stderr: [fatalLine] },
} satisfies Record<string, Partial<Finished>>;
