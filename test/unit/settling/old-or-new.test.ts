import { expect, test } from 'vitest';
import { tryAtBase } from '../../../server/src/runs/mutation/old-or-new';
import { mutantIn, ran, reported, trialOf } from './support';

const free = (body: string, name = 'free') => `export function ${name}(total) { ${body} }\n`;
const code = free('return total > 50;');
const testCode = (value = 50) => `test('is free', () => expect(free(${value})).toBe(false));\n`;
const boundary = ['total > 50', 'total >= 50'];

/** What is stored for one survivor in the first file, which changes `original` to `replacement`. */
async function tryOne(today, given = {}, [original, replacement] = boundary, more = {}) {
  const trial = await trialOf(today, given);
  const version = await trial.versionOf(Object.keys(today)[0]);
  const [waiting, stored, kills] = [[], [], []];
  const recorder = {
    add: (_version, _mutant, { status }) => waiting.push({ today: status }),
    addLostKill: (version, mutant, basis) => kills.push({ version, mutant, basis }),
    addAtBase: (_version, _mutant, atBase) => waiting.push(atBase),
    flush: () => stored.push(...waiting.splice(0)),
  };
  const survivors = [{ version, mutant: mutantIn(version, original, replacement, more) }];
  const troubles = await tryAtBase(trial, 'base', survivors, recorder);
  expect(stored.length).toBeLessThan(2);
  return { ...stored[0], troubles, kills, suite: trial.suite, runs: trial.runs, progress: trial.progress };
}

/** Tests that fail when a file has this text. */
const noticing =
  (text: string, file = 'a.ts', more = {}) =>
  (read) =>
    read(file).includes(text) ? ran('failed', more) : ran('passed');

test.each([
  ['a survivor there is old', {}, 'missed', null],
  ['so is one in a file that the tests do not load', { loads: false }, 'missed', null],
  ['a kill there makes it new', { tests: noticing('>=') }, 'killed', null],
  [
    'the test that failed is named',
    { tests: noticing('>=', 'a.ts', { tests: [reported('t', 'failed')] }) },
    'killed',
    't',
  ],
  ['a timeout is a kill', { tests: (read) => ran(read('a.ts').includes('>=') ? 'hung' : 'passed') }, 'killed', null],
  [
    'a mutant that does not compile there did not exist',
    { tests: noticing('>=', 'a.ts', { ending: 'unbuilt' }) },
    'absent',
    null,
  ],
])('%s', async (_name, given, outcome, killer) => {
  expect(await tryOne({ 'a.ts': code }, given)).toMatchObject({ commit: 'base', outcome, killer, troubles: [] });
});

test('a kill there is kept for the code as it was, and holds when the blunted tests are back', async () => {
  const base = { 'a.ts': code.replaceAll('total', 'sum'), 'a.test.ts': testCode(), 'new.test.ts': null };
  const today = { 'a.ts': code, 'a.test.ts': testCode(1), 'b.test.ts': testCode(2), 'new.test.ts': testCode(3) };
  const { kills, suite } = await tryOne(today, { base, tests: noticing('>=') }, boundary, { mutator: 'Boundary' });
  const [{ version, mutant, basis }] = kills;
  expect([version.text.slice(mutant.range), mutant.replacement, mutant.mutator]).toEqual([
    'sum > 50',
    'sum >= 50',
    'Boundary',
  ]);
  const restored = await trialOf({ 'a.test.ts': testCode() });
  expect([suite.holds(basis.tests), restored.suite.holds(basis.tests)]).toEqual([false, true]);
  expect((await tryOne(today, { base })).kills).toEqual([]);
});

test.each([
  ['uncovered', code.replaceAll('total', 'sum'), { today: 'invalid' }],
  ['uncovered', free('log(); return total > 50;'), { outcome: 'absent' }],
  ['survived', code, { outcome: 'absent' }],
])('a mutant that is %s today and does not compile in %j is stored as %j', async (status, then, stored) => {
  const given = { base: { 'a.ts': then }, tests: noticing('>=', 'a.ts', { ending: 'unbuilt' }) };
  expect(await tryOne({ 'a.ts': code }, given, boundary, { status })).toMatchObject(stored);
});

test('a base whose tests fail decides nothing', async () => {
  expect(await tryOne({ 'a.ts': code }, { tests: () => ran('failed'), isQuiet: true })).toMatchObject({
    outcome: 'untested',
    troubles: [expect.stringContaining('The tests fail without any fault')],
  });
});

