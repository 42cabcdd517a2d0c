import { describe, expect, it, vi } from 'vitest';
import { SourceText } from '../../../server/src/base/source-text';
import { addedEntries } from '../../../server/src/reviews/baseline/added-entries';
import { Baseline, recordableIn } from '../../../server/src/reviews/baseline/baseline';
import { contentOf } from '../../../server/src/reviews/baseline/entry-keys';
import { hasLeftItsPlace, MovedCodeSearch } from '../../../server/src/reviews/baseline/moved-entries';
import { MutantPlaces, siteOf } from '../../../server/src/reviews/baseline/mutant-places';
import {
  sourcesOf,
  finding,
  keysOf,
  mutated,
  parsed,
  recorded,
  recordedSkips,
  recordedWithShapes,
  skipped,
  tolerated,
  unmarked,
} from './plain';

const fn = (name: string, ...lines: string[]) => `function ${name}() {\n  ${lines.join('\n  ')}\n}\n`;
const [short, killed] = ['a(«1»);', 'a(1);'];
const ofLength = (length: number) => `${'a'.repeat(length - 4)}(«1»);`;
const long = ofLength(24);
const id = 'id-0123456789abcdef = "no place"';

describe('of identical lines in a function, an entry names', () => {
  it.each([
    ['the one between the same lines', ['x;', short, 'y;'], ['x;', short, 'y;', short], [true, false]],
    ['that one when they swap places', ['x;', short, 'y;', killed], [short, 'x;', short, 'y;'], [false, true]],
    ['that one when it becomes the first', [killed, 'x;', short, 'y;'], ['x;', short, 'y;', short], [true, false]],
    ['the one in the same turn', ['x;', killed, 'y;', short], ['p;', short, 'q;', short, 'r;'], [false, true]],
    ['none when it has new neighbours and a new twin', ['x;', short], ['p;', short, 'q;', short], [false, false]],
    ['none when its own is deleted', [short, 'x;', killed], ['x;', short], [false]],
    ['the same of a row', [killed, killed, short, killed], [short, short, short, short], [false, false, true, false]],
    ['none of a row that has grown', [killed, short, killed, killed], Array(5).fill(short), Array(5).fill(false)],
  ])('%s', async (_, before, now, expected) => {
    expect(await tolerated({ 'a.ts': fn('f', ...before) }, { 'a.ts': fn('f', ...now) })).toEqual(expected);
  });
});

describe('an entry whose code goes to another function', () => {
  it.each([
    ['follows a short line with the lines around it', ['x;', short, 'y;'], ['p;', 'x;', short, 'y;'], [true]],
    ['follows a line of 24 characters alone', [long], ['p;', long], [true]],
    ['does not follow a line of 23 alone', [ofLength(23)], ['p;', ofLength(23)], [false]],
    ['follows two short lines alone', ['a(«[', '1]»);'], ['p;', 'a(«[', '1]»);'], [true]],
    ['follows neither of two copies', ['x;', long], ['p;', long, 'q;', long], [false, false]],
    ['follows the twin in its turn', ['x;', unmarked(long), 'y;', long], [long, 'p;', long, 'q;'], [false, true]],
  ])('%s', async (_, before, now, expected) => {
    expect(await tolerated({ 'a.ts': fn('f', ...before) }, { 'a.ts': fn('f') + fn('g', ...now) })).toEqual(expected);
  });

  it('does not follow a copy while the original stays', async () => {
    expect(await tolerated({ 'a.ts': fn('f', long) }, { 'a.ts': fn('f', long), 'b.ts': fn('f', long) })).toEqual([
      true,
      false,
    ]);
  });

  it('is not used up by a survivor that has an entry of its own', async () => {
    const code = fn('f', long);
    expect(await tolerated({ 'a.ts': code, 'b.ts': code }, { 'b.ts': code, 'c.ts': code })).toEqual([true, true]);
  });

  it('follows to the first of two functions or files', async () => {
    expect(await tolerated({ 'a.ts': fn('f', long) }, { 'b.ts': fn('f', long), 'c.ts': fn('f', long) })).toEqual([
      true,
      false,
    ]);
    expect(await tolerated({ 'a.ts': fn('f', long) }, { 'a.ts': fn('g', long) + fn('h', long) })).toEqual([
      true,
      false,
    ]);
  });
});

