import { describe, expect, it } from 'vitest';
import { applyEdits } from '../../../server/src/base/edit';
import { SourceText } from '../../../server/src/base/source-text';
import { editBaseline } from '../../../server/src/reviews/baseline/baseline-edits';
import { type BaselineText, readBaseline } from '../../../server/src/reviews/baseline/baseline-text';

const spellingOf = (digit: number | string) => `id-${String(digit).repeat(16)}`;

/** A baseline from lines parted by `|`. A digit is an entry, and `[a f]` the heading of the function f in the file a. */
const spelt = (lines: string) =>
  `version = 2|${lines}`
    .replace(/(?<=\|)\d/g, (digit) => `${spellingOf(digit)} = "${digit}"`)
    .replace(/\[([a-z]+) (\w*)\]/g, '["$1".in."$2"]')
    .replace(/\[([a-z]+)\]/g, '["$1"]')
    .replaceAll('tested', 'mutation_tested')
    .replaceAll('|', '\n');

/** `add` holds a file, a function and a digit for each new entry. */
function planned(text: string | null, { add = [], remove = [], tested = [], gone = [] }) {
  const base = text === null ? null : new SourceText(text);
  const read = base && (readBaseline(base) as BaselineText);
  return editBaseline('unproven-baseline.toml', base, read, {
    add: add
      .map((one) => one.split(' '))
      .map(([file, holder, label]) => ({ file, holder, label, spelling: spellingOf(label) })),
    remove: new Set(read?.entries.filter(({ spelling }) => remove.map(spellingOf).includes(spelling))),
    respell: new Map(),
    tested: new Map(tested.map((file) => [file, true])),
    gone: new Set(gone),
  });
}

function check(_: string, before: string, change: object, after: string) {
  const edits = planned(spelt(before), change).flatMap((one) => one.edits);
  expect(applyEdits(spelt(before), edits)).toBe(spelt(after));
}

it('a new baseline says what it is, and is sorted by file, function and key', () => {
  const [{ file, base, edits }] = planned(null, { add: ['b f 4', 'a g 3', 'a f 2', 'a f 1'], tested: ['b', 'a'] });
  expect([file, base]).toEqual(['unproven-baseline.toml', null]);
  expect(applyEdits('', edits)).toBe(
    '# Findings that were known when the gate was set up. They are tolerated, not reviewed, and any other fails the gate.\n' +
      '# `unproven check --fix` removes those that are gone. Empty headings stay, so that branches merge.\n' +
      spelt('|[a]|tested = true||[a f]|1|2||[a g]|3||[b]|tested = true||[b f]|4|'),
  );
});

describe('adding', () => {
  it.each([
    ['sorts entries in', '[a f]|2|4|', { add: ['a f 5', 'a f 3', 'a f 1'] }, '[a f]|1|2|3|4|5|'],
    ['keeps a comment with its entry', '[a f]|# Why.|2|', { add: ['a f 1'] }, '[a f]|1|# Why.|2|'],
    [
      'leaves an entry that is recorded again in its place',
      '[a f]|# Why.|1|2|',
      { add: ['a f 1'], remove: [1] },
      '[a f]|# Why.|1|2|',
    ],
    ['sorts headings in', '|[a f]|1||[c f]|3|', { add: ['d f 4', 'b f 2'] }, '|[a f]|1||[b f]|2||[c f]|3||[d f]|4|'],
    ['keeps comments with their heading', '|# A.| # B.|[b f]|2|', { add: ['a f 1'] }, '|[a f]|1||# A.| # B.|[b f]|2|'],
    ['copes without empty lines', '[a f]|1|[c f]|3|', { add: ['b f 2'] }, '[a f]|1||[b f]|2|[c f]|3|'],
    ['ends a table before it starts the next', '[b f]|1|', { add: ['c f 3', 'b f 2'] }, '[b f]|1|2||[c f]|3|'],
    ['tells a nameless test from its file', '[a]|', { add: ['a  1'] }, '[a]||[a ]|1|'],
    ['ends the last line first', '[a f]|2', { add: ['a f 1', 'a f 3'] }, '[a f]|1|2|3|'],
    ['replaces a last line that has no end', '[a f]|1', { add: ['a f 2'], remove: [1] }, '[a f]|2|'],
  ])('%s', check);
});

