import { describe, expect, it } from 'vitest';
import { reportStatusOf, whyUnrelated } from '../../../server/src/analysis/placement/report-status';
import { junit, lcov, marker } from '../../support/made-reports';
import { checked, code, mutated } from './small-project';

const project = { 'a.ts': code, 'a.test.ts': "it('works', () => {});\n", 'x/z.ts': code, 'y/z.ts': code };
const covered = lcov({ 'a.ts': [1] });
const failedBuild = '{"Action":"start","Package":"x"}\n{"Action":"fail","Package":"x"}\n';

describe('what is said of a report', () => {
  const said = async (files, options = {}) => {
    const { status, message } = (await checked({ ...project, ...files }, options)).report(Object.keys(files)[0]);
    return [status, message];
  };
  const none =
    'None of its paths, such as p.ts, exists here. If it is about this project, map its folder under [paths] in unproven.toml.';
  const noFile =
    'p.ts is not a file of this project. If it is one, map its folder under [paths] in unproven.toml; if it was moved or deleted, run the tool again.';
  const twoFiles =
    'z.ts is ambiguous: it could be x/z.ts or y/z.ts. Map it under [paths] in unproven.toml, such as "." = "x".';
  const more = '`unproven doctor` lists all 2 paths that could not be placed.';
  const future = 'It is dated in the future, so it supersedes no other report.';

  it.each([
    [['a.ts'], null],
    [['a.ts', 'p.ts'], noFile],
    [['a.ts', 'b.ts', 'p.ts', 'q.ts'], `${noFile} ${more}`],
    [['p.ts', 'q.ts'], `${none} If not, add it to \`ignore\`.`],
    [['p.ts', 'z.ts'], `${twoFiles} ${more}`],
  ])('with the paths %j', async (paths, message) => {
    const report = lcov(Object.fromEntries(paths.map((path) => [path, [1]])));
    expect(await said({ 'lcov.info': report, 'b.ts': code })).toEqual(['ok', message]);
  });

  it('that was named and has no path that resolves', async () => {
    expect(await said({ 'lcov.info': lcov({ 'p.ts': [1] }) }, { named: ['lcov.info'] })).toEqual(['unreadable', none]);
  });

  it('that is dated in the future', async () => {
    const report = lcov({ 'a.ts': [1], 'p.ts': [1] });
    expect(await said({ 'lcov.info': report }, { ages: { 'lcov.info': -600 } })).toEqual(['ok', `${noFile} ${future}`]);
  });

  it('that a later run has replaced', async () => {
    expect(await said({ 'old/lcov.info': covered, 'lcov.info': covered })).toEqual([
      'superseded',
      'A newer report covers every file in it.',
    ]);
  });

  it('that is all set aside, but by no later run', async () => {
    expect((await said({ 'lcov.info': lcov({ 'node_modules/kit/p.ts': [0] }) }))[0]).toBe('ok');
  });

  it('that is cut short', async () => {
    expect(await said({ 'lcov.info': `${covered}SF:x/z.ts\nDA:1,1\n` })).toEqual([
      'partial',
      expect.stringMatching(/end_of_record.*\.$/),
    ]);
  });

  it.each([
    ['unreadable', false, 'unreadable'],
    ['partial', false, 'partial'],
    ['partial', true, 'partial'],
    ['other', false, 'unrelated'],
    ['other', true, 'unreadable'],
  ])('whose reader calls it %s, named: %s', (status, named, expected) => {
    const report = { facts: null, named, trouble: { status, message: 'It is odd' } };
    expect(reportStatusOf(report as never, undefined, {} as never)).toMatchObject({
      status: expected,
      message: 'It is odd.',
      placed: 0,
      rules: [],
      unmatched: [],
      progress: null,
      breakScore: null,
    });
  });

  it('from a mutation run that has not ended', async () => {
    const report = mutated({ 'a.ts': 'Killed', 'x/z.ts': 'Pending' }, { thresholds: { break: 70 } });
    expect((await checked({ ...project, 'reports/m.json': report })).reports).toMatchObject([
      { status: 'partial', placed: 2, rules: ['relative to .'], progress: { done: 1, total: 2 }, breakScore: 70 },
    ]);
  });
});

it.each([
  ['coverage of a file', 'lcov.info', covered, true],
  ['missed lines of no file', 'lcov.info', lcov({ 'p.ts': [0] }), false],
  ['a mutation run over no file', 'reports/m.json', mutated({}), false],
  ['a kill in no file', 'reports/m.json', mutated({ 'p.ts': 'Killed' }), false],
  ['a survivor in no file', 'reports/m.json', mutated({ 'p.ts': 'Survived' }), true],
  ['a pass', 'junit.xml', junit('a.test.ts', { works: 'passed' }), true],
  ['a pass in no file', 'junit.xml', junit('p.test.ts', { works: 'passed' }), false],
  ['a failure in no file', 'junit.xml', junit('p.test.ts', { works: 'failed' }), true],
  ['a skip marker', 'skips.jsonl', marker('redis', 'works'), true],
  ['an empty list of markers', 'skips.jsonl', '', false],
  [
    'a failed suite',
    'junit.xml',
    junit('p.test.ts', { works: 'passed' }).replace('<testsuite ', '$&errors="1" '),
    true,
  ],
])('whether the gate can judge by %s alone', async (_, path, content, usable) => {
  expect((await checked({ ...project, [path]: content })).usable).toBe(usable);
});

describe('a report above the package that is checked', () => {
  const files = { ...project, 'app/b.ts': code, 'app/b.test.ts': "it('adds', () => {});\n" };
  const tests = (...cases: string[]) =>
    `<testsuite name="s">${cases.map((one) => `<testcase ${one}/>`).join('')}</testsuite>`;
  const elsewhere = 'name="works" file="a.test.ts"';

  it.each([
    ['coverage of other files', 'lcov.info', covered],
    ["a path that fits only others' files", 'lcov.info', lcov({ 'z.ts': [1] })],
    ['tests of other files', 'junit.xml', tests(elsewhere)],
  ])('is passed over with %s', async (_, path, content) => {
    expect((await checked({ ...files, [path]: content }, { opened: 'app' })).report(path)).toMatchObject({
      status: 'unrelated',
      message: 'It is about no file in app.',
    });
  });

  it.each([
    ['one of its files', 'lcov.info', covered + lcov({ 'app/b.ts': [1] })],
    ['a path that may be its own', 'lcov.info', lcov({ 'z.ts': [1], 'p.ts': [1] })],
    ['one of its tests, found by title', 'junit.xml', tests(elsewhere, 'name="adds"')],
    ['a test of no known file', 'junit.xml', tests(elsewhere, 'name="nowhere"')],
    ['a failed build', 'go-test.json', failedBuild],
  ])('counts with %s', async (_, path, content) => {
    expect((await checked({ ...files, [path]: content }, { opened: 'app' })).report(path).status).toBe('ok');
  });

  it.each([
    ['was named', { path: 'lcov.info', named: true }],
    ['lies outside the project', { path: '/downloads/lcov.info' }],
    ['lies in the package after all', { path: 'app/lcov.info' }],
  ])('counts, whatever it is about, when it %s', (_, report) => {
    const placed = { report, facts: { failures: [] }, resolution: { files: new Map(), unmatched: [] } };
    expect(whyUnrelated(placed as never, undefined, 'app')).toBeNull();
  });
});
