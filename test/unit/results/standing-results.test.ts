import { expect, test } from 'vitest';
import { remembered } from '../../../server/src/base/collections';
import { SourceText } from '../../../server/src/base/source-text';
import { StandingResults } from '../../../server/src/results/standing-results';
import { suiteOf } from './support';

/** Made by hand: each `name:code` is a unit on a line of its own, and a function unless it ends with `;`. */
function versionOf(code) {
  const units = [...code.matchAll(/(\w+):(\S+)/g)].map(({ 0: all, 1: name, 2: body, index: start }) => ({
    name,
    digest: body.replace(/[()]/g, ''),
    isFunction: !body.endsWith(';'),
    start,
    end: start + all.length,
  }));
  return { file: 'a.js', text: new SourceText(code.replaceAll(' ', '\n')), units };
}

/** A batch is its code, its results as `original=status` or as fields, and its listing, which is whole unless told. */
function standing(today, batches) {
  const [suite, versions] = [suiteOf({}), new Map()];
  const made = batches.map(([code, results, listing = {}, pulledFrom], at) => {
    const rangeOf = (part) => ({ start: code.indexOf(part), end: code.indexOf(part) + part.length });
    const resultOf = ([result, fields]) => {
      const [original, status = 'survived'] = result.split('=');
      return { range: rangeOf(original), replacement: 'true', status, basis: suite.basisOfMiss('a.js'), ...fields };
    };
    return {
      at,
      pulledFrom,
      version: remembered(versions, code, () => versionOf(code)),
      results: results.map((result) => resultOf([result].flat())),
      listing: listing && { replaces: [], ...listing, ranges: listing.ranges?.map(rangeOf) ?? null },
    };
  });
  return new StandingResults(versionOf(today), made, suite);
}

const shown = ({ text }, results) =>
  results.map(({ site, verdict, batch }) => `${text.slice(site.range)} ${verdict.status} ${batch.at}`).join(', ');
const code = 'f:a>1 g:b>2';
const trial = null;

test.for([
  ['results in changed code are gone', 'g:b>2 f:a>9', [[code, ['a>1', 'b>2']]], 'b>2 survived 0', ''],
  [
    'a trial updates a listed mutant',
    code,
    [
      [code, ['a>1=killed'], trial],
      [code, ['a>1', 'b>2']],
    ],
    'a>1 killed 1, b>2 survived 1',
    '',
  ],
  [
    'trials alone list nothing',
    code,
    [
      [code, ['a>1=killed'], trial],
      [code, ['a>1'], trial],
    ],
    '',
    'a>1 killed 0',
  ],
  [
    'the newest listing says which mutants there are',
    code,
    [
      [code, ['a>1=killed']],
      [code, ['a>1', 'b>2']],
    ],
    'a>1 killed 0',
    'b>2 survived 1',
  ],
  [
    'a partial listing leaves the rest to an older one',
    code,
    [
      [code, ['a'], { ranges: ['f:a>1'] }],
      [code, ['a>1', 'b>2']],
    ],
    'a survived 0, b>2 survived 1',
    'a>1 survived 1',
  ],
  [
    'a mutant that reaches out of the listed code is listed once',
    code,
    [
      [code, ['a>1'], { ranges: ['a'] }],
      [code, ['a>1']],
    ],
    'a>1 survived 0',
    '',
  ],
  [
    'equal changes of one run keep their own verdicts',
    code,
    [[code, ['a=killed', 'a']]],
    'a killed 0, a survived 0',
    '',
  ],
  [
    'equal changes are both listed beside other batches',
    code,
    [
      [code, ['a', 'a']],
      [code, [], trial],
    ],
    'a survived 0, a survived 0',
    '',
  ],
])('%s', ([, today, batches, ...expected]) => {
  const { version, listed, unlisted } = standing(today, batches);
  expect([shown(version, listed), shown(version, unlisted)]).toEqual(expected);
});

