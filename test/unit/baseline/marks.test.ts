import { describe, expect, it } from 'vitest';
import { BaselineMarks } from '../../../server/src/analysis/baseline-marks';
import { SourceText } from '../../../server/src/base/source-text';
import { baselineOf } from '../../../server/src/reviews/baseline/baseline';
import { guardsOf, packageName } from '../../../server/src/reviews/baseline/guards';
import { finding, mutated, recorded, recordedSkips, skipped, sourcesOf } from './plain';
import { baselineFile } from './project';

const source = 'a(«1»);\nb(«2»);';
const old = recorded({ 'src/a.ts': 'a(«1»);\nb(2);' });
const tested = ['["src/a.ts"]', 'mutation_tested = true'];

const placed = (sources: object, scope = '') => ({
  surroundings: { scope, ...sources },
  policy: { configuredFolders: [] },
});

function surroundings(lines: string[], sources: Record<string, string> = { 'src/a.ts': source }, scope = '') {
  return placed(sourcesOf({ ...sources, [baselineFile]: ['version = 1', ...lines].join('\n') }), scope);
}

const result = (file = 'src/a.ts', text = source) => mutated(file, text);
const marksOn = (findings) =>
  findings.map(({ baselined, newSinceBaseline }) => (baselined ? 'old' : newSinceBaseline ? 'new' : 'unmarked'));

describe('a survivor that the baseline does not name', () => {
  it.each([
    ['is new in a file that was mutation-tested', tested, { 'src/a.ts': source }, 'new'],
    ['is left alone in another', [], { 'src/a.ts': source }, 'unmarked'],
    ['is new when such a file is renamed', tested, { 'src/b.ts': source }, 'new'],
    ['is left alone when another is renamed', [], { 'src/b.ts': source }, 'unmarked'],
    [
      'is left alone where only some code of such a file went',
      tested,
      { 'src/b.ts': source, 'src/a.ts': '' },
      'unmarked',
    ],
  ])('%s', async (_, lines, sources, mark) => {
    const { findings } = await new BaselineMarks(surroundings([...lines, ...old], sources)).inFile(
      result(Object.keys(sources)[0]),
    );
    expect(marksOn(findings)).toEqual(['old', mark]);
  });

  it('is new in a renamed file that has taken in other code too', async () => {
    const joined = `${source}\nconst c = «3»;`;
    const lines = [...tested, ...old, ...recorded({ 'src/c.ts': 'const c = «3»;' })];
    const { findings } = await new BaselineMarks(surroundings(lines, { 'src/b.ts': joined })).inFile(
      result('src/b.ts', joined),
    );
    expect(marksOn(findings)).toEqual(['old', 'new', 'old']);
  });
});

it('only open survivors, unreached mutants and skips that can fail are new', async () => {
  const [{ mutant }] = result().findings;
  const skip = skipped('src/a.ts', 'new');
  const others = [
    finding('survivor', { mutant, state: 'reviewed' }),
    { ...skip, advisory: true },
    finding('uncovered'),
  ];
  const marks = new BaselineMarks(surroundings(tested));
  const { findings } = await marks.inFile({
    ...result(),
    findings: [finding('survivor', { mutant }), skip, ...others],
  });
  expect(marksOn(findings)).toEqual(['new', 'new', 'unmarked', 'unmarked', 'unmarked']);
});

it('without a file, a skip is new and a survivor is left to the rules without a baseline', async () => {
  const marks = new BaselineMarks(surroundings(recordedSkips(skipped(null, 'old'))));
  const findings = [skipped(null, 'old'), skipped(null, 'new'), finding('survivor', { mutant: { range: null } })];
  expect(marksOn(await marks.withoutFile(findings))).toEqual(['old', 'new', 'unmarked']);
});

it("a file's result stays the same object while nothing changes, so that the editor redraws nothing", async () => {
  const [around, own, clean] = [surroundings([...tested, ...old]), result(), result('src/a.ts', '')];
  expect(await new BaselineMarks(around).inFile(own)).toBe(await new BaselineMarks(around).inFile(own));
  expect(new BaselineMarks(around).inFile(clean)).toBe(clean);
});

