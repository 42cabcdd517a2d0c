import { readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { besideLimits, limitProjects } from '../../scripts/lib/limit-projects.mjs';
import { commitAll } from '../support/cli';
import { scratch, write } from '../support/scratch';
import { cli, projectFor, run } from './suppress-support';

function check(folder: string) {
  const { status, stdout } = run(folder, process.execPath, [cli, 'check', '--format', 'json']);
  return { status, ...JSON.parse(stdout) };
}

test('cargo mutants --iterate keeps the score of the full run, also after the code has moved', (context) => {
  const folder = projectFor(context, 'cargo-mutants', 'awkward-rust');
  const source = `pub struct Pin(pub u8);

pub fn free(total: u32) -> bool {
    total > 50
}

pub fn pin() -> Pin {
    Pin(1)
}
`;
  const tests = '#[test]\nfn limits() { assert!(awkward::free(90) && !awkward::free(10)); }\n';
  write(folder, { 'src/lib.rs': source, 'tests/fee.rs': tests, 'unproven.toml': '[mutation_floors]\n"." = 80\n' });
  run(folder, 'cargo-mutants', ['mutants']);
  expect(readFileSync(join(folder, 'mutants.out/unviable.txt'), 'utf8')).toContain('replace pin');
  const full = { status: 0, mutation: expect.objectContaining({ detected: 4, survived: 1 }) };
  expect(check(folder)).toMatchObject(full);

  run(folder, 'cargo-mutants', ['mutants', '--iterate']);
  expect(check(folder)).toMatchObject({ ...full, warnings: [] });

  write(folder, { 'src/lib.rs': `// Fees.\n${source}` });
  run(folder, 'cargo-mutants', ['mutants', '--iterate']);
  expect(check(folder)).toMatchObject({ ...full, outdatedReports: [] });
});

test('mutmut on one module is a finished run, under any name, and one that never started is not', (context) => {
  const folder = projectFor(context, 'mutmut', 'py-fines');
  const { files, tests, testFile } = limitProjects.mutmut;
  write(folder, { ...files([10]), [testFile]: tests(besideLimits([10])) });
  const mutate = (...keys: string[]) => run(folder, 'mutmut', ['run', '--max-children', '1', ...keys]);
  const survivors = () => {
    const { status, findings, errors } = check(folder);
    expect(errors).toEqual([]);
    return [status, ...findings.filter(({ kind }) => kind === 'survivor').map(({ file, line }) => `${file}:${line}`)];
  };
  mutate('shop.limits.*');
  expect(survivors()).toEqual([1, 'src/shop/limits.py:2']);

  // An edit clears the results of its function, and the narrow run does not bring them back.
  mutate();
  const late = 'src/fines/late.py';
  write(folder, { [late]: readFileSync(join(folder, late), 'utf8').replaceAll(/^( +)return /gm, '$1pass\n$1return ') });
  mutate('shop.limits.*');
  expect(survivors()).toEqual([1, 'src/shop/limits.py:2']);

  renameSync(join(folder, 'mutants'), join(folder, 'mutation-results'));
  expect(survivors()).toEqual([1, 'src/shop/limits.py:2']);

  rmSync(join(folder, 'mutation-results'), { recursive: true });
  write(folder, { [testFile]: tests([[10, 0, true]]) });
  mutate();
  expect(check(folder)).toMatchObject({ status: 2, errors: [expect.stringContaining('interrupted')] });
});

test("mutmut's shards add up to one run, also where a shard has no test or no mutant", (context) => {
  const folder = projectFor(context, 'mutmut', 'py-fines');
  write(folder, {
    '.gitignore': '__pycache__\n.pytest_cache\n.coverage\n',
    'src/fines/untested.py': 'def double(n):\n    return n * 2\n',
    'docs/source/conf.py': 'def setup(app):\n    return app + 1\n',
    'docs/source/static/logo.txt': 'A logo.\n',
  });
  commitAll(folder);
  const unproven = (...args: string[]) => run(folder, process.execPath, [cli, ...args]);
  const mutantsOf = ({ stdout }) => {
    const { findings, errors } = JSON.parse(stdout);
    return [errors, findings.flatMap(({ mutant, file, line, kind }) => (mutant ? `${file}:${line} ${kind}` : []))];
  };
  const whole = mutantsOf(unproven('prove', '--all', '--format', 'json'));
  expect(whole).toEqual([[], expect.arrayContaining(['src/fines/untested.py:2 uncovered-mutant'])]);
  const exports = scratch();
  for (const shard of [1, 2, 3, 4, 5]) {
    rmSync(join(folder, '.unproven'), { recursive: true });
    const result = unproven('prove', '--all', '--shard', `${shard}/5`, '--out', join(exports, `${shard}`));
    expect(result.status, result.stdout).toBe(0);
  }
  rmSync(join(folder, '.unproven'), { recursive: true });
  expect(mutantsOf(unproven('check', '--artifact', exports, '--format', 'json'))).toEqual(whole);
});
