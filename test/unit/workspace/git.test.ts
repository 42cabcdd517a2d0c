import { execFile, execFileSync, execSync, spawnSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, vi } from 'vitest';
import { Project } from '../../../server/src/workspace/project';
import { commitAll, git } from '../../support/cli';
import { openLive } from '../../support/live';
import { lcov, lines } from '../../support/made-reports';
import { scratch, setAge, write } from '../../support/scratch';

vi.mock('node:child_process', async (original) => {
  const real = await original<typeof import('node:child_process')>();
  const { promisify } = await import('node:util');
  const counted = vi.fn(promisify(real.execFile));
  return {
    ...real,
    execFile: Object.assign(counted, { [promisify.custom]: counted }),
    execFileSync: vi.fn(real.execFileSync),
    execSync: vi.fn(real.execSync),
    spawnSync: vi.fn(real.spawnSync),
  };
});

/** Opens a folder, and gives the number of git processes that this took with what git knew at each report's time. */
async function gathered(folder: string) {
  vi.clearAllMocks();
  const project = new Project(folder);
  await project.refresh();
  await project.verdict();
  const revisions = project.store.reports.map((report) => {
    const { holdsReport, changes } = project.history.clues.revisionOf(report);
    const texts = [...changes.texts].flatMap(([file, text]) => (file.endsWith('.ts') ? [[file, text?.text]] : []));
    return { holdsReport, texts: Object.fromEntries(texts), deleted: changes.deleted, added: changes.added };
  });
  return { processes: vi.mocked(execFile).mock.calls.length, revisions };
}

it('never waits for a program while an editor follows changed lines', async () => {
  const folder = scratch({ '.gitignore': 'reports/\n', 'a.ts': lines(3), 'old.ts': lines(9) });
  commitAll(folder, 20);
  rmSync(join(folder, 'old.ts'));
  write(folder, { 'a.ts': lines(4), 'new.ts': lines(9) });
  write(folder, { 'reports/lcov.info': lcov({ 'a.ts': [0, 0, 0, 0], 'new.ts': [0] }) });
  vi.clearAllMocks();
  const { live } = await openLive(folder, { changedSince: '' });
  expect((await live.view('a.ts')).findings.map(({ span }) => span.start.line)).toEqual([4]);
  expect((await live.view('new.ts')).findings).toEqual([]);
  await live.project.userName();
  expect(execFile).toHaveBeenCalled();
  for (const blocking of [execFileSync, execSync, spawnSync]) expect(blocking).not.toHaveBeenCalled();
});

it('runs no git in Restricted Mode', async () => {
  const folder = scratch({ 'a.ts': lines(1), 'lcov.info': lcov({ 'a.ts': [0] }) });
  commitAll(folder);
  vi.clearAllMocks();
  const { live } = await openLive(folder, { changedSince: '', trusted: false });
  await live.project.userName();
  expect(live.verdict.whyUnfiltered).toContain('Restricted Mode');
  expect(execFile).not.toHaveBeenCalled();
});

it('reads the texts of many files at the merge base with one process', async () => {
  const folder = scratch({ 'a.ts': 'a();', 'b/c.toml': 'c = 1' });
  commitAll(folder);
  write(folder, { 'a.ts': 'edited();', 'new.ts': '' });
  const project = new Project(folder);
  project.configure({ changedSince: '' });
  await project.refresh();
  const { base } = await project.changes;
  vi.clearAllMocks();
  const texts = await base.textsOf(['a.ts', 'b/c.toml', 'new.ts']);
  expect([...texts].map(([file, { text }]) => `${file}: ${text}`)).toEqual(['a.ts: a();', 'b/c.toml: c = 1']);
  expect(execFile).toHaveBeenCalledOnce();
});

it('takes no more processes for more shards, though each follows another commit', async () => {
  const withShards = (count: number) => {
    const folder = scratch({ '.gitignore': 'coverage/\n', 'gone.ts': 'gone();' });
    for (let shard = 0; shard < count; shard++) {
      write(folder, { 'a.ts': lines(shard + 1), [`coverage/${shard}/lcov.info`]: lcov({ 'a.ts': [1] }) });
      if (shard === 1) write(folder, { 'brief.ts': 'brief();', 'kept.ts': 'kept();' });
      commitAll(folder, 100 - 10 * shard);
      setAge(join(folder, `coverage/${shard}/lcov.info`), 95 - 10 * shard);
    }
    write(folder, { 'a.ts': 'edited();' });
    for (const file of ['gone.ts', 'brief.ts']) rmSync(join(folder, file));
    return gathered(folder);
  };
  const [few, many] = [await withShards(2), await withShards(6)];
  expect(many.processes).toBe(few.processes);
  expect(many.revisions.map(({ texts }) => texts['a.ts'])).toEqual([1, 2, 3, 4, 5, 6].map((count) => lines(count)));
  expect(many.revisions.slice(0, 2)).toMatchObject([
    { deleted: ['gone.ts'], added: ['kept.ts'] },
    { deleted: ['brief.ts', 'gone.ts'], added: [] },
  ]);
});

it('takes no more processes for more shards that were committed together', async () => {
  const withShards = (count: number) => {
    const shards = Array.from({ length: count }, (_, at) => [`coverage/${at}/lcov.info`, lcov({ 'a.ts': [1] })]);
    const folder = scratch({ 'a.ts': lines(1), ...Object.fromEntries(shards) });
    commitAll(folder, 20);
    write(folder, { 'a.ts': lines(2) });
    return gathered(folder);
  };
  const [few, many] = [await withShards(2), await withShards(30)];
  expect(many.processes).toBe(few.processes);
  expect(many.revisions[29]).toMatchObject({ holdsReport: true, texts: { 'a.ts': lines(1) } });
});

it('finds the commit of each committed report, also behind a merge and below the top of the repository', async () => {
  const folder = scratch({ 'app/unproven.toml': '' });
  const commit = (name: string, minutesAgo: number) => {
    write(folder, { [`app/${name}.ts`]: `${name}();`, [`app/coverage/${name}/lcov.info`]: lcov({ 'a.ts': [1] }) });
    commitAll(folder, minutesAgo);
  };
  commit('a', 50);
  git(folder, ['checkout', '--quiet', '-b', 'side']);
  commit('b', 40);
  git(folder, ['checkout', '--quiet', 'main']);
  commit('c', 30);
  git(folder, ['merge', '--quiet', '--no-edit', 'side'], 20);
  commit('d', 10);
  const { revisions } = await gathered(join(folder, 'app'));
  expect(revisions.map(({ texts }) => Object.keys(texts).join(' '))).toEqual([
    'b.ts c.ts d.ts',
    'c.ts d.ts',
    'b.ts d.ts',
    '',
  ]);
});
