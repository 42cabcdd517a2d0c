// Results of our own runs name files that existed then, so a path that names none today needs no mapping.
import { expect, it } from 'vitest';
import { reportPlacer } from '../../../server/src/analysis/placement/placed-report';
import { reportStatusOf } from '../../../server/src/analysis/placement/report-status';
import { Unplaced } from '../../../server/src/analysis/placement/unplaced';
import { pulledFolder } from '../../../server/src/model/shared';
import { memoryFiles } from '../../support/memory-files';

const files = { ...memoryFiles({}), all: () => [], inScope: () => [] };
const local = { stamp: { local: { run: 'one' } } };

/** A mutation report of one file, which the project does not have. */
function placed(parts, corrects: boolean) {
  const lost = { path: 'lost.ts', source: null, mutants: [], locate: () => [] };
  const facts = { kind: 'mutation', roots: [], pathStyle: 'file', partial: null, tests: [], files: [lost], corrects };
  const report = { path: 'm.json', folder: '', trouble: null, facts, ...parts };
  return reportPlacer(files as never, [], { rootPaths: [], mappings: [] })(report as never);
}

it.each([
  ['pulled results', { path: `${pulledFolder}/m.json` }, false, false],
  ['results that a local run checked', local, true, false],
  ['those from another machine', {}, true, true],
  ["a local run's report from its tool", local, false, true],
])('a missing file in %s, and whether a mapping is suggested', (_, parts, corrects, isSaid) => {
  const one = placed(parts, corrects);
  const { message } = reportStatusOf(one.report, one, {} as never);
  expect([message !== null, String(message).includes('lost.ts')]).toEqual([isSaid, isSaid]);
});

it.each([
  ['is gone when a local run checked it', local, true, null, ['gone']],
  ['or when the store has its report', local, false, new Set(['m.json']), ['gone']],
  ['counts when the store has only other reports', local, false, new Set(['other.json']), []],
  ['or there is no store', local, false, null, []],
  ['or it comes from another machine', {}, true, new Set(['m.json']), []],
])('a missing file %s', (_, parts, corrects, inStore, fates) => {
  const one = placed(parts, corrects);
  const placement = {
    placed: new Map([[one.report, one]]),
    reports: [],
    policy: { excludes: () => false },
    surroundings: { scope: '', files, history: { revisionOf: () => null } },
  };
  const { entries, reports } = new Unplaced(placement as never, inStore);
  const gone = entries.map(({ fate }) => fate).filter((fate) => fate === 'gone');
  expect([gone, reports.size]).toEqual([fates, 1 - fates.length]);
});

it('sets aside what an earlier report says of a file that a later run no longer measures', () => {
  const data = { path: 'old.ts', totals: { covered: 1, total: 3 } };
  const one = {
    report: { path: 'lcov.info' },
    facts: { files: [data] },
    resolution: { files: new Map([['old.ts', 'old.ts']]) },
    is: (kind) => kind === 'coverage',
    todaysNameOf: (file) => file,
  };
  const placement = {
    placed: new Map([[one.report, one]]),
    index: { replaced: new Set([data]) },
    surroundings: { scope: '' },
  };
  expect(new Unplaced(placement as never, null).entries).toMatchObject([
    { path: 'old.ts', fate: 'newer-run', count: 2 },
  ]);
});
