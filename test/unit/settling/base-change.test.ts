import { expect, test } from 'vitest';
import { SourceText } from '../../../server/src/base/source-text';
import { baseChangeOf } from '../../../server/src/runs/mutation/base-change';
import { NoVerdict } from '../../../server/src/runs/trials/no-verdict';
import { trialOf } from './support';

const changeOf = async (today, base, commit = 'base') => baseChangeOf(await trialOf(today, { base }), commit);
const nameOf = ({ file, titles }) => [file, ...titles].join(' ');
const js = (title: string, value = 1) => `test('${title}', () => check(${title}, ${value}));\n`;
const grouped = (more: string) => `describe('a', () => {\n${js('kept')}${more}});\n`;
const helper = (value: number) => `function check(one) { expect(one).toBe(${value}); }\n`;
const uses = (name: string) => `import { check } from './${name}';\n${js('t')}`;
const py = 'def test_a():\n    assert 1\n';
const go = 'package a\nfunc TestA(t *testing.T) { check(t) }\n';
const rust = (product: number, tested: number) =>
  `fn f() -> u8 { ${product} }\n#[test]\nfn t() { assert_eq!(f(), ${tested}); }\n`;
const doctest = (value: number) => `def f():\n    """\n    >>> f()\n    ${value}\n    """\n    return 1\n`;
const snapshot = (...names: string[]) => names.map((name) => `exports[\`${name} 1\`] = \`1\`;\n`).join('\n');
const config = (excluded: string) => `export default { test: { exclude: ['${excluded}'] } };\n`;

test('the product code that differs is listed, and the overlay has every file that differs', async () => {
  const today = { 'a.ts': 'a(2);', 'new.ts': 'n();', 'same.ts': 's();', 'a.test.ts': js('t'), 'run.sh': 'n' };
  const base = { 'a.ts': 'a(1);', 'gone.ts': 'g();', 'new.ts': null, 'a.test.ts': null, 'run.sh': null };
  const { commit, code, overlay } = await changeOf(today, base);
  expect(commit).toBe('base');
  expect(code.map((one) => [one.before, one.today].map((side) => side && `${side.file} ${side.text.text}`))).toEqual([
    ['a.ts a(1);', 'a.ts a(2);'],
    ['gone.ts g();', null],
    [null, 'new.ts n();'],
  ]);
  expect(Object.fromEntries([...overlay].map(([file, bytes]) => [file, bytes && String(bytes)]))).toEqual(base);
});

test("a trial compares once, and today's side is the trial's own version", async () => {
  const trial = await trialOf({ 'a.ts': 'a(2);' }, { base: { 'a.ts': 'a(1);' } });
  const change = await baseChangeOf(trial, 'base');
  expect(await baseChangeOf(trial, 'base')).toBe(change);
  expect(change.code[0].today).toBe(await trial.versionOf('a.ts'));
});

test('a file that the project does not list is read from the disk', async () => {
  const trial = await trialOf({ 'a.ts': 'a(2);' }, { base: { 'a.ts': 'a(1);' } });
  trial.project.files.text = () => null;
  expect((await baseChangeOf(trial, 'base')).code[0].today.text).toEqual(new SourceText('a(2);'));
});

test.each([
  [{ commitOf: () => null, refusal: () => 'git refuses.' }, 'git refuses.'],
  [{ bytesOf: () => new Map() }, 'git could not compare the files with the merge base.'],
])('there is no verdict when git cannot tell: %#', async (faults, message) => {
  const trial = await trialOf({ 'a.ts': 'a(2);' }, { base: { 'a.ts': 'a(1);' } });
  Object.assign(trial.project.git, faults);
  await expect(baseChangeOf(trial, 'base')).rejects.toEqual(new NoVerdict(message));
});

