import { expect, test } from 'vitest';
import { coverageFacts } from '../../../server/src/formats/coverage/coverage-builder';
import { baseChangeOf } from '../../../server/src/runs/mutation/base-change';
import { bluntedReach, withHeirs } from '../../../server/src/runs/mutation/blunted-reach';
import { nestedPackages, ran, reported, trialOf } from './support';

/** A report in which these lines ran, and the others of the first 30 did not. */
function covering(byFile: Record<string, number[]>) {
  const lines = Array.from({ length: 30 }, (_, at) => at + 1);
  const files = Object.entries(byFile).map(([path, own]) => ({
    path,
    lines,
    hits: lines.map((line) => Number(own.includes(line))),
  }));
  return [{ facts: null }, { facts: { kind: 'tests' } }, { facts: coverageFacts({ files }) }];
}

async function projectOf(today, blunted, given = {}) {
  const trial = await trialOf(today, given);
  const change = { ...(await baseChangeOf(trial, 'base')), blunted };
  const reach = async (mayRun = true, more = {}) =>
    (await bluntedReach(trial, { ...change, ...more }, mayRun)).map((name) => name.join(' '));
  return { trial, reach };
}
const testOf = (code: string, file = 'a.test.ts') => ({ file, titles: ['TestA'], code });
const byNames = async (today, blunted, given?) => (await projectOf(today, blunted, given)).reach(false);

test.each([
  [
    'what it names, and what that names',
    'function fee() { tax(); fee(); }\nfunction tax() {}\nfunction other() {}',
    'fee()',
    ['fee', 'tax'],
  ],
  [
    'functions behind a constant',
    'export const table = [use];\nfunction use() {}\nfunction other() {}',
    'table',
    ['use'],
  ],
  ['a method by its own name', 'class Cart { add() {} drop2() {} }', 'cart.add()', ['Cart.add']],
  [
    'a constructor by the name of its class',
    'class Cart { constructor() {} nextPage() {} }',
    'new Cart()',
    ['Cart.constructor'],
  ],
  ['names beyond ASCII', 'function $größe2() {}\nfunction other() {}', '$größe2()', ['$größe2']],
])('without a run, a test reaches %s', async (_name, code, tested, names) => {
  expect(await byNames({ 'a.ts': code }, [testOf(tested)])).toEqual(names.map((name) => `a.ts ${name}`));
});

test("Python's special methods are reached by the name of their class", async () => {
  const today = { 'a.py': 'class Cart:\n    def __len__(self):\n        return 1\n\ndef other():\n    pass\n' };
  expect(await byNames(today, [testOf('len(Cart())', 'test_a.py')])).toEqual(['a.py Cart.__len__']);
});

test('names lead through helpers, and not into other languages', async () => {
  const today = {
    'a.ts': 'function fee() {}\nfunction other() {}',
    'test/help.ts': 'function help() { fee(); }',
    'a.py': 'def fee():\n    pass\n',
  };
  expect(await byNames(today, [testOf('help()'), testOf('')])).toEqual(['a.ts fee']);
});

test.each(['import', 'export'])('an %s does not lead from one name to the others', async (word) => {
  const today = { 'a.ts': 'function fee() {}\nfunction other() {}', 'b.ts': `${word} { fee, other } from './a';` };
  expect(await byNames(today, [testOf('fee()')])).toEqual(['a.ts fee']);
});

test('names are followed in the code of the merge base', async () => {
  const today = {
    'a.ts': 'function fee() { fresh(); }',
    'new.ts': 'function fee() {}',
    'b.ts': 'function old() {}\nfunction fresh() {}',
  };
  const base = { '0.ts': null, 'a.ts': 'function fee() { old(); }', 'new.ts': null };
  expect(await byNames(today, [testOf('fee()')], { base })).toEqual(['a.ts fee', 'b.ts old']);
});

test('a test that names nothing may reach any function of its package and language', async () => {
  const one = 'const rate = 1;\nfunction fee() {}';
  const today = { 'web/a.ts': one, 'api/b.ts': one, 'web/test/help.ts': one, 'web/c.py': 'def tax():\n    pass\n' };
  const { trial, reach } = await projectOf(today, [testOf('run()', 'web/a.test.ts')], { options: {} });
  trial.policy.ownCommands = [{ folder: 'web', kind: 'tests', words: ['test'] }];
  trial.project.files.all = () => [...Object.keys(today), 'web/unreadable.ts'];
  expect(await reach(false)).toEqual(['web/a.ts fee']);
});

test('tests that nothing runs have reached nothing', async () => {
  expect(await byNames({ 'a.ts': 'function fee() {}' }, [testOf('fee()')], { options: {} })).toEqual([]);
});

const source =
  'function fee() {\n  one();\n}\nfunction tax() {\n  two();\n}\nfunction brief() { three(); }\nconst rate = 1;\n';
const node = {
  'package.json': '{"scripts":{"test":"node --test"}}',
  'a.ts': source,
  'a.test.ts': "test('t', () => fee());",
};
const measuring = (today, blunted, reports, more = {}) => projectOf(today, blunted, { options: {}, reports, ...more });

