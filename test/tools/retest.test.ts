import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratch, write } from '../support/scratch';
import { isRunning } from '../unit/mutators/running';
import { cli, contents, environment, lendPackages, projectFor, run, survivor, unproven } from './suppress-support';

interface Loop {
  folder: string;
  replacement: string;
  line: number;
  source: string;
  /** Text to put at the top of the source, which moves the mutant. */
  comment: string;
  testFile: string;
  failingTest: string;
  killingTest: string;
}

/** From a survivor to a kill. No re-test may change a byte of the project. */
function checkLoop({ folder, replacement, line, source, comment, testFile, failingTest, killingTest }: Loop) {
  const { id } = survivor(folder, replacement, line)!;
  const retest = (status: number, words: string) => {
    const before = contents(folder);
    const result = unproven(folder, 'retest', id);
    expect(result, result.output).toEqual({ status, output: expect.stringContaining(words) });
    expect(contents(folder)).toEqual(before);
  };
  const isOpen = () => survivor(folder, replacement, line + 1)?.id === id;
  const tests = readFileSync(join(folder, testFile), 'utf8');
  write(folder, { [source]: comment + readFileSync(join(folder, source), 'utf8') });

  retest(1, 'still pass');
  write(folder, { [testFile]: tests + failingTest });
  retest(2, 'must pass first');
  expect(isOpen()).toBe(true);

  write(folder, { [testFile]: tests + killingTest });
  retest(0, 'now fails');
  expect(isOpen()).toBe(false);

  write(folder, { [testFile]: tests });
  expect(isOpen()).toBe(true);
}

function strykerProject(config: Record<string, string>) {
  const folder = scratch({
    'package.json': '{ "type": "module", "devDependencies": { "vitest": "*" } }',
    'src/(shop)/[id].js': '\ufeffexport const free = (total) => total > 50;\n',
    'test/fee.test.js': `import { expect, test } from 'vitest';
import { free } from '../src/(shop)/[id].js';
test('large orders are free', () => expect([free(90), free(10)]).toEqual([true, false]));
`,
    ...config,
  });
  const stryker = lendPackages(folder);
  const named = Object.keys(config).filter((name) => !name.startsWith('stryker.'));
  expect(run(folder, process.execPath, [stryker, 'run', ...named]).stdout).toContain('Done in');
  return folder;
}

test('Stryker, set to work in place and incrementally, with a config of another name', () => {
  const options = {
    testRunner: 'vitest',
    inPlace: true,
    incremental: true,
    reporters: ['json', 'html'],
    concurrency: 1,
  };
  checkLoop({
    folder: strykerProject({ 'mutation.config.mjs': `export default ${JSON.stringify(options)};` }),
    replacement: 'total >= 50',
    line: 1,
    source: 'src/(shop)/[id].js',
    comment: '// Fees.\n',
    testFile: 'test/fee.test.js',
    failingTest: "test('fails', () => expect(free(1)).toBe(true));\n",
    killingTest: "test('the limit pays', () => expect(free(50)).toBe(false));\n",
  });
});

test('cargo-mutants, set to examine more and to write elsewhere', (context) => {
  const folder = projectFor(context, 'cargo-mutants', 'awkward-rust');
  run(folder, 'cargo-mutants', ['mutants', '--re', 'in free$']);
  write(folder, { '.cargo/mutants.toml': 'examine_re = ["either"]\noutput = "."\n' });
  checkLoop({
    folder,
    replacement: '>=',
    line: 6,
    source: 'src/lib.rs',
    comment: '// Fees.\n',
    testFile: 'tests/fee.rs',
    failingTest: '#[test]\nfn fails() { assert!(awkward::free(1)); }\n',
    killingTest: '#[test]\nfn the_limit_pays() { assert!(!awkward::free(50)); }\n',
  });
});

test('mutmut, after a pragma has renumbered its mutants', (context) => {
  const folder = projectFor(context, 'mutmut', 'awkward-py');
  run(folder, 'mutmut', ['run', '--max-children', '1']);
  const source = 'src/awkward/fee.py';
  const pragma = 'limit = 50  # pragma: no mutate - set by law';
  write(folder, { [source]: readFileSync(join(folder, source), 'utf8').replace('limit = 50', pragma) });
  checkLoop({
    folder,
    replacement: '>=',
    line: 3,
    source,
    comment: '# Fees.\n',
    testFile: 'tests/test_fee.py',
    failingTest: '\n\ndef test_fails():\n    assert free(1)\n',
    killingTest: '\n\ndef test_the_limit_pays():\n    assert not free(50)\n',
  });
});

test('an interrupt ends a warm vitest with its workers, and leaves no file', async () => {
  const folder = strykerProject({
    'stryker.config.json': '{ "testRunner": "vitest", "reporters": ["json"], "concurrency": 1 }',
  });
  const { id } = survivor(folder, 'total >= 50')!;
  const [signs, temporary] = [scratch(), scratch()];
  const hang = `test('hangs', async () => {
  (await import('node:fs')).writeFileSync(${JSON.stringify(`${signs}/`)} + process.pid, '');
  for (;;);
});`;
  appendFileSync(join(folder, 'test/fee.test.js'), hang);
  const before = contents(folder);
  const child = spawn(process.execPath, [cli, 'retest', id], {
    cwd: folder,
    env: { ...environment, TMPDIR: temporary },
    stdio: 'ignore',
  });
  await expect.poll(() => readdirSync(signs), { timeout: 120_000 }).not.toHaveLength(0);
  child.kill('SIGINT');
  expect(await once(child, 'exit')).toEqual([2, null]);
  expect(isRunning(Number(readdirSync(signs)[0]))).toBe(false);
  expect(contents(folder)).toEqual(before);
  expect(readdirSync(temporary).filter((name) => name.startsWith('unproven-'))).toEqual([]);
});
