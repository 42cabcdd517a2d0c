// A bare remote and three clones: the weekly run, a developer, and a pull request.
import { cpSync, existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { commitAll, edit, git, judged, unproven } from '../../support/cli';
import { openLive } from '../../support/live';
import { scratch, write } from '../../support/scratch';
import { proved } from '../../support/story';
import { node } from '../prove/tellers';
import { cloneOf, forge, remoteOf, storedIn } from './support';

const [big, fee, small] = [
  ['big', 'n', 'n > 9'],
  ['fee', 'total', 'total > 50'],
  ['small', 'n', 'n < 2'],
] as [string, string, string][];
const cases = { big: [[9], [10]], fee: [[1], [99]] } as Parameters<typeof node.tests>[0];
const unused = { 'src/tax.js': 'export function tax(cents) {\n  return cents * 2;\n}\n' };
const findingsOf = ({ findings, mutation }) => [
  findings.map(({ id, kind, line, fails }) => [id, kind, line, fails]),
  mutation.score,
];

test('results travel from a sharded weekly run to a developer, and cannot pass a pull request', {
  timeout: 600_000,
}, async () => {
  const tests = node.tests(cases);
  tests['test/shop.test.js'] += "import '../src/tax.js';\n";
  const remote = remoteOf({ ...node.files, ...node.source([big, fee]), ...tests, ...unused });
  const [weekly, exports] = [cloneOf(remote), scratch()];
  const whole = await proved(weekly, '--all');
  for (const shard of [1, 2]) {
    rmSync(join(weekly, '.unproven'), { recursive: true });
    const { status, stdout } = await unproven(
      weekly,
      'prove',
      '--all',
      '--shard',
      `${shard}/2`,
      '--out',
      join(exports, `${shard}`),
    );
    expect([status, stdout]).toEqual([0, expect.stringMatching(/Shard \d\/2 is done: [1-7] mutants? tested/)]);
  }
  rmSync(join(weekly, '.unproven'), { recursive: true });
  expect(findingsOf(await judged(weekly, '--strict', '--artifact', exports))).toEqual(findingsOf(whole));

  const errorsOf = async (...folders: string[]) =>
    (await judged(weekly, ...folders.flatMap((one) => ['--artifact', one]))).errors;
  expect(await errorsOf(join(exports, '1'))).toEqual(['No export has come from shard 2/2.']);
  const again = scratch();
  cpSync(join(exports, '2'), again, { recursive: true });
  expect(await errorsOf(exports, again)).toEqual([expect.stringContaining('Shard 2/2 has come more than once')]);
  edit(again, 'unproven-stamp.json', (text) => text.replace('"of": 2', '"of": 3'));
  expect(await errorsOf(join(exports, '1'), again)).toEqual([expect.stringContaining('shards of different runs')]);
  expect((await unproven(weekly, 'push', '--artifact', join(exports, '1'))).status).toBe(2);

  const refsOf = (folder: string) => [
    git(folder, ['for-each-ref']),
    git(folder, ['status', '--porcelain']),
    readdirSync(join(folder, '.git')),
  ];
  const before = refsOf(weekly);
  expect((await unproven(weekly, 'push', '--artifact', exports)).stdout).toMatch(
    /^Pushed 8 mutation results and the coverage of \d files/,
  );
  expect(refsOf(weekly)).toEqual(before);
  expect(storedIn(remote)).not.toMatch(new RegExp(`${weekly}|${exports}|return n`));
  const tested = git(weekly, ['rev-parse', '--short=7', 'HEAD']).trim();

  const developer = cloneOf(remote);
  for (let commit = 0; commit < 10; commit++) {
    edit(developer, 'src/shop.js', (text) => `// Note ${commit}.\n${text}`);
    commitAll(developer);
  }
  git(developer, ['push', '--quiet']);
  expect((await unproven(developer, 'pull')).status).toBe(0);
  expect([git(developer, ['status', '--porcelain']), existsSync(join(developer, '.git/FETCH_HEAD'))]).toEqual([
    '',
    false,
  ]);
  const pulled = await judged(developer, '--strict');
  expect([pulled.places('survivor'), pulled.places('uncovered'), pulled.outdatedReports]).toEqual([
    ['src/shop.js:16'],
    [expect.stringMatching(/^src\/tax.js:2/)],
    [],
  ]);
  expect(pulled.mutation).toMatchObject({ due: 0, detected: whole.mutation.detected });
  expect((await unproven(developer, 'check')).stdout).toMatch(new RegExp(`From CI +mutation results .* at ${tested}`));
  const { hover } = await openLive(developer);
  expect(await hover('src/shop.js', '> 50')).toContain(`From CI, at ${tested}, `);
  expect(await hover('src/tax.js', 'return')).toContain(`From CI, at ${tested}, `);

  // Only the kills of an edited test are due, and they do not fail `--strict`.
  edit(developer, 'test/shop.test.js', (text) => text.replace('shop.big(10), true', 'shop.big(11), true'));
  expect(await judged(developer, '--strict')).toMatchObject({ mutation: { due: 3 }, outdatedReports: [] });
  edit(developer, 'test/shop.test.js', (text) => text.replace('shop.fee(1), false', 'shop.fee(50), false'));
  expect((await unproven(developer, 'retest', pulled.of('survivor')[0].id)).status).toBe(0);
  expect((await judged(developer)).places('survivor')).toEqual([]);

  const request = cloneOf(remote);
  git(request, ['checkout', '--quiet', '-b', 'change']);
  write(request, { ...node.source([big, fee, small]), ...node.tests({ ...cases, small: [[5], [1]] }) });
  commitAll(request);
  await proved(request);
  expect((await unproven(request, 'push')).status).toBe(0);
  forge(remote, (text) => text.replaceAll('"survived"', '"killed"'));
  rmSync(join(request, '.unproven'), { recursive: true });
  await unproven(request, 'pull');
  expect((await judged(request)).places('survivor')).toEqual([]);
  expect((await judged(request, '--changed', 'origin/main')).status).toBe(2);
  const { status, stdout } = await unproven(request, 'prove', '--format', 'markdown');
  expect([status, stdout]).toEqual([1, expect.stringMatching(/1 surviving mutant[^]*### Against [^]*\| Coverage \|/)]);
});
