import { expect, test } from 'vitest';
import { latestMutantSet } from '../../../server/src/model/run';
import { ownListings } from '../../../server/src/runs/mutation/listings';
import { trialOf } from './support';

const code = 'one();\ntwo();\nthree();\n';
const today = { 'a.ts': code, 'web/b.ts': code, 'excluded/c.ts': code, 'notes.txt': code };
const at = (start: number, end: number) => ({ range: { start, end }, replacement: '', mutator: 'Dropped' });

async function listOwn(step, list, policy = {}) {
  const trial = await trialOf(today);
  Object.assign(trial.policy, policy);
  return ownListings(trial, { folder: '', into: trial.project.root.absolute('out'), ...step }, { id: 'own', list });
}

test("our own mutants are listed as pending, under the name of the run's record", async () => {
  const listings = await listOwn({ sources: ['a.ts'] }, () => [at(0, 6)]);
  const blank = { basis: null, isConfirmed: false, name: null, description: null, line: null, coveredBy: [] };
  expect(listings).toMatchObject([
    {
      tool: 'own',
      listing: { ranges: null, report: 'out/unproven-results.json' },
      results: [{ ...at(0, 6), status: 'pending', ...blank }],
    },
  ]);
});

test.for([
  [undefined, false],
  [{ parts: [{ file: 'a.ts', lines: null }], changedSince: null }, false],
  [{ parts: [{ file: 'a.ts', lines: null }], changedSince: 'base' }, true],
])('a listing says whether it was made for a change: %j', async ([narrow, isOfChange]) => {
  expect(await listOwn({ sources: ['a.ts'], narrow }, () => [])).toMatchObject([{ listing: { isOfChange } }]);
});

test('files that are excluded, gone or in no known language are not listed', async () => {
  const sources = ['gone.ts', ...Object.keys(today)];
  const listings = await listOwn({ sources }, () => []);
  expect(listings.map(({ version }) => version.file)).toEqual(['a.ts', 'web/b.ts']);
});

test('nothing is listed without sources, or by a tool that cannot list', async () => {
  expect(await listOwn({}, () => [at(0, 6)])).toEqual([]);
  expect(await listOwn({ sources: ['a.ts'] })).toMatchObject([{ results: [] }]);
});

test('a mutant is listed if it overlaps the lines, and not if it only touches them', async () => {
  const narrow = { parts: [{ file: 'a.ts', lines: [2, 4].map((line) => ({ first: line, last: line })) }] };
  const [{ results }] = await listOwn({ narrow }, () => [at(0, 7), at(0, 8), at(12, 20), at(13, 20)]);
  expect(results).toMatchObject([at(0, 8), at(12, 20)]);
});

test('the nearest setting that names a set of mutants chooses it', async () => {
  const mutationChoices = [
    { folder: 'web', set: null },
    { folder: '', set: 7 },
  ];
  const setOf = async (policy) =>
    (await listOwn({ sources: ['web/b.ts'] }, (_version, _root, set) => [at(0, set)], policy))[0].results[0].range.end;
  expect([await setOf({ mutationChoices }), await setOf({})]).toEqual([7, latestMutantSet]);
});
