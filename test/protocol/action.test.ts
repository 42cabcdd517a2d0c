import { spawnSync } from 'node:child_process';
import { cpSync, mkdtempSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { parse } from 'yaml';
import { repository } from '../../scripts/lib/dependencies.mjs';
import { commitAll, read } from '../support/cli';
import { junit } from '../support/made-reports';
import { scratch, scratchFixture, write } from '../support/scratch';
import { node } from '../unit/prove/tellers';

const action = parse(readFileSync('action.yml', 'utf8'));
const [build, gate] = action.runs.steps;
const actionPath = mkdtempSync(join(tmpdir(), 'unproven-action-'));

/** Runs one of the action's steps as GitHub's runner does. */
function runStep(step, workspace: string, given = {}) {
  const filled = (text: string) =>
    text.replace(/\$\{\{ inputs\.(\w+) \}\}/g, (_, name) => given[name] ?? action.inputs[name].default);
  const temp = scratch({ summary: '', output: '' });
  const env = {
    ...process.env,
    GITHUB_ACTIONS: 'true',
    GITHUB_ACTION_PATH: actionPath,
    GITHUB_WORKSPACE: workspace,
    GITHUB_STEP_SUMMARY: join(temp, 'summary'),
    GITHUB_OUTPUT: join(temp, 'output'),
    ...Object.fromEntries(Object.entries(step.env ?? {}).map(([name, value]) => [name, filled(value)])),
  };
  const cwd = join(workspace, filled(step['working-directory'] ?? '.'));
  const { status, stdout, stderr } = spawnSync(
    step.shell,
    ['--noprofile', '--norc', '-eo', 'pipefail', '-c', filled(step.run)],
    { cwd, env, encoding: 'utf8' },
  );
  return { status, stdout, stderr, summary: read(temp, 'summary'), output: read(temp, 'output') };
}

beforeAll(() => {
  for (const name of ['package.json', 'tsconfig.json', 'LICENSE', 'scripts', 'server', 'client', 'page'])
    cpSync(join(repository, name), join(actionPath, name), { recursive: true });
  symlinkSync(join(repository, 'node_modules'), join(actionPath, 'node_modules'));
});
afterAll(() => rmSync(actionPath, { recursive: true }));

it('builds itself from the source', () => {
  expect(runStep(build, scratch())).toMatchObject({ status: 0, stderr: '' });
});

it('writes the summary, SARIF, and no more annotations than GitHub shows', () => {
  const workspace = scratch();
  cpSync(scratchFixture('shop', { 'unproven.toml': '' }), join(workspace, 'web'), {
    recursive: true,
    preserveTimestamps: true,
  });
  commitAll(workspace);
  const { status, stdout, summary, output } = runStep(gate, workspace, { directory: 'web', sarif: 'out $(x)/a.sarif' });
  expect([status, output, summary]).toEqual([1, 'outcome=fails\n', expect.stringContaining('The gate fails')]);
  const errors = stdout.split('\n').filter((line) => line.startsWith('::error'));
  expect(errors.map((line) => line.startsWith('::error file=web/'))).toEqual([
    ...Array.from({ length: 9 }, () => true),
    false,
  ]);
  expect(errors[9]).toContain(`${stdout.match(/^error: web\//gm).length} more errors cannot be shown`);
  expect(JSON.parse(read(workspace, 'web/out $(x)/a.sarif')).runs[0].results.length).toBeGreaterThan(10);
});

it('runs the tests in one job and judges them in another, which notices a missing job', () => {
  const project = {
    'unproven.toml': '[run]\ntests = ["node", "runner.cjs"]\n[jobs]\nrequired = ["linux", "windows"]\n',
    'a.test.js': "it('a', () => {});\n",
    'runner.cjs': `require('node:fs').writeFileSync('junit.xml', ${JSON.stringify(junit('a.test.js', { a: 'passed' }))});`,
  };
  const downloads = scratch();
  const job = (name) => runStep(gate, scratch(project), { run: 'tests', job: name, out: join(downloads, name) });
  const judge = () => runStep(gate, scratch(project), { artifact: `${downloads}\n`, strict: 'true' });
  expect(job('linux')).toMatchObject({ status: 0, summary: '', output: '' });
  expect(judge()).toMatchObject({
    status: 2,
    output: 'outcome=cannot-judge\n',
    stdout: expect.stringMatching(/^::error.*windows/),
  });
  job('windows');
  expect(judge()).toMatchObject({ status: 0, output: 'outcome=holds\n' });
});

it.each([{ require: 'postgres' }, { strict: 'true' }, { artifact: 'reports' }, { sarif: 'a.sarif' }])(
  'refuses %o in a step that judges nothing',
  (inputs) => {
    const { status, stdout } = runStep(gate, scratch(), { run: 'tests', out: 'out', ...inputs });
    expect([status, stdout]).toEqual([2, expect.stringContaining(`Move \`${Object.keys(inputs)[0]}\` to the step`)]);
  },
);

it('the documented workflows give only inputs that exist', () => {
  const blocks = [...readFileSync('docs/ci.md', 'utf8').matchAll(/^```yaml\n([^]*?)^```/gm)].map(([, text]) =>
    parse(text),
  );
  const steps = blocks.flatMap((block) => Object.values(block.jobs ?? {}).flatMap((job) => job.steps));
  const given = steps.filter(({ uses }) => uses?.includes('/unproven@')).flatMap((step) => Object.keys(step.with));
  expect(given.length).toBeGreaterThan(0);
  expect(Object.keys(action.inputs)).toEqual(expect.arrayContaining(given));
});

it('proves a change, and succeeds on one with nothing to mutate', () => {
  const workspace = scratch({
    ...node.files,
    ...node.source([['big', 'n', 'n > 9']]),
    ...node.tests({ big: [[9], [10]] }),
  });
  commitAll(workspace);
  write(workspace, { 'README.md': 'A shop.' });
  expect(runStep(gate, workspace, { prove: 'true' })).toMatchObject({ status: 0, output: 'outcome=holds\n' });
  write(workspace, node.tests({ big: [[1], [10]] }));
  expect(runStep(gate, workspace, { prove: 'true' })).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/::error file=src\/shop.js,line=2/),
    summary: expect.stringContaining('At the merge base'),
  });
  expect(runStep(gate, workspace, { prove: 'true', run: 'tests' }).status).toBe(2);
});