it("counts the opened folder's entries, and those of them that name no finding of a whole run", async () => {
  const lines = recorded({ 'src/a.ts': `${source}\nc(«3»);`, 'lib/b.ts': 'd(«4»);' });
  const marks = new BaselineMarks(surroundings(lines, undefined, 'src'));
  await marks.inFile(result());
  const tally = { killed: 1, timeout: 0, survived: 0, uncovered: 0, reviewed: 0 };
  const after = (narrow?: object) => marks.use([{ file: 'src/a.ts', mutants: [{ ...tally, narrow }] }]);
  expect([after(), after({ over: [], unrun: 0 })]).toMatchObject([
    { entries: 3, unmatched: 1 },
    { entries: 3, unmatched: 0 },
  ]);
});

it.each([
  ['is missing', sourcesOf({}), []],
  ['is empty', sourcesOf({ [baselineFile]: '' }), [expect.stringContaining('no `version`')]],
  [
    'cannot be read',
    { files: { text: () => null, whyUnreadable: () => 'it is binary' } },
    ['It cannot be read: it is binary.'],
  ],
])('a baseline that %s marks nothing', async (_, files, messages) => {
  const marks = new BaselineMarks(placed(files));
  const [own, skips] = [result(), [skipped(null, 'new')]];
  expect([marks.inFile(own), await marks.withoutFile(skips), marks.use([])]).toEqual([own, skips, null]);
  expect(marks.problems).toMatchObject(messages.map((message) => ({ file: baselineFile, message })));
});

describe('an entry that names no finding counts as unmatched', () => {
  const tally = { killed: 1, timeout: 0, survived: 0, uncovered: 0, reviewed: 0 };
  const [run, coverage] = [[tally], []].map((mutants) => [{ file: 'src/b.ts', mutants }]);

  it.each([
    ['for a skip, without any mutation run', recordedSkips(skipped('src/a.ts', 'old')), {}, [], 1],
    ['for a deleted file, after a whole run of another', old, {}, run, 1],
    ['not for a deleted file while no mutants were run', old, {}, coverage, 0],
    ['not for a file that the run left out', old, { 'src/a.ts': source }, run, 0],
  ])('%s', (_, lines, sources, evidence, unmatched) => {
    expect(new BaselineMarks(surroundings(lines, sources)).use(evidence)).toMatchObject({ unmatched });
  });
});

it.each([
  ['only the scan found, under a condition, may be old', false, [true], 'unmarked'],
  ['only the scan found, under no condition, is new', false, [false], 'new'],
  ['only the scan found, without a construct, is new', false, [], 'new'],
  ['a run reported is new, even under a condition', true, [true], 'new'],
])('a skip that %s', async (_, reported, conditions, mark) => {
  const constructs = conditions.map((conditional) => ({ construct: { conditional } }));
  const skip = skipped(null, 'new', [], { reported, constructs });
  expect(marksOn(await new BaselineMarks(surroundings([])).withoutFile([skip]))).toEqual([mark]);
});

describe('a baseline guards', () => {
  it('the files that it says were mutation-tested', () => {
    const { guards } = new BaselineMarks(surroundings(tested)).use([]);
    expect(['src/a.ts', 'src/b.ts'].map(guards)).toEqual([true, false]);
  });

  it.each([
    ['a later file of a tested package', { 'web/**.ts': true }, 'web/a.js', true],
    ['no file in another language', { 'web/**.ts': true }, 'web/a.py', false],
    ['no file of another package', { 'web/**.ts': true }, 'api/a.ts', false],
    ['no file that it exempts', { 'web/**.ts': true, 'web/a.ts': false }, 'web/a.ts', false],
    ['no file of an untested package', { 'web/**.ts': false }, 'web/a.ts', false],
    ['no neighbour of a tested file', { 'web/b.ts': true }, 'web/a.ts', false],
  ])('%s', (_, names, file, expected) => {
    expect(guardsOf(new Map(Object.entries(names)), (path) => path.split('/')[0])(file)).toBe(expected);
  });

  it('a package by its folder and the last extension of a file', () => {
    expect(packageName('web', 'web/src/a.b.ts')).toBe('web/**.ts');
  });
});

it("an edit of a folder's baseline is seen while the root's stays the same", () => {
  const root = new SourceText('version = 2');
  const testedWith = (name: string) => {
    const own = new SourceText(`version = 2\n[${name}]\nmutation_tested = true`);
    return [...baselineOf({ text: (file) => (file === baselineFile ? root : own) }, ['web']).tested.keys()];
  };
  expect(['a', 'b'].map(testedWith)).toEqual([['web/a'], ['web/b']]);
});
