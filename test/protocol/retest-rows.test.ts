import { expect, it } from 'vitest';
import { judged } from '../support/cli';
import { startServer } from '../support/language-client';
import { scratchFixture } from '../support/scratch';

it("a file's row and its functions' rows stand for all their open mutants", async () => {
  const folder = scratchFixture('shop');
  const open = (await judged(folder)).findings.filter(({ mutant, file }) => mutant && file === 'src/shipping.ts');
  const client = await startServer(folder);
  await client.settled();
  const descend = async (parent: string | null) => {
    const nodes = await client.request('unproven/tree', { parent, kinds: null });
    const below = await Promise.all(nodes.filter(({ hasChildren }) => hasChildren).map(({ key }) => descend(key)));
    return [...nodes, ...below.flat()];
  };
  const rows = (await descend(null)).filter(({ location }) => location?.uri.endsWith('src/shipping.ts'));
  const packages = await client.request('unproven/tree', { view: 'reports', parent: null, kinds: null });
  const root = packages.find(({ type }) => type === 'package');
  expect(await client.request('unproven/rowFindings', { row: root.key, kinds: ['survivor'] })).toHaveLength(30);
  for (const type of ['file', 'function']) {
    const keys = rows.filter((row) => row.type === type).map(({ key }) => key);
    // The fixture has no tests that can run, so each mutant is listed without a verdict.
    const { outcome, details } = await client.request('unproven/retest', { findings: [], rows: keys });
    const ids = details.flatMap((line) => /^no verdict +(\w+)/.exec(line)?.[1] ?? []);
    expect([outcome, ids.sort()]).toEqual(['not-run', open.map(({ id }) => id).sort()]);
  }
});