test.each([
  ['a line of its body', [5], ['tax']],
  ['its last line', [6], ['tax']],
  ['its only line', [7], ['brief']],
  ['more than the line that defines it', [1, 4, 5, 8], ['tax']],
])('a function is reached when %s ran', async (_name, lines, names) => {
  const { reach, trial } = await measuring({ ...node, 'copy/a.ts': '' }, [testOf('fee()')], () =>
    covering({ '/copy/a.ts': lines, 'unknown.ts': [2] }),
  );
  expect(await reach()).toEqual(names.map((name) => `a.ts ${name}`));
  expect(trial.progress).toEqual(['Finding the code that the edited tests ran']);
});

test('coverage is measured at the merge base, and read against its code', async () => {
  const base = { 'a.ts': `function old() {\n  zero();\n}\n${source}`, 'new.ts': null };
  const reports = (_step, read) => covering({ 'a.ts': read('a.ts').includes('old') ? [2] : [5], 'new.ts': [2] });
  const { reach } = await measuring({ ...node, 'new.ts': source }, [testOf('fee()')], reports, { base, isQuiet: true });
  expect(await reach()).toEqual(['a.ts old']);
});

test('a file that has been renamed is measured and searched under its old name', async () => {
  const { 'a.ts': _, ...others } = node;
  const [today, base] = [
    { ...others, 'src/b.ts': source },
    { 'src/a.ts': source, 'src/b.ts': null },
  ];
  for (const path of ['/copy/src/a.ts', 'a.ts']) {
    const { reach } = await measuring(today, [testOf('fee()')], () => covering({ [path]: [5], 'unknown.ts': [2] }), {
      base,
    });
    expect([await reach(false), await reach()]).toEqual([['src/a.ts fee'], ['src/a.ts tax']]);
  }
});

test.each([
  ['a renamed file', { 'b.ts': source }, ['b.ts fee']],
  ['a new name', { 'a.ts': source.replace('fee', 'cost').replace('tax', 'duty') }, ['a.ts cost']],
  ['an edit in a renamed file', { 'b.ts': source.replace('one', 'four').replace('two', 'five') }, ['b.ts fee']],
  ['a new name and an edit', { 'a.ts': source.replace('fee', 'cost').replace('one', 'four') }, ['a.ts cost']],
  ['nothing when it stays', { 'a.ts': source.replace('tax', 'duty').replace('two', 'five') }, []],
  ['nothing when it is deleted', { 'a.ts': source.replace(/^[^}]*}/, 'const other = 2;') }, []],
])('a reached function is followed through %s', async (_name, today, heirs) => {
  const change = await baseChangeOf(await trialOf(today, { base: { 'a.ts': source, 'b.ts': null } }), 'base');
  expect(withHeirs([['a.ts', 'fee']], change).map((name) => name.join(' '))).toEqual(['a.ts fee', ...heirs]);
});

const tax = () => covering({ 'a.ts': [5] });

test.each([
  ['the tests fail', tax, { tests: () => ran('failed') }],
  ['the run breaks', tax, { tests: () => Promise.reject(new Error('No space')) }],
  ['no coverage is written', () => [], {}],
  ["the command is the user's", tax, { options: { command: ['test'] } }],
])('when %s, names decide, and without names everything is in doubt', async (_name, reports, more) => {
  expect(await (await measuring(node, [testOf('fee()')], reports, more)).reach()).toEqual(['a.ts fee']);
  expect(await (await measuring(node, [testOf('run()')], reports, more)).reach()).toHaveLength(3);
});

test('when nothing is covered, as with a subprocess, names alone decide', async () => {
  const nothing = () => covering({ 'a.ts': [] });
  expect(await (await measuring(node, [testOf('fee()')], nothing)).reach()).toEqual(['a.ts fee']);
  expect(await (await measuring(node, [testOf('run()')], nothing)).reach()).toEqual([]);
});

test('a measured answer is kept for the same change, and a guess is not', async () => {
  const { reach, trial } = await measuring(node, [testOf('fee()')], tax);
  expect([await reach(false), await reach(), await reach(), await reach(false)].flat()).toEqual(
    ['fee', 'tax', 'tax', 'tax'].map((name) => `a.ts ${name}`),
  );
  expect(trial.runs).toHaveLength(1);
  expect(await reach(false, { key: 'other' })).toEqual(['a.ts fee']);
  expect(await reach(true, { blunted: [] })).toEqual([]);
});

test('a cancelled job has no answer', async () => {
  const { reach, trial } = await measuring(node, [testOf('fee()')], tax);
  trial.stop.abort(new Error('Cancelled'));
  await expect(reach()).rejects.toThrow('Cancelled');
});

test.each([
  [true, ['a.ts tax']],
  [false, []],
])('tests that the settings switch off count only if tests may run: %s', async (mayRun, names) => {
  const tests = (read) =>
    ran('passed', {
      tests: read('vitest.config.ts') === 'old' ? [reported('t', 'passed', { path: 'a.test.ts' })] : [],
    });
  const { reach } = await measuring({ ...node, 'vitest.config.ts': 'now' }, [], tax, {
    tests,
    base: { 'vitest.config.ts': 'old' },
  });
  expect(await reach(mayRun)).toEqual(names);
});

