import { describe, expect, it } from 'vitest';
import { BaselineMarks } from '../../../server/src/analysis/baseline-marks';
import { filesOf, finding, mutated, recorded, recordedSkips, skipped } from './plain';
import { baselineFile } from './project';

const source = 'a(«1»);\nb(«2»);';
const old = recorded({ 'src/a.ts': 'a(«1»);\nb(2);' });
const tested = ['["src/a.ts"]', 'mutation_tested = true'];

function surroundings(lines: string[], sources: Record<string, string> = { 'src/a.ts': source }, scope = '') {
  return { scope, files: filesOf({ ...sources, [baselineFile]: ['version = 1', ...lines].join('\n') }) };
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
  ])('%s', (_, lines, sources, mark) => {
    const { findings } = new BaselineMarks(surroundings([...lines, ...old], sources)).inFile(
      result(Object.keys(sources)[0]),
    );
    expect(marksOn(findings)).toEqual(['old', mark]);
  });

  it('is new in a renamed file that has taken in other code too', () => {
    const joined = `${source}\nconst c = «3»;`;
    const lines = [...tested, ...old, ...recorded({ 'src/c.ts': 'const c = «3»;' })];
    const { findings } = new BaselineMarks(surroundings(lines, { 'src/b.ts': joined })).inFile(
      result('src/b.ts', joined),
    );
    expect(marksOn(findings)).toEqual(['old', 'new', 'old']);
  });
});

it('only open survivors, unreached mutants and skips that can fail are new', () => {
  const [{ mutant }] = result().findings;
  const skip = skipped('src/a.ts', 'new');
  const others = [
    finding('survivor', { mutant, state: 'reviewed' }),
    { ...skip, advisory: true },
    finding('uncovered'),
  ];
  const marks = new BaselineMarks(surroundings(tested));
  const { findings } = marks.inFile({ ...result(), findings: [finding('survivor', { mutant }), skip, ...others] });
  expect(marksOn(findings)).toEqual(['new', 'new', 'unmarked', 'unmarked', 'unmarked']);
});

it('without a file, a skip is new and a survivor is left to the rules without a baseline', () => {
  const marks = new BaselineMarks(surroundings(recordedSkips(skipped(null, 'old'))));
  const findings = [skipped(null, 'old'), skipped(null, 'new'), finding('survivor', { mutant: { range: null } })];
  expect(marksOn(marks.withoutFile(findings))).toEqual(['old', 'new', 'unmarked']);
});

it("a file's result stays the same object while nothing changes, so that the editor redraws nothing", () => {
  const [around, own, clean] = [surroundings([...tested, ...old]), result(), result('src/a.ts', '')];
  expect(new BaselineMarks(around).inFile(own)).toBe(new BaselineMarks(around).inFile(own));
  expect(new BaselineMarks(around).inFile(clean)).toBe(clean);
});

it("counts the opened folder's entries, and those of them that name no finding", () => {
  const lines = recorded({ 'src/a.ts': `${source}\nc(«3»);`, 'lib/b.ts': 'd(«4»);' });
  const marks = new BaselineMarks(surroundings(lines, undefined, 'src'));
  marks.inFile(result());
  expect([marks.use(), marks.problems]).toEqual([{ entries: 3, unmatched: 1 }, []]);
});

it.each([
  ['is missing', filesOf({}), []],
  ['is empty', filesOf({ [baselineFile]: '' }), [expect.stringContaining('no `version`')]],
  ['cannot be read', { ...filesOf({}), whyUnreadable: () => 'it is binary' }, ['It cannot be read: it is binary.']],
])('a baseline that %s marks nothing', (_, files, messages) => {
  const marks = new BaselineMarks({ scope: '', files });
  const [own, skips] = [result(), [skipped(null, 'new')]];
  expect([marks.inFile(own), marks.withoutFile(skips), marks.use()]).toEqual([own, skips, null]);
  expect(marks.problems).toMatchObject(messages.map((message) => ({ file: baselineFile, message })));
});
