import { describe, expect, it } from 'vitest';
import { Account } from '../../../server/src/analysis/account';
import { junit, lcov } from '../../support/made-reports';
import { factsOf } from '../formats/reading';
import { mutated } from './small-project';

const reportOf = async (path: string, content: string) => ({ path, facts: await factsOf(path, content) }) as never;
const lost = (path: string, news: string) =>
  `${path} has ${news} that could be neither counted nor set aside. If a file was changing meanwhile, check again.`;

describe('news that no stage enters keeps the gate from judging', () => {
  it.each([
    ['lcov.info', lcov({ 'a.ts': [0, 1, 0], 'b.ts': [0] }), ['3 missed lines']],
    ['mutation.json', mutated({ 'a.ts': 'Survived', 'b.ts': 'NoCoverage', 'c.ts': 'Killed' }), ['2 survivors']],
    [
      'junit.xml',
      junit('a.test.ts', { a: 'failed', b: 'skipped', c: 'skipped', d: 'passed' }),
      ['1 failed test', '2 skips'],
    ],
  ])('%s', async (path, content, news) => {
    expect(new Account().unaccounted([await reportOf(path, content)])).toEqual(news.map((one) => lost(path, one)));
  });

  it('until all of it is counted or set aside, for that very report', async () => {
    const content = junit('a.test.ts', { a: 'failed', b: 'failed' });
    const [report, other] = [await reportOf('junit.xml', content), await reportOf('junit-2.xml', content)];
    const account = new Account();
    const entry = { report, what: 'failed-test', count: 1, path: 'a.test.ts' } as const;
    account.enter([{ ...entry, fate: 'counted' }]);
    expect(account.unaccounted([report])).toEqual([lost('junit.xml', '1 failed test')]);
    account.enter([{ ...entry, fate: 'newer-run' }]);
    expect(account.unaccounted([report, other])).toEqual([lost('junit-2.xml', '2 failed tests')]);
  });

  it('but a report that could not be read holds none', () => {
    expect(new Account().unaccounted([{ path: 'lcov.info', facts: null } as never])).toEqual([]);
  });
});

it('lists what was set aside, and neither what counts nor an empty entry', () => {
  const account = new Account();
  const entry = { report: { path: 'lcov.info' } as never, what: 'missed-line', path: 'a.ts' } as const;
  account.enter([
    { ...entry, count: 1, fate: 'counted' },
    { ...entry, count: 2, fate: 'exclude' },
    { ...entry, count: 0, fate: 'gone' },
  ]);
  expect(account.setAside).toEqual([
    { reason: 'exclude', what: 'missed-line', count: 2, report: 'lcov.info', path: 'a.ts' },
  ]);
});
