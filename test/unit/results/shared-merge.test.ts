import { expect, test } from 'vitest';
import { mergeShared } from '../../../server/src/results/shared-merge';
import { coverage, figures, file, mutants, result } from './shared-support';

const day = 24 * 60 * 60 * 1000;
const now = 100 * day;
const mergeFiles = (known, added, exists = true) =>
  mergeShared({ files: known, figures: [] }, { files: added, figures: [] }, () => exists, now).files;
const mergeMutants = (known, added) => mergeFiles([file({ mutants: known })], [file({ mutants: added })])[0].mutants;
const mergeFigures = (known, added) =>
  mergeShared({ files: [], figures: known }, { files: [], figures: added }, () => true, now).figures;
const whole = (more = {}) => mutants({ isWhole: true, ...more });

test.each([
  ['just under 30 days old', now - 30 * day + 1, 1],
  ['30 days old', now - 30 * day, 0],
  ['dated a day ahead', now + day, 1],
  ['dated more than a day ahead', now + day + 1, 0],
])('a file that the checkout lacks is kept only while it is recent: %s', (_name, at, kept) => {
  expect(mergeFiles([file({ at })], [], false)).toHaveLength(kept);
});

test('files that exist are kept however old and however many', () => {
  const known = ['a', 'b', 'c'].map((name) => file({ file: name, at: 0 }));
  expect(mergeFiles(known, [])).toEqual(known);
});

test('the two newest versions of a file are kept, and the newest that a tool tested whole', () => {
  const withWhole = [mutants({ tool: 'pit' }), whole()];
  const known = [
    file({ blob: '4' }),
    file({ blob: '3' }),
    file({ blob: '2', mutants: withWhole }),
    file({ blob: '1', mutants: withWhole }),
  ];
  expect(mergeFiles(known, [file({ blob: '5' })]).map(({ blob }) => blob)).toEqual(['5', '4', '2']);
});

test('a checkout with other line endings is another version', () => {
  expect(mergeFiles([file()], [file({ crlf: true })])).toEqual([file({ crlf: true }), file()]);
});

test.each([
  ['replaces the coverage', coverage('statements'), coverage('statements')],
  ['without coverage keeps the earlier coverage', null, coverage()],
])('a push of the same version %s', (_name, pushed, kept) => {
  expect(mergeFiles([file({ coverage: coverage() })], [file({ at: 8, coverage: pushed })])).toEqual([
    file({ at: 8, coverage: kept }),
  ]);
});

test('a whole listing replaces the results of its tool, and of tools that the push lacks', () => {
  const known = [whole({ results: [result({ replacement: '<' })] }), whole({ tool: 'gone' })];
  const added = [whole(), mutants({ tool: 'pit' })];
  expect(mergeMutants(known, added)).toEqual(added);
});

test("a partial push keeps another tool's results apart", () => {
  expect(mergeMutants([whole({ tool: 'pit' })], [mutants()])).toEqual([mutants(), whole({ tool: 'pit' })]);
});

test('a partial push replaces the verdicts that it has, and a whole listing stays whole', () => {
  const results = [result({ status: 'survived', name: 'renumbered' })];
  expect(mergeMutants([whole()], [mutants({ results })])).toEqual([whole({ results })]);
});

test.each([
  ['start', {}, { range: { start: 3, end: 5 } }],
  ['end', {}, { range: { start: 2, end: 6 } }],
  ['replacement', {}, { replacement: '<' }],
  ['mutator', {}, { mutator: 'Other' }],
  ['name and no text', { replacement: null, name: 'a' }, { replacement: null, name: 'b' }],
])('a partial push keeps a mutant with another %s', (_name, newer, older) => {
  expect(mergeMutants([mutants({ results: [result(older)] })], [mutants({ results: [result(newer)] })])).toEqual([
    mutants({ results: [result(newer), result(older)] }),
  ]);
});

test.each(['coverage', 'mutation', 'tests'])(
  "a push replaces a commit's figure for %s, and keeps the others",
  (key) => {
    const known = figures({ coverage: { total: 1 }, mutation: { total: 2 }, tests: { passed: 3 } });
    const pushed = { at: 8, [key]: { total: 9 } };
    expect(mergeFigures([known], [figures(pushed)])).toEqual([{ ...known, ...pushed }]);
  },
);

test('the figures of the newest 200 commits are kept', () => {
  const all = Array.from({ length: 201 }, (_, at) => figures({ commit: `${at}` }));
  expect(mergeFigures(all.slice(1), all.slice(0, 1))).toEqual(all.slice(0, 200));
});