test.each([
  [{ commit: 'base', outcome: 'killed' }, false],
  [{ commit: 'base', outcome: 'untested' }, true],
  [{ commit: 'earlier', outcome: 'killed' }, true],
])('after %j it is tried again: %s', async (atBase, isTried) => {
  const { outcome, progress, troubles } = await tryOne({ 'a.ts': code }, {}, boundary, { atBase });
  expect([outcome, progress[0]]).toEqual(
    isTried ? ['missed', 'Trying the survivors at the merge base'] : [undefined, undefined],
  );
  expect(troubles).toEqual([]);
});

test.each([
  ['its file is new', { 'a.ts': null }],
  ['its statement is new', { 'a.ts': free('return true;') }],
  ['the code is found only in another language', { 'a.ts': null, 'b.py': 'def free(total):\n    return total > 50\n' }],
])('a mutant is absent, and no test runs, when %s', async (_name, base) => {
  expect(await tryOne({ 'a.ts': code }, { base })).toMatchObject({ outcome: 'absent', runs: [] });
});

test.each([
  ['with a renamed local', { 'a.ts': code.replaceAll('total', 'sum') }, noticing('sum >= 50')],
  ['in a file that is gone', { '0.ts': free('', 'other'), 'a.ts': null, 'b.ts': code }, noticing('>=', 'b.ts')],
])('the mutant is applied to the code as it was: %s', async (_name, base, tests) => {
  expect((await tryOne({ 'a.ts': code }, { base, tests })).outcome).toBe('killed');
});

test.each([
  ['gremlins', 'total  >=  50'],
  ['mutmut', 'total >= 50'],
  ['a tool that we do not know', 'total >= 50'],
])('the mutant is spelled as %s needs it', async (tool, text) => {
  const { outcome } = await tryOne({ 'a.ts': code }, { tests: noticing(text) }, ['>', '>='], { tool });
  expect(outcome).toBe('killed');
});

test("the tool is told the mutant's kind and place at the merge base", async () => {
  const today = { 'a.ts': free('return total && 1 && 2;') };
  const given = { tests: noticing('(total || 1) && 2') };
  expect((await tryOne(today, given, ['total && 1', 'total || 1'], { mutator: 'LogicalOperator' })).outcome).toBe(
    'killed',
  );
});

const emptied = { tool: 'unproven', mutator: 'EmptiedFunction' };
const [body, oldBody] = ['{ save(total); send(total); }', '{ keep(total); post(total, 1); }'];
const pay = (block: string, name = 'pay') => `export function ${name}(total) ${block}\n`;

test.each([
  ["Stryker's emptied block", { mutator: 'BlockStatement' }, pay(oldBody), 'killed'],
  ['our emptied function', emptied, pay('{ first(); second(); }', 'other') + pay(oldBody), 'killed'],
  ['one after another mutant', emptied, `export function pay(total, { big = total > 1 }) ${oldBody}`, 'killed'],
  ['an emptied function that is new', emptied, pay(oldBody, 'other'), 'absent'],
  ['an emptied function in a new file', emptied, null, 'absent'],
  ["another tool's emptied function", { mutator: 'EmptiedFunction' }, pay(oldBody), 'absent'],
  ['another kind of mutant', { tool: 'unproven', mutator: 'DroppedCall' }, pay(oldBody), 'absent'],
])('with another body at the merge base: %s', async (_name, more, before, outcome) => {
  const tests = (read) => ran(/pay\(total[^)]*\) \{\s*(?:return|\})/.test(read('a.ts')) ? 'failed' : 'passed');
  expect((await tryOne({ 'a.ts': pay(body) }, { base: { 'a.ts': before }, tests }, [body, '{}'], more)).outcome).toBe(
    outcome,
  );
});

test('an emptied function that has only moved is tried where it was, and not in a namesake', async () => {
  const base = { 'a.ts': pay(oldBody), 'b.ts': pay(body) };
  const tests = (read) => ran(read('b.ts').includes('save') ? 'passed' : 'failed');
  expect((await tryOne({ 'a.ts': pay(body) }, { base, tests }, [body, '{}'], emptied)).outcome).toBe('killed');
});

test('a call of another function is not taken for a renamed one', async () => {
  const base = { 'a.ts': free('return total > min(1);') };
  const today = { 'a.ts': free('return total > max(1);') };
  expect((await tryOne(today, { base }, ['total > max(1)', 'true'])).outcome).toBe('absent');
});

test('a survivor is missed at the merge base when neither side loads its file', async () => {
  expect((await tryOne({ 'a.ts': code }, { loads: false }, boundary, { status: 'uncovered' })).outcome).toBe('missed');
});

test('a mutant in code that the build left out did not exist', async () => {
  const today = {
    'a.go': 'package a\nfunc free(total int) bool { return total > 50 }\n',
    'a_test.go': 'package a\n',
    'go.mod': 'module a\n',
  };
  expect((await tryOne(today, { loads: false, options: { cold: true } })).outcome).toBe('absent');
});

