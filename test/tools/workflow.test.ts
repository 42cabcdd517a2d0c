import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { commitAll, edit, git, read, unproven } from '../support/cli';
import { useRealTools } from '../support/real-tools';
import { scratch, write } from '../support/scratch';
import { node } from '../unit/prove/tellers';

const [big, small] = [
  ['big', 'n', 'n > 9'],
  ['small', 'n', 'n < 2'],
] as [string, string, string][];
const github = '.github/workflows/unproven.yml';

/** A remote whose last commit adds a function with a weak test, after one that set the gate up. */
async function remoteWithGate() {
  const folder = scratch({
    ...node.files,
    ...node.source([big]),
    ...node.tests({ big: [[9], [10]] }),
    'py/pyproject.toml':
      '[project]\nname = "till"\nversion = "1"\n[tool.setuptools]\npy-modules = ["till"]\n[tool.pytest.ini_options]\n',
    'py/till.py': 'def total():\n    return 1\n',
    'py/test_till.py': 'import till\n\ndef test_total():\n    assert till.total() == 1\n',
    '.gitignore': 'node_modules\n.venv\n*.egg-info\n__pycache__\n',
    'unproven.toml': '[mutation]\ntool = "unproven"\n',
  });
  commitAll(folder, 20);
  for (const service of ['github', 'gitlab']) expect((await unproven(folder, 'init', '--ci', service)).status).toBe(0);
  const packed = scratch();
  const repository = join(import.meta.dirname, '../..');
  const name = execFileSync('npm', ['pack', '--silent', '--ignore-scripts', `--pack-destination=${packed}`], {
    cwd: repository,
  });
  const tarball = join(packed, String(name).trim().split('\n').at(-1));
  for (const file of [github, '.gitlab-ci.yml'])
    edit(folder, file, (text) => text.replace(/UNPROVEN_SOURCE: .*/, `UNPROVEN_SOURCE: ${tarball}`));
  commitAll(folder, 10);
  const base = git(folder, ['rev-parse', 'HEAD']).trim();
  git(folder, ['checkout', '-b', 'weak']);
  write(folder, { ...node.source([big, small]), ...node.tests({ big: [[9], [10]], small: [[5], [1]] }) });
  commitAll(folder);
  git(folder, ['checkout', 'main']);
  return { folder, base };
}

test('the workflows that init writes are valid, and their steps fail a weak change in each kind of event', async (context) => {
  useRealTools(context, 'actionlint', 'pytest');
  const { folder, base } = await remoteWithGate();
  execFileSync('actionlint', [github], { cwd: folder });
  const [hub, lab] = [github, '.gitlab-ci.yml'].map((file) => parse(read(folder, file)));
  const onGitHub = { ...hub.env, commands: hub.jobs.prove.steps.flatMap(({ run }) => run ?? []) };
  const onGitLab = {
    ...lab['.unproven'].variables,
    commands: [...lab['.unproven'].before_script.filter((line) => !line.startsWith('apt-get')), ...lab.unproven.script],
  };
  const repository = { default_branch: 'main' };
  for (const [{ commands, ...own }, event, variables] of [
    [onGitHub, { repository }, { GITHUB_BASE_REF: 'main' }],
    [onGitHub, { repository, merge_group: { base_sha: base } }, {}],
    [onGitHub, { repository, ref: 'refs/heads/main', before: base }, {}],
    [onGitLab, {}, { CI_MERGE_REQUEST_DIFF_BASE_SHA: base }],
  ]) {
    const [clone, machine] = [scratch(), scratch({ 'event.json': JSON.stringify(event) })];
    git(clone, ['clone', '--branch=weak', folder, '.']);
    // After a push, the default branch is the pushed commit itself.
    if ('before' in event) git(clone, ['update-ref', 'refs/remotes/origin/main', 'HEAD']);
    const env = {
      ...process.env,
      ...own,
      ...variables,
      npm_config_prefix: machine,
      PATH: `${machine}/bin:${process.env.PATH}`,
      GITHUB_EVENT_PATH: join(machine, 'event.json'),
      GITHUB_STEP_SUMMARY: join(machine, 'summary.md'),
    };
    const runs = commands.map((line) => spawnSync('bash', ['-ec', line], { cwd: clone, env, encoding: 'utf8' }));
    expect(
      runs.map(({ status }) => status),
      runs.map(({ stderr }) => stderr).join(''),
    ).toEqual([...commands.slice(1).map(() => 0), 1]);
    expect(runs.at(-1).stdout).toMatch(/n <= 2/);
  }
});

test("the weekly job's steps test in shards, judge, and push what a developer can pull", async (context) => {
  useRealTools(context, 'pytest');
  const { folder } = await remoteWithGate();
  const { env: own, jobs, permissions } = parse(read(folder, github));
  const writers = Object.keys(jobs).filter((name) => jobs[name].permissions?.contents === 'write');
  expect([permissions, writers]).toEqual([{ contents: 'read' }, ['judge']]);
  const downloads = scratch();
  const play = (job, variables = {}) => {
    const [clone, machine] = [scratch(), scratch()];
    git(clone, ['clone', '--branch=weak', folder, '.']);
    const paths = { npm_config_prefix: machine, PATH: `${machine}/bin:${process.env.PATH}`, RUNNER_TEMP: machine };
    const env = { ...process.env, ...own, ...variables, ...paths, GITHUB_STEP_SUMMARY: join(machine, 'summary.md') };
    cpSync(downloads, join(machine, 'shards'), { recursive: true });
    for (const { run } of job.steps.filter((step) => step.run)) execFileSync('bash', ['-ec', run], { cwd: clone, env });
    return machine;
  };
  const shards = jobs.shard.strategy.matrix.shard;
  const uploads = shards.map((shard) => play(jobs.shard, { SHARD: `${shard}/${shards.length}` }));
  uploads.forEach((machine, at) => cpSync(join(machine, 'shard'), join(downloads, `shard-${at}`), { recursive: true }));
  expect(read(play(jobs.judge), 'summary.md')).toContain('The gate fails: 1 surviving mutant');
  const clone = scratch();
  git(clone, ['clone', '--branch=weak', folder, '.']);
  expect((await unproven(clone, 'pull')).stdout).toMatch(/^Pulled \d+ mutation results/);
});
