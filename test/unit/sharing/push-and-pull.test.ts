import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { brotliCompressSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { isPlainChange } from '../../../server/src/results/plain-change';
import { fallsTo, filesOfShard } from '../../../server/src/results/shards';
import { mergeShared } from '../../../server/src/results/shared-merge';
import { commitAll, edit, git, judged, unproven } from '../../support/cli';
import { lcov, stryker } from '../../support/made-reports';
import { fixtures, scratch, write } from '../../support/scratch';
import { cloneOf, forge, remoteOf, store, storedIn } from './support';

const source = (name: string) => `export function ${name}(a, b) {\n  return a > b;\n}\n`;
const names = ['over', 'above', 'beyond'];
const files = {
  '.gitignore': 'reports\n',
  ...Object.fromEntries(names.map((name) => [`src/${name}.js`, source(name)])),
};

function withSurvivor(remote: string, name = 'over') {
  const clone = cloneOf(remote);
  const report = stryker({
    [`src/${name}.js`]: [source(name), ['a > b', 'a >= b', 'Survived'], ['a > b', 'a < b', 'Killed']],
  });
  write(clone, {
    'reports/mutation/mutation.json': report,
    'reports/lcov.info': lcov({ [`src/${name}.js`]: [1, 1, 0] }),
  });
  return clone;
}

async function pushed() {
  const remote = remoteOf(files);
  expect((await unproven(withSurvivor(remote), 'push')).status).toBe(0);
  return remote;
}

async function pulledFrom(remote: string) {
  const clone = cloneOf(remote);
  return { clone, ...(await unproven(clone, 'pull')) };
}

test('pushes at the same time lose nothing, and leave one commit', async () => {
  const remote = remoteOf(files);
  const pushes = await Promise.all(names.map((name) => unproven(withSurvivor(remote, name), 'push')));
  expect(pushes.map(({ stderr }) => stderr)).toEqual(['', '', '']);
  expect(git(remote, ['log', '--format=%an', 'refs/unproven/results'])).toBe('Unproven\n');
  const result = await judged((await pulledFrom(remote)).clone);
  expect([result.of('survivor').length, result.of('uncovered').length]).toEqual([3, 3]);
});

test('what version 1 stored opens whole', async () => {
  const frozen = readFileSync(join(fixtures, 'shared-results/version-1.json'));
  const remote = remoteOf(files);
  store(remote, brotliCompressSync(frozen));
  const result = await judged((await pulledFrom(remote)).clone);
  expect([result.places('survivor'), result.mutation.detected, result.coverage]).toEqual([
    ['src/over.js:2'],
    1,
    [{ file: 'src/over.js', covered: 2, total: 3, unit: 'lines' }],
  ]);
});

test.each([
  ['"src/over.js"', '"../over.js"', 'files.0.file'],
  ['"src/over.js"', '"/etc/over.js"', 'files.0.file'],
  ['"src/over.js"', '".git/config"', 'files.0.file'],
  ['"unprovenShared":1', '"unprovenShared":2', 'Update Unproven'],
  ['"survived"', '"fine"', 'files.0.mutants.0'],
  [/^\{/, '', 'JSON'],
])('with %s made %s, pull and push say what is wrong and change nothing', async (before, after, cause) => {
  const remote = await pushed();
  forge(remote, (text) => text.replace(before, after));
  const forged = storedIn(remote);
  expect(await pulledFrom(remote)).toMatchObject({ status: 2, stderr: expect.stringContaining(cause) });
  expect((await unproven(withSurvivor(remote), 'push')).stderr).toContain('To start afresh');
  expect(storedIn(remote)).toBe(forged);
});

test('a pulled mutant that brings code of its own is shown, and cannot be run', async () => {
  const remote = await pushed();
  forge(remote, (text) => text.replace('a >= b', "require('fs').rmSync(a)"));
  const [{ mutant }] = (await judged((await pulledFrom(remote)).clone)).of('survivor');
  expect(mutant.replacement).toBe(null);
});

test.each([
  ['a > b', 'a >= b', true],
  ['"total"', '"XXtotalXX"', true],
  ['""', '"Stryker was here!"', true],
  ['name.toLowerCase()', 'name.toUpperCase()', true],
  ['{ a.len() }', 'Ok(Default::default())', true],
  ['a', 'process.exit()', false],
  ['a', 'a["\\x65\\x76"]', false],
  ['a', '[][(![]+[])[+[]]+(![]+[])[!+[]+!+[]]+(![]+[])[+!+[]]]', false],
])('%s → %s is a plain change: %s', (original, replacement, expected) => {
  expect(isPlainChange(original, replacement)).toBe(expected);
});

test('it says why there is nothing to push or pull', async () => {
  const remote = remoteOf(files);
  expect(await pulledFrom(remote)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('origin has no results'),
  });
  const clone = withSurvivor(remote);
  expect((await unproven(clone, 'push', '--remote', 'other')).stderr).toContain(
    'no git remote named other. It has origin',
  );
  edit(clone, 'src/over.js', (text) => `${text}\n`);
  expect((await unproven(clone, 'push')).stderr).toContain('differ from the commit: src/over.js');
  const stale = cloneOf(remote);
  commitAll(clone);
  await unproven(clone, 'push');
  expect((await unproven(stale, 'pull')).stderr).toContain('Run `git fetch`');
  git(clone, ['remote', 'set-url', 'origin', join(scratch(), 'gone')]);
  expect(await unproven(clone, 'pull')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('git ls-remote failed'),
  });
});

