import { expect, it } from 'vitest';
import { judged, unproven } from '../support/cli';
import { startServer } from '../support/language-client';
import { lcov, lines } from '../support/made-reports';
import { scratch, scratchFixture } from '../support/scratch';

const verdictOf = async (client) => {
  await client.settled();
  return (await client.request('unproven/status', { uri: null })).verdict;
};

it.each(['planInit', 'planBaseline'])('%s makes the gate hold before anything is saved', async (request) => {
  const folder = scratchFixture('shop');
  const client = await startServer(folder);
  expect(await verdictOf(client)).toBe('fails');
  await client.apply((await client.request(`unproven/${request}`, { folder: client.uriOf('package.json') })).edits);
  await expect.poll(() => verdictOf(client), { timeout: 60_000 }).toBe('holds');
  expect((await judged(folder)).status).toBe(1);
});

it.each(['planInit', 'planFloors'])('%s refuses a folder that is not open', async (request) => {
  const client = await startServer(scratch());
  expect(await client.request(`unproven/${request}`, { folder: 'file:///elsewhere' })).toEqual({
    refused: 'That folder is not open.',
  });
});

it('the doctor, the measured lines and the suggested floors are those of the reports', async () => {
  const folder = scratch({ 'a.ts': lines(2), 'package.json': '{}', 'lcov.info': lcov({ 'a.ts': [3, 0] }) });
  const client = await startServer(folder);
  const uri = client.uriOf('a.ts');
  expect(await client.request('unproven/doctor')).toBe((await unproven(folder, 'doctor')).stdout);
  expect(await client.request('unproven/coverageFiles')).toEqual([{ uri, covered: 1, total: 2 }]);
  expect(await client.request('unproven/coverageLines', { uri })).toEqual([
    { line: 0, hits: 3, partial: false },
    { line: 1, hits: 0, partial: false },
  ]);
  const { marks } = await client.request('unproven/marks', { uri });
  expect(marks.map(({ range }) => range.start.line)).toEqual([1]);
  await client.apply((await client.request('unproven/planFloors', { folder: uri })).edits);
  expect(client.textOf('unproven.toml')).toMatch(/^\[floors\]\n"\." = 4\d$/m);
});

it("a rename brings the edits that keep the file's reviews with it", async () => {
  const folder = scratchFixture('shop');
  const [{ id }] = (await judged(folder)).of('survivor');
  await unproven(folder, 'mark', id, '--in', 'ledger', '--reason', 'Both sides give the same cart.');
  const client = await startServer(folder);
  const renaming = (from: string, to: string) =>
    client.request('workspace/willRenameFiles', { files: [{ oldUri: client.uriOf(from), newUri: client.uriOf(to) }] });
  expect(JSON.stringify(await renaming('src/cart.ts', 'src/basket.ts'))).toMatch(
    /equivalent-mutants\.toml.*src\/basket\.ts/,
  );
  expect(await renaming('src/discount.ts', 'src/offer.ts')).toBeNull();
});