describe('a short line that has new neighbours in another file', () => {
  it.each([
    ['is followed to the same function once its file is gone', { 'b.ts': fn('f', 'p;', short) }, true],
    ['is not followed while its file is there', { 'a.ts': '', 'b.ts': fn('f', 'p;', short) }, false],
    ['is not followed to another function', { 'b.ts': fn('g', 'p;', short) }, false],
  ])('%s', async (_, now, isFollowed) => {
    const before = { 'a.ts': fn('f', short) };
    expect(await tolerated(before, now)).toEqual([isFollowed]);

    // Without a report on the new file, its source alone must give the same answer.
    const { entries } = parsed(...recorded(before), id);
    const places = MutantPlaces.bySpelling('b.ts', sourcesOf(now).files.text('b.ts'));
    expect(new MovedCodeSearch(entries, 'spelling', (file) => !(file in now)).foundIn(places)).toEqual(
      isFollowed ? [entries[0]] : [],
    );
  });
});

describe('an entry has left its place', () => {
  const [mutant, unplaced] = parsed(...recorded({ 'a.ts': fn('f', short) }), id).entries;

  it('while its code is not under its declaration', async () => {
    const [there, elsewhere] = ['f', 'g'].map((name) => sourcesOf({ 'a.ts': fn(name, short) }));
    const states = [there, there, elsewhere, elsewhere, there];
    expect(await Promise.all(states.map((files) => hasLeftItsPlace(mutant, files)))).toEqual([
      false,
      false,
      true,
      true,
      false,
    ]);
  });

  it('when its file is deleted, and not when it cannot be read', async () => {
    expect(await hasLeftItsPlace(mutant, sourcesOf({}))).toBe(true);
    expect(await hasLeftItsPlace(mutant, { ...sourcesOf({}), files: { text: () => null, has: () => true } })).toBe(
      false,
    );
  });

  it('never when it names no place, no file or no test', async () => {
    expect(await hasLeftItsPlace(unplaced, sourcesOf({ 'a.ts': '' }))).toBe(false);
    const { entries } = parsed('[""]', id, '["a.ts"]', 'skip-0123456789abcdef = "skipped"');
    expect(await Promise.all(entries.map((entry) => hasLeftItsPlace(entry, sourcesOf({ 'a.ts': '' }))))).toEqual([
      false,
      false,
    ]);
  });

  it.each(['cost', 'fees > cost', 'cost[1]', 'cost/zero', 'cost (doctest 2)', 'cost[a\\nb]'])(
    'when the skipped test %s is no longer written in its file',
    async (titles) => {
      const [entry] = parsed(...recordedSkips(skipped('a.ts', titles))).entries;
      const texts = ["it('cost')", "it('fees')"];
      expect(await Promise.all(texts.map((text) => hasLeftItsPlace(entry, sourcesOf({ 'a.ts': text }))))).toEqual([
        false,
        true,
      ]);
    },
  );
});

/** For each finding, whether the baseline of these lines tolerates it, beside an `a.ts` that holds the test `old`. */
async function matched(lines: string[], file: string | null, ...findings: ReturnType<typeof finding>[]) {
  const own = { file, text: file === null ? null : new SourceText(''), findings, allMutants: [] };
  const matches = await new Baseline([parsed(...lines)]).match(own, sourcesOf({ 'a.ts': 'old' }), new Map());
  expect(findings).toEqual(expect.arrayContaining([...matches.keys()]));
  return findings.map((one) => matches.has(one));
}