test.each([
  [
    'an edited test',
    { 'a.test.ts': js('a') + js('b', 2) },
    { 'a.test.ts': js('a') + js('b') },
    ['a.test.ts b'],
    ['a.test.ts b'],
  ],
  [
    'deleted tests',
    { 'a.test.ts': js('c') },
    { 'a.test.ts': js('a') + js('b') + js('c') },
    ['a.test.ts a', 'a.test.ts b'],
    [],
  ],
  ['a deleted file', {}, { 'a.test.ts': js('a') + js('b') }, ['a.test.ts'], []],
  ['new tests', { 'a.test.ts': js('a') + js('b') }, { 'a.test.ts': null }, [], ['a.test.ts a', 'a.test.ts b']],
  [
    'a moved test',
    { 'b.x.test.ts': helper(1) + js('a') },
    { 'b.x.test.ts': null, 'a.test.ts': helper(1) + js('a') },
    [],
    [],
  ],
  ['an edited inline test', { 'lib.rs': rust(1, 2) }, { 'lib.rs': rust(1, 1) }, ['lib.rs t'], ['lib.rs t']],
  ['code beside an inline test', { 'lib.rs': rust(2, 1) }, { 'lib.rs': rust(1, 1) }, [], []],
  ['a deleted inline test', {}, { 'lib.rs': rust(1, 1) }, ['lib.rs'], []],
  ['a new doctest', { 'a.py': `${doctest(1)}\n${doctest(2)}` }, { 'a.py': doctest(1) }, [], []],
  [
    'new documentation beside a doctest',
    { 'a.rs': '/// Adds.\n/// ```\n/// f();\n/// ```\nfn f() {}\n/// New.\nfn g() {}\n' },
    { 'a.rs': '/// Sums.\n/// ```\n/// f();\n/// ```\nfn f() {}\n' },
    [],
    [],
  ],
  ['an edited doctest', { 'a.py': doctest(2) }, { 'a.py': doctest(1) }, ['a.py'], []],
  [
    'a test that was product code',
    { 'a.test.ts': js('a') },
    { 'a.test.ts': null, 'a.ts': js('a') },
    [],
    ['a.test.ts a'],
  ],
  [
    'tests whose titles run together',
    { 'a.test.ts': grouped('') },
    { 'a.test.ts': grouped(js('b')) + js('ab') },
    ['a.test.ts a b', 'a.test.ts ab'],
    [],
  ],
  ['product code', { 'a.ts': helper(2), 'a.test.ts': uses('a') }, { 'a.ts': helper(1) }, [], []],
])('the tests that are blunted and added by %s', async (_name, today, base, blunted, added) => {
  const change = await changeOf(today, base);
  expect([change.blunted.map(nameOf), change.added.map(nameOf)]).toEqual([blunted, added]);
});

const two = { 'test/a.test.ts': uses('util'), 'test/b.test.ts': js('b', 2) };
const all = Object.keys(two);
const snap = 'test/__snapshots__/a.test.ts.snap';

test.each([
  ['a helper blunts the files that name it', two, 'test/util.ts', helper, ['test/a.test.ts']],
  ['a helper that none names blunts all', { ...two, 'test/other.ts': 'setup();' }, 'test/setup.ts', helper, all],
  [
    'a helper among tests blunts only their file',
    two,
    'test/c.test.ts',
    (n) => helper(n) + js('c'),
    ['test/c.test.ts'],
  ],
  [
    'so does one in a file that names itself',
    two,
    'test/c.test.ts',
    (n) => `// c.test\n${helper(n)}${js('c')}`,
    ['test/c.test.ts'],
  ],
  ['data blunts the files that name it', two, 'test/util.json', String, ['test/a.test.ts']],
  [
    'data outside the tests blunts those that read it',
    { 'a.test.ts': "test('t', () => read('rates.csv'));" },
    'rates.csv',
    String,
    ['a.test.ts'],
  ],
  ['other files blunt nothing', two, 'rates.csv', String, []],
  ['prose among the tests blunts nothing', two, 'test/README.md', String, []],
  ['nor does a dot file', two, 'test/.gitignore', String, []],
  ['prose among fixtures is data', two, 'test/fixtures/page.md', String, all],
  ['so is a name that only contains .md', two, 'test/page.md.txt', String, all],
  ['so is a file in a dot folder', two, 'test/.cases/page.txt', String, all],
  ['an edited snapshot blunts its own file', two, snap, (n) => snapshot('kept', `a${n}`), ['test/a.test.ts']],
  ['an added snapshot blunts nothing', two, snap, (n) => snapshot(...['a', 'b'].slice(0, n)), []],
  ['an obsolete snapshot blunts nothing', two, 'test/__snapshots__/c.test.ts.snap', (n) => snapshot(`a${n}`), []],
  [
    'conftest.py blunts the tests below it',
    { 't/x/test_a.py': py, 'test_b.py': py },
    't/conftest.py',
    (n) => `a = ${n}\n`,
    ['t/x/test_a.py'],
  ],
  [
    'so does the one at the root',
    { 'test_a.py': `# conftest\n${py}`, 'test_b.py': py },
    'conftest.py',
    (n) => `a = ${n}\n`,
    ['test_a.py', 'test_b.py'],
  ],
  [
    'data named like conftest.py is only data',
    { 'tests/test_a.py': py, 'test_b.py': py },
    'tests/conftest.py.in',
    String,
    ['test_b.py', 'tests/test_a.py'],
  ],
  [
    'so is data named like a Go test',
    { 'tests/a_test.go': go, 'b_test.go': go },
    'tests/c_test.go.in',
    String,
    ['b_test.go', 'tests/a_test.go'],
  ],
  ['a component among the tests is data', two, 'test/util.vue', (n) => `<p>${n}</p>`, ['test/a.test.ts']],
  ['so is a script', two, 'test/util.sh', (n) => `# ${n}`, ['test/a.test.ts']],
  [
    'a Go helper blunts its own folder',
    { 'a_test.go': go, 'sub/b_test.go': go },
    'util_test.go',
    (n) => `package a\nvar a = ${n}\n`,
    ['a_test.go'],
  ],
  [
    'a helper blunts only its own package',
    { ...two, 'web/package.json': '{}', 'web/c.test.ts': js('c') },
    'web/test/util.ts',
    helper,
    ['web/c.test.ts'],
  ],
])('%s', async (_name, others, file, textOf, blunted) => {
  expect((await changeOf({ ...others, [file]: textOf(2) }, { [file]: textOf(1) })).blunted.map(nameOf)).toEqual(
    blunted,
  );
});

