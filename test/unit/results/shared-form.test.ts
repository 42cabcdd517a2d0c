import { expect, test } from 'vitest';
import { readShared, writeShared } from '../../../server/src/results/shared-form';
import { coverage, figures, file, gitId, mutants, result } from './shared-support';

const setOf = (id: string, ...sets) => ({ id, digests: [`in ${id}`], sets });
const nested = (depth: number) => (depth === 0 ? setOf('0') : setOf(`${depth}`, nested(depth - 1), setOf('0')));
const basis = (more = {}) => ({ settings: 's', tests: nested(1), killer: null, ...more });
const withFile = (more = {}) => ({ files: [file(more)], figures: [] });
const withResults = (...all) => withFile({ mutants: [mutants({ results: all.map((more) => result(more)) })] });
const stored = (shared) => JSON.parse(writeShared(shared));
const readBack = (shared, edits = {}) => readShared(JSON.stringify({ ...stored(shared), ...edits }));
const killedBy = (titles: string[], label: string) =>
  withResults({ basis: basis({ killer: { file: 'a.test.ts', titles, label } }) });
const figure = { reached: 1, total: 2 };

test.each([
  ['a result without a basis', withResults({})],
  ['a result without text', withResults({ replacement: null, name: 'f_1', description: 'negated' })],
  ['several bases', withResults({ basis: basis() }, {}, { basis: basis({ settings: 't', tests: nested(2) }) })],
  ['sets nested eight deep', withResults({ basis: basis({ tests: nested(8) }) })],
  ['coverage of lines', withFile({ coverage: coverage() })],
  ['coverage of statements', withFile({ coverage: coverage('statements') })],
  ['a SHA-256 repository', withFile({ blob: gitId('1', 64), commit: gitId('a', 64) })],
  ['a name that starts like .git', withFile({ file: '.github/a.ts' })],
  ['a name that ends like .git', withFile({ file: 'a.git/b.ts' })],
  ['missing figures', { files: [], figures: [figures()] }],
  [
    'figures',
    { files: [], figures: [figures({ coverage: figure, mutation: figure, tests: { passed: 3, skipped: 0 } })] },
  ],
])('a push with %s is read as it was written', async (_name, shared) => {
  expect(await readBack(shared)).toMatchObject(shared);
});

test('a confirmation does not travel', async () => {
  expect(await readBack(withResults({ isConfirmed: true }))).toEqual(withResults({ isConfirmed: false }));
});

test.each([
  [['fee', 'is free'], 'fee > is free'],
  [['costs \0'], 'costs …'],
  [[], 'a.test.ts'],
])("the killer %j is named from the source, and the runner's name for it stays here", async (titles, label) => {
  const shared = killedBy(titles, 'a secret');
  expect(writeShared(shared)).not.toContain('secret');
  expect(await readBack(shared)).toMatchObject(killedBy(titles, label));
});

test('equal bases and sets are stored once', () => {
  const { sets, bases } = stored(withResults({ basis: basis() }, { basis: basis() }));
  expect([sets.length, bases.length]).toEqual([2, 1]);
});

test('lines are stored as distances', () => {
  expect(stored(withFile({ coverage: coverage() })).files[0].coverage.covered).toEqual([2, 3, 1]);
});

test('a newer format asks for an update', async () => {
  expect(await readShared('{"unprovenShared":2}')).toBe(
    'it has version 2, and this Unproven reads only up to version 1. Update Unproven',
  );
});

test.each(['{}', '{"unprovenShared":0}', '{"unprovenShared":"2"}'])(
  '%s states no version that exists',
  async (text) => {
    expect(await readShared(text)).toBe('`unprovenShared` is not as it should be');
  },
);

test('text that is not JSON throws', async () => {
  await expect(readShared('{')).rejects.toThrow(SyntaxError);
});

test.each([
  ...['', '../a.ts', '/a.ts', 'a/../b.ts', 'a\\b.ts', 'a\0.ts', '.git', '.git/config', 'a/.GIT/config'].map(
    (path) => ['file', path] as const,
  ),
  ['blob', gitId('g')],
  ['blob', gitId('a', 39)],
  ['blob', gitId('a', 41)],
  ['commit', `-${gitId('a')}`],
  ['commit', gitId('a') + gitId('z', 24)],
  ['at', -1],
  ['at', 0.5],
])('a file whose %s is %j is refused', async (key, value) => {
  expect(await readBack(withFile({ [key]: value }))).toBe(`\`files.0.${key}\` is not as it should be`);
});

test.each([
  ['an unknown status', withResults({ status: 'fine' }), 'files.0.mutants.0'],
  ['a range that ends before it starts', withResults({ range: { start: 5, end: 2 } }), 'files.0.mutants.0'],
  ['an endless text', withResults({ replacement: 'x'.repeat(100_001) }), 'files.0.mutants.0'],
  ['an endless path', withFile({ file: 'x'.repeat(4097) }), 'files.0.file'],
  ['an endless digest', withResults({ basis: basis({ settings: 'x'.repeat(65) }) }), 'bases.0.0'],
  ['a tool outside the project', withFile({ mutants: [mutants({ toolFolder: '..' })] }), 'files.0.mutants.0'],
  ['a killer outside it', withResults({ basis: basis({ killer: { file: '../t', titles: [] } }) }), 'bases.0.2.0'],
])('a push with %s is refused', async (_name, shared, place) => {
  expect(await readBack(shared)).toBe(`\`${place}\` is not as it should be`);
});

test.each([
  ['holds itself', () => [['a', [], [0]]]],
  ['is nested nine deep', () => stored(withResults({ basis: basis({ tests: nested(9) }) })).sets],
])('a set that %s is refused', async (_name, sets) => {
  expect(await readBack(withFile(), { sets: sets() })).toBe('its sets of digests do not fit together');
});

test.each(['sets', 'bases'])('a result has no basis when the %s lack what it refers to', async (key) => {
  expect(await readBack(withResults({ basis: basis() }), { [key]: [] })).toEqual(withResults({ basis: null }));
});