describe('a skip', () => {
  const old = (...constructs: string[]) => skipped('a.ts', 'old', constructs);
  const scanned = (construct: string) => skipped('a.ts', 'suite', [construct], { reported: false });

  it.each([
    ['is tolerated with the same constructs', [old('one', 'two')], old('one', 'two'), true],
    ['is tolerated with one of them', [old('one', 'two')], old('two'), true],
    ['is tolerated with an entry for each', [old('one'), old('two')], old('one', 'two'), true],
    ['is new with one more', [old('one')], old('one', 'two'), false],
    ['is new with one more that sorts first', [old('two')], old('one', 'two'), false],
    ['is new for another test', [old()], skipped('a.ts', 'new'), false],
    ['that only the scan found is tolerated by its construct', [old('one')], scanned('one'), true],
    ['that only the scan found is new with another', [old('one')], scanned('two'), false],
    ['that is required is never tolerated', [old()], skipped('a.ts', 'old', [], { required: true }), false],
  ])('%s', async (_, before, now, expected) => {
    expect(await matched(['["a.ts"]', id, ...recordedSkips(...before)], 'a.ts', now)).toEqual([expected]);
  });

  it('follows its test to another file, once, and never a copy', async () => {
    const moved = () => skipped('b.ts', 'old');
    expect(await matched(recordedSkips(skipped('gone.ts', 'old')), 'b.ts', moved(), moved())).toEqual([true, false]);
    expect(await matched(recordedSkips(old()), 'b.ts', moved())).toEqual([false]);
  });

  it.each([
    ['is a copy while the old file has its line', "it.skip( 'cost %i' )", "it.skip('cost %i')", false],
    ['has moved once the old file lacks it', "it.skip('fee %i')", "it.skip('cost %i')", true],
    ['has moved when its title is written out, whatever its line', 'skip()', "skip()\nit('cost 1')", true],
    ['without a line is a copy while the old file has the first', 'other()', '', false, null],
    ['without a line has moved once the old file lacks the first', 'gone()', '', true, null],
  ])('named "cost 1" %s', async (_, home, now, expected, span = { start: { line: 2 } }) => {
    const moved = { ...skipped('b.ts', 'cost 1'), span };
    const own = { file: 'b.ts', text: new SourceText(`other()\n${now}`), findings: [moved], allMutants: [] };
    const baseline = new Baseline([parsed(...recordedSkips(skipped('a.ts', 'cost 1')))]);
    expect((await baseline.match(own, sourcesOf({ 'a.ts': home }), new Map())).has(moved)).toBe(expected);
  });

  it('that is required follows no entry', async () => {
    const required = skipped('b.ts', 'old', [], { required: true });
    expect(await matched(recordedSkips(skipped('gone.ts', 'old')), 'b.ts', required)).toEqual([false]);
  });

  it('without a file takes only an entry without one', async () => {
    expect(await matched(recordedSkips(skipped(null, 'old')), null, skipped(null, 'old'))).toEqual([true]);
    expect(await matched(recordedSkips(skipped('gone.ts', 'old')), null, skipped(null, 'old'))).toEqual([false]);
  });
});

it('a mutant with a file but no place is named by its id, in an entry of that kind and file', async () => {
  const survivor = finding('survivor', { id: '0123456789abcdef', mutant: { range: null } });
  expect(await matched(['["a.ts"]', id], 'a.ts', survivor, { ...survivor, id: 'f'.repeat(16) })).toEqual([true, false]);
  expect(await matched(['["gone.ts"]', id], 'a.ts', survivor)).toEqual([false]);
  expect(await matched(['["a.ts"]', id.replace('id', 'skip')], 'a.ts', survivor)).toEqual([false]);
});

it('a mutant with a place takes no entry that names an id', async () => {
  const own = mutated('b.ts', short);
  own.findings[0].id = contentOf(keysOf(own)[0]);
  const entry = `id-${contentOf(keysOf(own)[0])} = "no place"`;
  const baseline = new Baseline([parsed('["gone.ts"]', entry, '["b.ts"]', entry)]);
  expect((await baseline.match(own, sourcesOf({ 'b.ts': short }), new Map())).size).toBe(0);
});

describe('a change adds', () => {
  const added = async (before: string[], now: string[], files: Record<string, string>) =>
    (await addedEntries(parsed(...before).entries, parsed(...now).entries, sourcesOf(files))).map(({ file }) => file);
  const [f, g] = [fn('f', short), fn('g', short)];

  it.each([
    ['nothing when the entries stay', { 'a.ts': f }, {}, []],
    ['nothing for a renamed function', { 'a.ts': g }, {}, []],
    ['nothing for a renamed file', { 'b.ts': f }, {}, []],
    ['the entry of a copy', { 'a.ts': f, 'b.ts': f }, {}, ['b.ts']],
    ['the entry of a second copy of moved code', { 'b.ts': f, 'c.ts': f }, {}, ['c.ts']],
    ['the entry of a copy, though the first is killed', { 'b.ts': f }, { 'a.ts': f }, ['b.ts']],
    ['the entry of edited code', { 'a.ts': fn('f', long) }, {}, ['a.ts']],
  ])('%s', async (_, now, others, expected) => {
    expect(await added(recorded({ 'a.ts': f }), recorded(now), { ...now, ...others })).toEqual(expected);
  });

  const [inX, inP] = ['x;', 'p;'].map((neighbour) => fn('f', neighbour, short));
  const withLocal = (name: string) => fn('f', `let ${name} = «1»;`);

  describe.each([
    [1, recorded],
    [2, recordedWithShapes],
  ])('in version %i', (_, record) => {
    it.each([
      ['nothing for a new neighbour', { 'a.ts': inX }, { 'a.ts': inP }, []],
      ['nothing for that and a move of equal code', { 'a.ts': inX, 'b.ts': f }, { 'a.ts': inP, 'c.ts': f }, []],
      ['the entry of a copy in the same file', { 'a.ts': f }, { 'a.ts': unmarked(f) + g }, ['a.ts']],
      ['the entry of edited code', { 'a.ts': f }, { 'a.ts': fn('f', long) }, ['a.ts']],
    ])('%s', async (_name, before, now, expected) => {
      expect(await added(await record(before), await record(now), now)).toEqual(expected);
    });
  });

  it('nothing for a renamed local', async () => {
    const [before, now] = ['sum', 'total'].map((name) => ({ 'a.ts': withLocal(name) }));
    expect(await added(await recordedWithShapes(before), await recordedWithShapes(now), now)).toEqual([]);
  });

  it('nothing for a skip that stays', async () => {
    const lines = recordedSkips(skipped('a.ts', 'old'));
    expect(await added(lines, lines, { 'a.ts': 'old' })).toEqual([]);
  });

  it('a moved skip only when its construct differs', async () => {
    const before = recordedSkips(skipped('a.ts', 'old', ['one']));
    const now = recordedSkips(skipped('b.ts', 'old', ['two']), skipped('c.ts', 'old', ['one']));
    expect(await added(before, now, {})).toEqual(['b.ts']);
  });
});