test.each([
  ['a new one', null, 'absent'],
  ['an edited one', `<p>Fee</p>\n<script>\n${code}</script>\n`, 'missed'],
])('a component is compared with the merge base like other code: %s', async (_name, before, outcome) => {
  const today = { 'a.vue': `<script>\n${code}</script>\n` };
  expect(await tryOne(today, { base: { 'a.vue': before } })).toMatchObject({ outcome, troubles: [] });
});

test('what is known is stored when the job is cancelled', async () => {
  const trial = await trialOf({ 'new.ts': code, 'a.ts': code }, { base: { 'new.ts': null } });
  const versions = [await trial.versionOf('new.ts'), await trial.versionOf('a.ts')];
  const survivors = versions.map((version) => ({ version, mutant: mutantIn(version, ...boundary) }));
  const events = [];
  const recorder = { addAtBase: () => events.push('noted'), flush: () => events.push('stored') };
  trial.lab.inTurn = () => Promise.reject(new Error('Interrupted'));
  trial.stop.abort(new Error('Cancelled'));
  await expect(tryAtBase(trial, 'base', survivors, recorder)).rejects.toThrow('Cancelled');
  expect(events).toEqual(['noted', 'stored']);
});

test.each([
  ['nothing has changed', {}, 'missed'],
  ["only another language's tests have", { 'test_a.py': 'def test_a():\n    assert 1\n' }, 'missed'],
  ['its function has changed', { 'a.ts': free('log(); return total > 50;') }, 'untested'],
  ['a test has', { 'a.test.ts': testCode(51) }, 'untested'],
  ['the selection of tests has', { 'vitest.config.ts': "export default { test: { exclude: ['a'] } };" }, 'untested'],
  [
    'both have',
    { 'a.test.ts': testCode(51), 'vitest.config.ts': "export default { test: { exclude: ['a'] } };" },
    'untested',
  ],
])('a mutant without text, when %s', async (_name, base, outcome) => {
  const today = { 'a.ts': code, 'a.test.ts': testCode() };
  expect(await tryOne(today, { base }, ['total > 50', null])).toMatchObject({ outcome, runs: [] });
});

// Maven can select tests, and has no warm runner that would start a process.
const [fee, feeTest, otherFile] = ['src/main/java/Fee.java', 'src/test/java/FeeTest.java', 'src/main/java/Other.java'];
const javaTests = (value: number, length = 1) =>
  `class FeeTest {\n${Array.from({ length }, (_, at) => `@Test void free${at}() { check(${value}, ${at}); }\n`).join('')}}\n`;
const other = (...values: number[]) =>
  `class Other {\n${values.map((value) => `int f${value}() { return ${value}; }\n`).join('')}}\n`;
const maven = {
  [fee]: 'class Fee { boolean free(int total) { return total > 50; } }\n',
  [feeTest]: javaTests(1),
  [otherFile]: other(1, 2),
  'pom.xml': '<project><artifactId>fee</artifactId></project>',
};
const edited = { [feeTest]: javaTests(50) };

/** Which runs had the mutant: those of some tests, and those of all. */
async function runsWith(base, more = {}) {
  const seen = new Set();
  const tests = (read, { commands }) => {
    if (read(fee).includes('>=')) seen.add(commands[0].words.join().includes('-Dtest=') ? 'some' : 'all');
    return ran('passed');
  };
  expect(await tryOne(maven, { base, tests, options: {} }, boundary, more)).toMatchObject({
    outcome: 'missed',
    troubles: [],
  });
  return [...seen];
}

test.each([
  ['only tests have changed', edited],
  ['60 tests have', { [feeTest]: javaTests(50, 60) }],
  ['a function was added', { ...edited, [otherFile]: other(1) }],
  ['a file was added', { ...edited, [otherFile]: null }],
])('the edited tests decide by themselves when %s', async (_name, base) => {
  expect(await runsWith(base)).toEqual(['some']);
});

test.each([
  ['more than 60 tests have changed', { [feeTest]: javaTests(50, 61) }],
  ['a function has changed', { ...edited, [otherFile]: other(1, 3), 'src/main/java/More.java': null }],
  ['a file is gone', { ...edited, 'src/main/java/Gone.java': other(5) }],
  ['the settings have changed', { ...edited, 'pom.xml': '<project></project>' }],
])('all tests decide, after the edited ones, when %s', async (_name, base) => {
  expect(await runsWith(base)).toEqual(['some', 'all']);
});

test.each([
  ['a survivor meets its likeliest tests first', {}, 'survived', 'some'],
  ['unreached code goes straight to all tests', {}, 'uncovered', 'all'],
  ['unless an edited test may have reached it', edited, 'uncovered', 'some'],
])('%s', async (_name, base, status, first) => {
  expect((await runsWith(base, { status }))[0]).toBe(first);
});
