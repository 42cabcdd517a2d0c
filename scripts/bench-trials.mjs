// Times re-tests and `prove` against plain runs of the tests, the tools' own runs and the released command.
//   node scripts/bench-trials.mjs [--released path/to/cli.js] [pytest|vitest|jest|go|cargo]...
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { parseArgs } from 'node:util';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { lendPackages } from './lib/demo.mjs';
import { repository } from './lib/dependencies.mjs';
import { installRealTools, realToolsEnvironment } from './lib/real-tools.mjs';
import { casesFor, scoreProjects } from './lib/score-projects.mjs';

const { values, positionals } = parseArgs({ options: { released: { type: 'string' } }, allowPositionals: true });
const cli = join(repository, 'dist/cli.js');
const seconds = (time) => `${time.toFixed(2)} s`;
const median = (times) => times.toSorted((a, b) => a - b)[times.length >> 1];

for (const problem of installRealTools()) console.error(problem);
// Node would read these certificates at every start.
delete process.env.NODE_EXTRA_CA_CERTS;
for (const name of positionals.length > 0 ? positionals : Object.keys(scoreProjects)) {
  const home = mkdtempSync(join(tmpdir(), 'unproven-bench-'));
  const row = (work, ours, theirs, what) =>
    console.log(
      `| ${name}: ${work} | ${seconds(ours)} | ${seconds(theirs)} for ${what} | ${(ours / theirs).toFixed(2)} |`,
    );
  try {
    const project = open(home, scoreProjects[name]);
    await retests(project, row);
    if (project.slowTest && name !== 'jest') proofs(project, row);
  } finally {
    rmSync(home, { recursive: true, force: true });
  }
}

function open(home, described) {
  const cwd = join(home, 'project');
  const env = { ...realToolsEnvironment(), UNPROVEN_CACHE_DIR: join(home, 'cache') };
  const write = (texts) => {
    for (const [file, text] of Object.entries(texts)) {
      mkdirSync(dirname(join(cwd, file)), { recursive: true });
      writeFileSync(join(cwd, file), text);
    }
  };
  const run = ([program, ...args], statuses = [0]) => {
    const start = performance.now();
    const { status, stdout, stderr } = spawnSync(program, args, { cwd, env, encoding: 'utf8' });
    if (!statuses.includes(status))
      throw new Error(`${program} ${args.join(' ')} ended with ${status}:\n${stdout}${stderr}`);
    return { stdout, time: (performance.now() - start) / 1000 };
  };
  const { files, file, source, numbers, testFile, tests, packages } = described;
  // A comment of its own keeps each run from finding the last one's build in a cache.
  const writeTests = (cases) =>
    write({ [testFile]: `${tests(cases)}${file.endsWith('.py') ? '#' : '//'} ${Math.random()}\n` });
  write({
    ...files,
    [file]: source(numbers),
    '.gitignore': 'node_modules\ntarget\nmutants*\nreports\ngremlins.json\n__pycache__\n',
  });
  writeTests(casesFor(numbers));
  if (packages) symlinkSync(packages[0], join(cwd, 'node_modules'));
  else if (file.endsWith('.js')) lendPackages(cwd);
  const commit = () => {
    for (const words of [
      ['init', '-b', 'main'],
      ['add', '.'],
      ['commit', '-m', 'Start'],
    ])
      run(['git', '-c', 'user.name=Bench', '-c', 'user.email=bench@example.invalid', ...words]);
  };
  commit();
  const forget = (...paths) => paths.forEach((path) => rmSync(join(cwd, path), { recursive: true, force: true }));
  const unproven = (args, statuses) => run([process.execPath, cli, ...args], statuses);
  return { ...described, cwd, env, write, writeTests, run, commit, forget, unproven };
}

async function retests(project, row) {
  const { run, unproven, forget, writeTests, numbers, file, tool, suite, cwd, env } = project;
  const [report, kills, survivor] = project.report;
  run(suite);
  const byTool = run(tool, [0, 2]).time;
  const asSurvivors = readFileSync(join(cwd, report), 'utf8')
    .replace(kills, survivor)
    .replace(/"mutants_killed":\d+/, '"mutants_killed":0');
  project.write({ [report]: asSurvivors });
  const ids = JSON.parse(unproven(['check', '--format', 'json'], [1, 2]).stdout).findings.flatMap(({ mutant, id }) =>
    mutant ? id : [],
  );
  const afterATest = (action) => {
    forget('.unproven');
    writeTests(casesFor(numbers));
    return action();
  };
  const thrice = (action) => median([1, 2, 3].map(() => afterATest(action)));
  // The first trial also makes the copy, and Cargo's first build in it.
  unproven(['retest', ids[1]], [0, 1]);
  row(
    `${ids.length} mutants of one function`,
    thrice(() => unproven(['retest', file], [0, 1]).time),
    byTool,
    'the tool',
  );
  row(
    'one mutant, from the command',
    thrice(() => unproven(['retest', ids[1]]).time),
    thrice(() => run(suite).time),
    'its file of tests',
  );

  const client = new Client({ name: 'bench', version: '1' });
  await client.connect(new StdioClientTransport({ command: process.execPath, args: [cli, 'mcp'], cwd, env }));
  const times = [];
  for (const id of ids.slice(1, 5)) {
    const start = performance.now();
    const { structuredContent } = await afterATest(() =>
      client.callTool({ name: 'retest', arguments: { targets: [id] } }),
    );
    if (structuredContent?.outcome !== 'killed') throw new Error(`${id} was not killed.`);
    times.push((performance.now() - start) / 1000);
  }
  await client.close();
  const released =
    values.released && afterATest(() => run([process.execPath, values.released, 'retest', ids[1]], [0, 1, 2]).time);
  row(
    'one mutant, in a running server',
    median(times.slice(1)),
    released || 0.5,
    released ? 'the released command' : 'the goal',
  );
  forget(report.replace(/\/.*/, ''));
}

function proofs({ write, writeTests, commit, forget, run, unproven, source, file, suite, slowTest }, row) {
  const numbers = [10, 20, 30, 40, 50];
  write({ [slowTest[0]]: slowTest[1], [file]: source([]), 'unproven.toml': '[mutation]\ntool = "unproven"\n' });
  writeTests([[1, 1]]);
  commit();
  write({ [file]: source(numbers) });
  for (const isExact of [true, false]) {
    forget('.unproven');
    writeTests([[1, 1], ...casesFor(numbers, isExact)]);
    const plain = run(suite).time;
    row(
      `\`prove\`, ${isExact ? 'all killed' : 'one survivor'}`,
      unproven(['prove'], [isExact ? 0 : 1]).time,
      plain,
      'the suite',
    );
  }
  const thrice = (args) => median([1, 2, 3].map(() => unproven(args, [0, 1]).time));
  const check = thrice(['check', '--changed', 'main']);
  row('`prove` again', thrice(['prove']), check, '`check`');
  row('`run mutation --changed` again', thrice(['run', 'mutation', '--changed', 'main']), check, '`check`');
}