test('mutants known only by their line are told apart by their description, then by their order', () => {
  const line = (result, name, description = 'negated') => [
    result,
    { replacement: null, mutator: 'M', name, description },
  ];
  const listing = [line('f:a>1', 'm1', 'removed'), line('g:b>2', 'm2'), line('f:a>1', 'm9'), line('f:a>1', 'm10')];
  const retest = [line('f:a>1=timeout', 'm10'), line('f:a>1=killed', 'm9')];
  const { listed } = standing(code, [
    [code, retest, trial],
    [code, listing],
  ]);
  expect(listed.map(({ verdict }) => verdict.status)).toEqual(['survived', 'survived', 'killed', 'timeout']);
});

test('a pulled verdict says when and where it was reached', () => {
  expect(standing(code, [[code, ['a'], {}, 'abc']]).listed[0].verdict).toMatchObject({ at: 0, pulledFrom: 'abc' });
});

test('the listed code is what is left today of each listing', () => {
  const { listedCode } = standing('g:b>2 f:a>9', [
    [code, [], trial],
    [code, []],
  ]);
  expect(listedCode).toMatchObject([{ batch: { at: 1 }, ranges: [{ start: 0, end: 5 }] }]);
});

const both = [code, ['a>1', 'b>2']];
const across = [code, ['1 g']];
const bracket = ['f:(a>1) g:b>2', ['(', 'a']];

test.for([
  ['no edit', code, [across], []],
  ['an edit', 'f:a>9 g:b>2', [both], ['a>1 survived 0']],
  ['an edit that was listed', 'f:a>9 g:b>2 h:c', [['f:a>9 g:b>2', []], both], []],
  [
    'two edits',
    'f:a>9 g:b>9',
    [['f:a>5 g:b>5', ['a>5'], { ranges: ['f:a>5'] }], both],
    ['a>5 survived 0', 'b>2 survived 1'],
  ],
  ['an edit that was undone', 'f:a>9 g:b>2', [[...both, { replaces: ['a>9'] }]], []],
  ['a new name', 'i:c h:a>1 g:b>2', [both], ['a>1 survived 0']],
  ['a new name and other code', 'h:a>9 g:b>2', [both], []],
  ["a function's code taking the place of another's", 'g:a>1', [[code, ['a>1']]], []],
  ['a function becoming a statement', 'f:a>9; g:b>2', [both], []],
  ['a move, for a mutant over several units', ` ${code}`, [['f:z', [], trial], across], ['1\ng survived 1']],
  ['a newer listing, for a mutant over several units', `${code} h:c`, [[` ${code}`, []], across], []],
  ['a new layout, for a mutant that cannot be followed', code, [bracket], ['( survived 0']],
  ['a newer listing, for a mutant that cannot be followed', `${code} h:c`, [['g:b>2', []], bracket], []],
])('the last known mutants of changed code, after %s', ([, today, batches, expected]) => {
  const changed = standing(today, batches).ofChangedUnits();
  expect(changed.map(({ version, results }) => shown(version, results))).toEqual(expected);
});

test.for([
  ['a whole listing', [[code, [], trial], both], ['f', 'h']],
  ['a partial listing', [[...both, { ranges: [code] }]], []],
  ['a listing without mutants', [[code, []]], []],
  ['a pulled listing', [[...both, {}, 'abc']], []],
])('new and changed functions are known to lack mutants only after a whole run here: %s', ([, batches, expected]) => {
  const { unlistedFunctions } = standing('f:a>9 g:b>2 h:c s:d;', batches);
  expect(unlistedFunctions.map(({ name }) => name)).toEqual(expected);
});

test.for([
  [[], ['a>1 survived 0']],
  [['a>9'], []],
])('an unchanged overload is not the heir of a changed one, whose listing replaces %j', ([replaces, expected]) => {
  const changed = standing('f:x f:a>9', [['f:x f:a>1', ['a>1'], { ranges: ['a>1'], replaces }]]).ofChangedUnits();
  expect(changed.map(({ version, results }) => shown(version, results))).toEqual(expected);
});
