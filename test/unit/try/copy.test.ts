import { existsSync, mkdirSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { tryFault as tryInService } from '../../../server/src/service/try/faults';
import { commitAll, edit, read, unproven } from '../../support/cli';
import { openLive } from '../../support/live';
import { scratch, setAge, write } from '../../support/scratch';
import { check, project, source, tryFault } from './project';

function setVariable(name: string, value: string) {
  vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
}

test('what the tests write stays in the copy, also through links and variables', async () => {
  const targets = ['data/kept', 'absolute/a', 'relative/b', 'alias', 'node_modules/own/c', 'node_modules/.cache/d'];
  const folder = project(
    { 'data/kept': 'mine', 'node_modules/.cache/old': '' },
    `const fs = require('fs');
    if (fs.readFileSync('data/kept', 'utf8') !== 'mine' || fs.existsSync('data/a')) process.exit(1);
    fs.mkdirSync('node_modules/.cache');
    for (const file of [...${JSON.stringify(targets)}, process.env.OUTPUT]) fs.writeFileSync(file, 'theirs');\n`,
  );
  symlinkSync(join(folder, 'data'), join(folder, 'absolute'), 'junction');
  symlinkSync('data', join(folder, 'relative'), 'dir');
  symlinkSync(join(folder, 'data/kept'), join(folder, 'alias'));
  symlinkSync(join(folder, 'data'), join(folder, 'node_modules/own'), 'junction');
  setVariable('OUTPUT', join(folder, 'data/e'));
  expect((await tryFault(folder, 'total < 50')).status).toBe(0);
  const left = [
    read(folder, 'data/kept'),
    readdirSync(join(folder, 'data')),
    readdirSync(join(folder, 'node_modules/.cache')),
  ];
  expect(left).toEqual(['mine', ['kept'], ['old']]);
});

test('an installed package is shared, and so can have no fault', async () => {
  const folder = project({ 'node_modules/fee/index.js': source, 'src/fee.js': "module.exports = require('fee');" });
  const result = await unproven(folder, 'try', 'node_modules/fee/index.js', '--replace', '> 50', '--with', '< 50');
  expect([result.status, read(folder, 'node_modules/fee/index.js')]).toEqual([2, source]);
});

test('tests that load the original by its full path give no verdict', async () => {
  const folder = project();
  write(folder, { 'check.js': check.replace("'./src/fee.js'", JSON.stringify(join(folder, 'src/fee.js'))) });
  expect(await tryFault(folder, 'total < 50')).toMatchObject({
    status: 2,
    stdout: expect.stringContaining('shown to load'),
  });
});

test('a cache that goes by size and whole seconds is never stale', async () => {
  const cache = JSON.stringify(scratch());
  const folder = project({
    'check.js': `const fs = require('fs'), { size, mtimeMs } = fs.statSync('src/fee.js');
      const built = ${cache} + '/' + size + '-' + Math.floor(mtimeMs / 1000) + '.js';
      if (!fs.existsSync(built)) fs.copyFileSync('src/fee.js', built);
      require('node:assert')(require(built).free(90));`,
  });
  const statuses: number[] = [];
  for (const code of ['total < 50', 'total > 51', 'total < 51']) statuses.push((await tryFault(folder, code)).status);
  expect(statuses).toEqual([0, 1, 0]);
});

test("trials at the same time do not see each other's faults", async () => {
  const folder = project();
  const results = await Promise.all(['total < 50', 'total > 51', 'total > > 1'].map((code) => tryFault(folder, code)));
  expect(results.map(({ status }) => status)).toEqual([0, 1, 2]);
});

test('a package is copied with the checkout around it', async () => {
  const folder = scratch({
    'shared/limit.js': 'module.exports = 50;',
    'app/unproven.toml': '[run]\ntests = ["node", "check.js"]\n',
    'app/src/fee.js': `require('../../shared/limit.js');\n${source}`,
    'app/check.js': check,
  });
  commitAll(folder);
  expect((await tryFault(join(folder, 'app'), 'total < 50')).status).toBe(0);
});

test('a cache folder in the project gets no copy', async () => {
  const folder = project();
  mkdirSync(join(folder, 'cache'));
  setVariable('UNPROVEN_CACHE_DIR', join(folder, 'cache'));
  expect([(await tryFault(folder, 'total < 50')).status, existsSync(join(folder, 'cache/copies'))]).toEqual([0, false]);
});

test('unsaved text is tested, and nothing runs in Restricted Mode or after a cancellation', async () => {
  const { live } = await openLive(project());
  const fault = { file: 'src/fee.js', original: 'total > 50', replacement: 'total > 60' };
  const { signal } = new AbortController();
  live.project.files.setBuffer('check.js', check.replace('90', '55'));
  expect((await tryInService(live, fault, { signal })).verdict).toBe('noticed');
  expect((await tryInService(live, fault, { signal: AbortSignal.abort() })).message).toBe('The trial was cancelled.');
  live.configure({ trusted: false });
  expect((await tryInService(live, fault, { signal })).message).toContain('Restricted Mode');
});

test('a link to a folder outside the project leads to a copy of it, also when that has links in a circle', async () => {
  const disk = scratch({ 'photo.jpg': 'Mine.' });
  const folder = project({}, "require('fs').renameSync('uploads/again/photo.jpg', 'uploads/gone');\n");
  symlinkSync(disk, join(folder, 'uploads'), 'junction');
  symlinkSync(disk, join(disk, 'again'), 'junction');
  expect([(await tryFault(folder, 'total < 50')).status, readdirSync(disk)]).toEqual([0, ['again', 'photo.jpg']]);
});

test.for([
  ['its project is gone', (folder: string) => rmSync(folder, { recursive: true })],
  ['it was unused for 14 days', (_: string, copy: string) => setAge(copy, 15 * 24 * 60)],
  [
    'it is too large',
    (_: string, copy: string) => edit(copy, 'about.json', (text) => text.replace(/"bytes":\d+/, '"bytes":2e10')),
  ],
] as const)('a copy is removed by a trial in another project when %s', async ([, happen]) => {
  const copies = join(scratch(), 'copies');
  setVariable('UNPROVEN_CACHE_DIR', join(copies, '..'));
  const [old, current] = [project(), project()];
  await tryFault(old, 'total < 50');
  const [copy] = readdirSync(copies);
  await tryFault(current, 'total < 50');
  expect(readdirSync(copies)).toContain(copy);
  happen(old, join(copies, copy));
  await tryFault(current, 'total < 50');
  expect(readdirSync(copies)).toEqual([expect.not.stringContaining(copy)]);
});

test('a relative link inside the project reads the same in the copy', async () => {
  const folder = project(
    { 'data/kept': 'mine' },
    "require('node:assert').equal(require('fs').readlinkSync('relative'), 'data');\n",
  );
  symlinkSync('data', join(folder, 'relative'), 'dir');
  expect((await tryFault(folder, 'total < 50')).status).toBe(0);
});