test('an edited helper does not blunt a file of tests that is new', async () => {
  const base = { 'test/util.ts': helper(1), 'test/a.test.ts': null };
  const today = { ...two, 'test/b.test.ts': uses('util'), 'test/util.ts': helper(2) };
  expect((await changeOf(today, base)).blunted.map(nameOf)).toEqual(['test/b.test.ts']);
});

test.each([
  ['a test', { 'a.test.ts': js('a') }, { 'a.test.ts': js('a') + js('b') }, js('b').replace(/;\n/, '')],
  ['a doctest', { 'a.py': doctest(2) }, { 'a.py': doctest(1) }, doctest(1)],
  [
    'a file with its helper',
    { 'a.test.ts': `// a.test\n${js('a')}` },
    { 'a.test.ts': `// a.test\n${helper(1)}${js('a')}` },
    `// a.test\n${helper(1)}${js('a')}`,
  ],
  ["a helper's user", two, { 'test/util.ts': helper(1) }, `${uses('util')}\n${helper(1)}`],
  ["a component's user", two, { 'test/util.vue': '<p></p>' }, `${uses('util')}\n`],
  ["a data file's user", two, { 'test/util.json': '1' }, `${uses('util')}\n`],
])('the code of %s is what it ran at the merge base', async (_name, today, base, code) => {
  expect((await changeOf(today, base)).blunted.map((one) => one.code)).toEqual([code]);
});

test.each([
  ['an edited exclusion', config('a'), ['vitest.config.ts']],
  ['a new file with an exclusion', null, ['vitest.config.ts']],
  ['a comment', `// Old.\n${config('b')}`, []],
])('settings that may have switched tests off: %s', async (_name, before, reselecting) => {
  const today = { 'vitest.config.ts': config('b'), 'a.ts': config('b') };
  expect((await changeOf(today, { 'vitest.config.ts': before, 'a.ts': config('a') })).reselecting).toEqual(reselecting);
});

test('edited settings put the tests of a renamed file in doubt, and no others', async () => {
  const today = { 'vitest.config.ts': config('b'), 'b.test.ts': js('a'), 'c.test.ts': js('c') + js('d') };
  const base = { 'a.test.ts': js('a'), 'b.test.ts': null, 'c.test.ts': js('c'), 'old/vitest.config.ts': config('b') };
  const bluntedBy = async (before) => (await changeOf(today, { ...base, 'vitest.config.ts': before })).blunted;
  expect((await bluntedBy(config('a'))).map(nameOf)).toEqual(['a.test.ts a']);
  expect(await bluntedBy(null)).toEqual([]);
});

test.each([
  ['new', { 'vitest.config.ts': config('b') }, null],
  ['deleted', {}, config('b')],
])('so does a file of settings that is %s', async (_name, today, before) => {
  const base = { 'a.test.ts': js('a'), 'b.test.ts': null, 'vitest.config.ts': before };
  expect((await changeOf({ ...today, 'b.test.ts': js('a') }, base)).blunted.map(nameOf)).toEqual(['a.test.ts a']);
});

test('a new file of settings that selects nothing switches nothing off', async () => {
  expect((await changeOf({ 'vitest.config.ts': '// None.\n' }, { 'vitest.config.ts': null })).reselecting).toEqual([]);
});

test('the key depends on the merge base, the blunted tests and the selection, and not on product code', async () => {
  const keyOf = async (today, base, commit?) => (await changeOf(today, base, commit)).key;
  const keys = [
    await keyOf({}, {}),
    await keyOf({}, {}, 'other'),
    await keyOf({ 'a.test.ts': js('a') }, { 'a.test.ts': js('a', 2) }),
    await keyOf({ 'a.test.ts': js('b') }, { 'a.test.ts': js('b', 2) }),
    await keyOf({ 'vitest.config.ts': config('a') }, { 'vitest.config.ts': null }),
    await keyOf({ 'vitest.config.ts': config('b') }, { 'vitest.config.ts': null }),
  ];
  expect(new Set(keys).size).toBe(keys.length);
  expect(await keyOf({}, { 'a.ts': 'a();' })).toBe(keys[0]);
});

test('the suite of the merge base has its own versions of the files that differ', async () => {
  const today = { 'a.test.ts': js('now'), 'new.test.ts': js('added'), 'same.test.ts': js('same') };
  const { suite } = await changeOf(today, { 'a.test.ts': js('then'), 'new.test.ts': null, 'gone.test.ts': js('gone') });
  expect(suite.parts.files.flatMap(({ tests }) => tests.map(nameOf)).sort()).toEqual([
    'a.test.ts then',
    'gone.test.ts gone',
    'same.test.ts same',
  ]);
});