describe('a further row of a skipped test', () => {
  const row = (titles: string, line: number | null = 1, construct = 'one') => ({
    ...skipped('a.ts', titles, [construct]),
    span: line === null ? null : { start: { line } },
  });

  it.each([
    ['cost[1]', 'cost[22]', true],
    ['cost', 'cost[1]', true],
    ['TestCost/zero', 'TestCost/one', true],
    ['cost[1]', 'fee[1]', false],
    ['cost[1] rounds', 'cost[2] rounds', false],
    ['cost/zero', 'cost/one', false],
    ['a TestCost/zero', 'a TestCost/one', false],
  ])('is known by its title: with an entry for %s, %s is tolerated: %s', async (before, now, expected) => {
    expect(await matched(recordedSkips(row(before)), 'a.ts', row(now))).toEqual([expected]);
  });

  it.each([
    ['is tolerated at the place of a tolerated one', row('other'), true],
    ['is new at another place', row('other', 2), false],
    ['is new under another construct', row('old[2]', 1, 'two'), false],
    ['is new without a place', row('old[2]', null), false],
  ])('%s', async (_, now, expected) => {
    expect(await matched(recordedSkips(row('old')), 'a.ts', row('old'), now)).toEqual([true, expected]);
  });

  it('is new when only a helper skips it', async () => {
    const now = row('old[2]');
    now.skip.constructs[0].file = 'helper.ts';
    expect(await matched(recordedSkips(row('old[1]')), 'a.ts', now)).toEqual([false]);
  });

  it('is new when the entry is listed under no test', async () => {
    expect(await matched(['["a.ts"]', id, recordedSkips(row('old[1]'))[1]], 'a.ts', row('old[2]'))).toEqual([false]);
  });
});

it('of the notices, only the open ones can be recorded', () => {
  const notices = [finding('skip'), finding('skip', { state: 'allowed' })];
  expect(recordableIn({ findings: [], notices })).toEqual([notices[0]]);
});

it('a skip and an id name no site', () => {
  const { entries } = parsed(...recordedSkips(skipped('a.ts', 'old')), id);
  expect(entries.map(({ key }) => siteOf(key, 'spelling'))).toEqual([undefined, undefined]);
});

describe('no file is parsed', () => {
  const [both, first] = [fn('f', long, 'b(«2»);'), fn('f', long, 'b(2);')];

  it.each([
    ['when a survivor has been killed', recordedWithShapes, { 'a.ts': both }, first, 1],
    ['when a survivor is simply new', recordedWithShapes, { 'a.ts': first }, both, 1],
    ['when code has moved as it was spelled', recordedWithShapes, { 'gone.ts': both }, both, 2],
    ['for entries without a shape', recorded, { 'a.ts': fn('f', short) }, both, 0],
  ])('%s', async (_, record, before, now, size) => {
    const baseline = new Baseline([parsed(...(await record(before)))]);
    const syntax = { plainTree: vi.fn<() => null>(() => null) };
    const matches = await baseline.match(mutated('a.ts', now), { ...sourcesOf({ 'a.ts': now }), syntax }, new Map());
    expect([matches.size, syntax.plainTree.mock.calls]).toEqual([size, []]);
  });
});

it.each([
  ['has no grammar', {}],
  ['cannot be read', { text: null }],
])('an entry with a shape tolerates no other survivor in a file that %s', async (_, more) => {
  const [, entry] = await recordedWithShapes({ 'a.ts': short });
  const baseline = new Baseline([parsed('["a.rb"]', entry, ...recordedSkips(skipped('gone.rb', 'old')))]);
  const own = { ...mutated('a.rb', long), ...more };
  expect((await baseline.match(own, sourcesOf({ 'a.rb': long }), new Map())).size).toBe(0);
});