test('edited tests count beside edited settings', async () => {
  const { reach } = await measuring(node, [testOf('fee()')], tax);
  expect(await reach(false, { reselecting: ['vitest.config.ts'] })).toEqual(['a.ts fee']);
});

test("tests run under their own package's command, and not a dependent's", async () => {
  const today = { ...nestedPackages, 'web/a.ts': source, 'web/a.test.ts': node['a.test.ts'] };
  const reports = ({ folder }) => (folder === 'web' ? tax() : []);
  expect(await (await measuring(today, [testOf('fee()', 'web/a.test.ts')], reports)).reach()).toEqual(['web/a.ts tax']);
});

test.each([
  [60, 0],
  [61, 1],
])('%i tests that the command cannot select are worth %i runs of all tests', async (length, runs) => {
  const file = 'src/test/java/FeeIT.java';
  const today = { 'pom.xml': '<project></project>', [file]: 'class FeeIT {}' };
  const { reach, trial } = await measuring(today, Array(length).fill(testOf('', file)), () => []);
  await reach();
  expect(trial.runs).toHaveLength(runs);
});

test('tests do not run where their coverage cannot be measured', async () => {
  const file = 'src/test/java/FeeTest.java';
  const plugin =
    '<artifactId>maven-surefire-plugin</artifactId><configuration><argLine>-Xmx1g</argLine></configuration>';
  const today = {
    'pom.xml': `<project><build><plugins><plugin>${plugin}</plugin></plugins></build></project>`,
    [file]: '',
  };
  const { reach, trial } = await measuring(today, [testOf('', file)], () => []);
  await reach();
  expect(trial.runs).toEqual([]);
});

const letters = 'abcdef'.split('');
const go = {
  'go.mod': 'module shop\n',
  'a_test.go': 'package shop\nfunc TestA(t *testing.T) {}\n',
  'a.go': `package shop\n${letters.map((name) => `func ${name}() {\n}\n`).join('')}`,
};
const goLines = (names: string) => names.split('').map((name) => 2 + 2 * letters.indexOf(name));

test.each([
  ['what runs without any test is left out, unless the test names it', 'abcde', 'abc', 'ade'],
  ['fewer than four unnamed functions are not worth a second run', 'abcd', 'abc', 'abcd'],
  ['nothing is left out if the second run measures nothing', 'abcde', null, 'abcde'],
])('in Go, %s', async (_name, withTest, without, names) => {
  const reports = ({ commands }) => {
    const own = commands[0].words.join().includes('NoSuchTest') ? without : withTest;
    return own === null ? [] : covering({ 'a.go': goLines(own) });
  };
  const { reach } = await measuring(go, [testOf('a()', 'a_test.go')], reports);
  expect(await reach()).toEqual(names.split('').map((name) => `a.go ${name}`));
});

test("in Go, the module's name tells files of one name apart", async () => {
  const today = { ...go, 'shop/a.go': go['a.go'] };
  const reports = () => [{ facts: { ...covering({ 'shop/a.go': goLines('b') })[2].facts, pathStyle: 'go-import' } }];
  expect(await (await measuring(today, [testOf('', 'a_test.go')], reports)).reach()).toEqual(['a.go b']);
});

test('in JavaScript, one run is enough however much it reaches', async () => {
  const today = { ...node, 'a.ts': letters.map((name) => `function ${name}() {}\n`).join('') };
  const { reach } = await measuring(today, [testOf('run()', 'a.go.test.ts')], () =>
    covering({ 'a.ts': [1, 2, 3, 4, 5] }),
  );
  expect(await reach()).toHaveLength(5);
});

test.each([
  [[], ['-coverpkg=./...']],
  [[{ folder: '', taker: 'go', words: ['-coverpkg=./own'] }], ['-coverpkg=./own']],
])('Go measures all packages unless the project chooses: %j', async (ownArguments, flags) => {
  const { reach, trial } = await measuring(go, [testOf('a()', 'a_test.go')], () => []);
  trial.policy.ownArguments = ownArguments;
  await reach();
  expect(trial.runs).toEqual([expect.stringMatching(/^go test .*-run=\^\(TestA\)\$/)]);
  expect(trial.runs[0].match(/-coverpkg\S*/g)).toEqual(flags);
});

test('in Python, decorators and the `def` line do not show a call', async () => {
  const today = {
    'pytest.ini': '',
    ...Object.fromEntries(['pyvenv.cfg', 'bin/pytest', 'bin/coverage'].map((name) => [`.venv/${name}`, ''])),
    'test_a.py': 'def test_a():\n    assert 1\n',
    'a.py': '@one\n@two\ndef fee():\n    pass\n@one\ndef tax():\n    pass\n',
  };
  const { reach, trial } = await measuring(today, [testOf('run()', 'test_a.py')], () =>
    covering({ 'a.py': [1, 2, 3, 5, 6, 7] }),
  );
  expect(await reach()).toEqual(['a.py tax']);
  expect(trial.runs.join()).not.toContain('-coverpkg');
});
