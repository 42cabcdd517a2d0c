import { expect, test } from 'vitest';
import { stableHash } from '../../../server/src/base/hash';
import { digestsIn, isSnapshot } from '../../../server/src/results/suite';
import { suiteOf, testName } from './support';

const files = {
  'a.test.js': 'g.one=a1 g.two=a2 three=a3 ah @b.test @a.test @sub',
  'b.test.js': 'one=b1 bh',
  'sub/c.test.js': 'one=c1 ch',
  'a.test.js.snap': 'asnap',
  'b.test.js.snap': 'bsnap',
  'helper.js': 'root',
  'data.json': 'data',
  'packages/p/p.test.js': 'one=p1',
  'packages/p/helper.js': 'ph',
  'x/a_test.go': 'A=x1 xh @util @y',
  'x/b_test.go': 'B=x2 x2h',
  'y/a_test.go': 'A=y1 yh',
  'packages/q/util/u.go': 'used',
  'packages/q/other/o.go': 'unused',
  'packages/q/sub/d.json': 'qdata',
};
const allOfJs = 'a1 a2 a3 ah asnap b1 bh bsnap c1 ch data p1 ph qdata root';
const listed = ({ tests }) => [...digestsIn(tests)].sort().join(' ');

test('a kill rests on the tests that may have made it, and on all that they can use', () => {
  const suite = suiteOf(files);
  for (const [source, suspects, expected] of [
    ['a.js', ['a.test.js g.one'], 'a1 ah asnap bh data root'],
    ['a.js', ['a.test.js g'], 'a1 a2 ah asnap bh data root'],
    ['a.js', ['a.test.js three', 'sub/c.test.js one'], 'a3 ah asnap bh c1 ch data root'],
    ['a.js', ['a.test.js'], 'a1 a2 a3 ah asnap b1 bh data root'],
    ['a.js', ['a.test.js three', 'a.test.js g.made'], 'a1 a2 a3 ah asnap b1 bh data root'],
    ['a.js', ['packages/p/p.test.js one'], 'data p1 ph root'],
    ['a.js', [], allOfJs],
    ['a.js', ['a.test.js three', 'unknown.test.js one'], allOfJs],
    ['x/a.go', ['x/a_test.go A'], 'data used x1 x2h xh'],
  ])
    expect(listed(suite.basisOfKill(source, suspects.map(testName))), suspects.join()).toBe(expected);
});

test('a survivor rests on all tests of its language, or on every test if the language is unknown', () => {
  const suite = suiteOf({ 'a.test.js': 'one=js', 'a_test.go': 'A=go', 'a.json': 'data', 'a.xyz': 'one=xyz' });
  expect(listed(suite.basisOfKill('a.js', [testName('a.xyz one')]))).toBe('data xyz');
  const rests = ['a.js', 'a.go', 'a.xyz'].map((source) => listed(suite.basisOfMiss(source)));
  expect(rests).toEqual(['data js xyz', 'data go xyz', 'data go js xyz']);
});

test('the ids of stored sets do not change, since stored results name them', () => {
  const suite = suiteOf({ 'a.test.js': 'one=a1 two=a2 ah @a.test', 'b.test.js': 'one=b1' });
  const kill = (...names) => suite.basisOfKill('a.js', names.map(testName));
  const bases = [kill(), kill('a.test.js one'), kill('a.test.js'), kill('a.test.js one', 'b.test.js one')];
  expect(bases.map(({ tests }) => tests.id).join(' ')).toBe(
    '453f0341ef258c6b 0d91e6d5b93d76c7 bbe585a6458e6e98 52f509575abd919d',
  );
});

test('each kill keeps its own killer and settings', () => {
  const suite = suiteOf(files, { 'packages/p/package.json': 'javascript p' });
  const killers = ['a 1', 'a 2', 'b 2'].map((name) => ({ ...testName(name), label: name.slice(2) }));
  for (const source of ['a.js', 'packages/p/a.js'])
    for (const killer of [null, ...killers])
      for (const suspects of [[], [testName('b.test.js one')]])
        expect(suite.basisOfKill(source, suspects, killer)).toMatchObject({
          killer,
          settings: suite.settingsOf(source),
        });
});

test.for([
  ['nothing', 'one=1 two=2 h', true, ''],
  ['a new title', 'uno=1 two=2 h', true, ''],
  ['an edit to the killer', 'one=9 two=2 h', false, '9'],
  ['an edit to another test', 'one=1 two=9 h', true, '9'],
  ['an edit to a helper', 'one=1 two=2 i', false, 'i'],
  ['a new test and helper', 'one=1 two=2 three=3 h i', true, '3 i'],
  ['the loss of another test', 'one=1 h', true, ''],
])('after %s, a kill holds or not, and a survivor has only what is new to face', ([, today, holds, added]) => {
  const [old, now] = ['one=1 two=2 h', today].map((own) => suiteOf({ 'a.test.js': own, 'b.test.js': 'one=b' }));
  expect(now.holds(old.basisOfKill('a.js', [testName('a.test.js one')]).tests)).toBe(holds);
  const fresh = now.addedSince('a.js', old.basisOfMiss('a.js').tests);
  expect(
    fresh.map(({ file, tests, helpers }) => [file, ...tests.map(({ digest }) => digest), ...helpers].join(' ')),
  ).toEqual(added === '' ? [] : [`a.test.js ${added}`]);
});

test('a kill by one of several tests needs them all', () => {
  const { tests } = suiteOf({ 'a.test.js': 'g.one=1 g.two=2' }).basisOfKill('a.js', [testName('a.test.js g')]);
  expect(suiteOf({ 'a.test.js': 'g.one=1' }).holds(tests)).toBe(false);
});

test('a name finds the tests whose titles start with it', () => {
  const suite = suiteOf(files);
  const found = (name) => suite.testsNamed(testName(name)).map(({ digest }) => digest);
  expect(['a.test.js g', 'a.test.js g.two', 'gone.test.js'].map(found)).toEqual([['a1', 'a2'], ['a2'], []]);
});

test('a file has the settings of its language that are above it or in its package', () => {
  const settings = { 'package.json': 'javascript root', 'packages/p/x/jest.config.js': 'javascript p' };
  const suite = suiteOf({}, { ...settings, 'go.mod': 'go mod' });
  expect(['a.js', 'packages/p/a.js', 'packages/q/a.js', 'a.go', 'a.xyz'].map((file) => suite.settingsOf(file))).toEqual(
    ['root', 'root,p', 'root', 'mod', 'root,mod'].map((digests) => stableHash(digests)),
  );
});

test("the suite's id changes with a test, its title, a helper or a setting", () => {
  const idOf = ([own, lock = '1']) => suiteOf({ 'a.test.js': own }, { 'yarn.lock': `javascript ${lock}` }).id;
  const suites = [['a=1 h'], ['a=1 h'], ['a=2 h'], ['b=1 h'], ['a=1 i'], ['a=1 h', '2']];
  expect(new Set(suites.map(idOf)).size).toBe(5);
});

test('only the snapshots of jest and vitest belong to one test file', () => {
  const own = ['a.test.js.snap', 'a.test.mts.snap', 'a.test.tsx.snap'];
  expect([...own, 'a.snap', 'a.js.snap.new'].filter(isSnapshot)).toEqual(own);
});