test('a checkout with CRLF gets the same marks', async () => {
  const { clone } = await pulledFrom(await pushed());
  writeFileSync(join(clone, 'src/over.js'), source('over').replaceAll('\n', '\r\n'));
  expect((await judged(clone)).places('survivor')).toEqual(['src/over.js:2']);
});

test('the ref keeps few versions of a file, the last whole one among them, and forgets files that have gone', () => {
  const day = 86_400_000;
  const one = (file, blob, at, isWhole = false) => ({
    file,
    blob,
    at,
    coverage: null,
    mutants: [{ tool: 't', isWhole, results: [] }],
  });
  let shared = { files: [one('a', 'whole', 0, true), one('gone', 'x', 0)], figures: [] };
  for (let push = 1; push <= 300; push++) {
    const added = { files: [one('a', `b${push}`, push * day)], figures: [{ commit: `c${push}` }] };
    shared = mergeShared(shared, added, (file) => file === 'a', push * day);
  }
  expect([shared.files.map(({ blob }) => blob), shared.figures.length]).toEqual([['b300', 'b299', 'whole'], 200]);
});

test('eight shards take each of a thousand mutants once, and none has 1.3 times its share', () => {
  const shards = Array.from({ length: 8 }, (_, at) => ({ index: at + 1, of: 8, isOfWhole: true }));
  const sizes = new Map(Array.from({ length: 1000 }, (_, at) => [`m${at}`, 1 + (at % 37)]));
  const byHash = shards.map((shard) => [...sizes.keys()].filter((id) => fallsTo(shard, id)));
  for (const parts of [byHash, shards.map((shard) => [...filesOfShard(shard, sizes)])]) {
    expect(parts.flat().sort()).toEqual([...sizes.keys()].sort());
    const costs = parts.map((part) => part.reduce((all, id) => all + sizes.get(id), 0));
    expect(Math.max(...costs)).toBeLessThan((1.3 * costs.reduce((a, b) => a + b)) / 8);
  }
});

test.each([['0/2'], ['3/2'], ['two'], ['1/2', '--format', 'json']])('prove --shard %s is refused', async (...args) => {
  expect(await unproven(scratch(), 'prove', '--shard', ...args)).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/shard/),
  });
});

test('a push from an older commit leaves the results of a later one in front', async () => {
  const remote = remoteOf(files);
  const [old, later] = [withSurvivor(remote), cloneOf(remote)];
  write(later, {
    'notes.txt': 'More tests.\n',
    'reports/mutation/mutation.json': stryker({ 'src/over.js': [source('over'), ['a > b', 'a >= b', 'Killed']] }),
  });
  commitAll(later);
  git(later, ['push', '--quiet']);
  git(old, ['fetch', '--quiet']);
  expect([(await unproven(later, 'push')).status, (await unproven(old, 'push')).status]).toEqual([0, 0]);
  const { clone, stdout } = await pulledFrom(remote);
  expect([stdout, (await judged(clone)).of('survivor')]).toEqual([
    expect.stringContaining(git(later, ['rev-parse', '--short=7', 'HEAD']).trim()),
    [],
  ]);
});

test.each([true, false])("another branch's coverage fails no floor here; this one's was pushed: %s", async (hasOwn) => {
  const remote = remoteOf({ ...files, 'unproven.toml': '[floors]\n"." = 100\n' });
  const [main, branch] = [cloneOf(remote), cloneOf(remote)];
  write(main, { 'reports/lcov.info': lcov({ 'src/over.js': [1, 1, 1] }) });
  if (hasOwn) await unproven(main, 'push');
  edit(branch, 'src/over.js', (text) => text + source('extra'));
  commitAll(branch);
  git(branch, ['push', '--quiet', 'origin', 'HEAD:refs/heads/extra']);
  write(branch, { 'reports/lcov.info': lcov({ 'src/over.js': [1, 1, 1, 1, 0, 1] }) });
  expect((await unproven(branch, 'push')).status).toBe(0);
  const result = await judged((await pulledFrom(remote)).clone, '--strict');
  expect([result.outcome, result.floors[0]]).toMatchObject(['holds', { advisory: !hasOwn, holds: hasOwn }]);
});