describe('recording a file as mutation-tested', () => {
  it.each([
    ['adds its heading above those of its functions', '|[a f]|1|', { tested: ['a'] }, '|[a]|tested = true||[a f]|1|'],
    ['uses a heading that is there', '[a]|# Why.|', { tested: ['a'] }, '[a]|tested = true|# Why.|'],
    ['replaces `false`', '[a]|  tested = false|', { tested: ['a'] }, '[a]|tested = true|'],
    ['replaces `false` under a comment', '[a]|# Why.|tested = false|', { tested: ['a'] }, '[a]|# Why.|tested = true|'],
  ])('%s', check);
});

describe('removing entries', () => {
  it.each([
    ['leaves their heading', '|[a f]|1|2|', { remove: [1, 2] }, '|[a f]|'],
    ['keeps a comment while an entry under it stays', '[a f]|# Why.|1|2|', { remove: [1] }, '[a f]|# Why.|2|'],
    ['takes a comment with its last entry', '[a f]|# A.| # B.|1|2|# C.|3|', { remove: [1, 2] }, '[a f]|# C.|3|'],
    ['takes no other comment', '[a f]|1 # A.|# B.|2|# C.||3|', { remove: [2, 3] }, '[a f]|1 # A.|# C.||'],
  ])('%s', check);

  it('makes one edit for each run of lines, and none when nothing changes', () => {
    const text = spelt('[a f]|1|3|4|5|');
    expect(planned(text, { remove: [1, 4, 5], add: ['a f 2'] })[0].edits).toHaveLength(2);
    expect(planned(text, {})).toEqual([]);
  });
});

describe('empty headings', () => {
  it.each([
    ['go when their file gains an entry', '|[a f] ||[a g]|', { add: ['a g 1'] }, '|[a g]|1|'],
    ['stay in other files', '|[a f]||[b f]|', { add: ['b f 1'] }, '|[a f]||[b f]|1|'],
    ['stay for the file itself', '[a]|tested = true|[a f]|', { add: ['a f 1'] }, '[a]|tested = true|[a f]|1|'],
    ['stay when they have only just been emptied', '[a f]|1|[a g]|', { add: ['a g 2'], remove: [1] }, '[a f]|[a g]|2|'],
    ['take no line but an empty one with them', '[a f]|1|[a g]|', { add: ['a f 2'] }, '[a f]|1|2|'],
    ['stay with a comment', '[a f] # Why.|[a g]|', { add: ['a g 1'] }, '[a f] # Why.|[a g]|1|'],
    ['stay with a comment in brackets', '[a f] # [WIP]|[a g]|', { add: ['a g 1'] }, '[a f] # [WIP]|[a g]|1|'],
  ])('%s', check);
});

describe('a deleted file', () => {
  const other = '|[a f]|1|';
  const whole = `${other}|[b]|tested = true||[b f]|2|3|`;

  it.each([
    ['goes with its last entry', whole, { gone: ['b'], remove: [2, 3] }, other],
    ['stays while it has an entry', whole, { gone: ['b'], remove: [2] }, whole.replace('2|', '')],
    ['goes when it was never mutated', `${other}|[b f]|`, { gone: ['b'] }, other],
    ['goes when it says that it was not mutated', `${other}|[b]|tested = false|`, { gone: ['b'] }, other],
    ['goes when a merge has left it twice', other + '|[b]|tested = true|'.repeat(2), { gone: ['b'] }, other],
  ])('%s', check);
});

describe('whatever else changes', () => {
  const nothing = { add: [], remove: new Set(), respell: new Map(), tested: new Map(), gone: new Set() };
  function edited(path: string, text: string, changeOf: (read: BaselineText) => object) {
    const base = new SourceText(text);
    const read = readBaseline(base, path) as BaselineText;
    return applyEdits(text, editBaseline(path, base, read, { ...nothing, ...changeOf(read) })[0].edits);
  }

  it('an old version and an old key are rewritten in place, with their comments', () => {
    const text = (version: number, key: number) => `version = ${version} # 1.\n[a]\n${spellingOf(key)} = "a" # Why.\n`;
    const respelt = ({ entries }) => ({ respell: new Map([[entries[0], spellingOf(4)]]) });
    expect(edited('unproven-baseline.toml', text(1, 3), respelt)).toBe(text(2, 4));
  });

  it("a folder's baseline names files from that folder", () => {
    const change = () => ({ tested: new Map([['web/a', true]]) });
    expect(edited('web/unproven-baseline.toml', spelt(''), change)).toBe(spelt('|[a]|tested = true|'));
  });
});
