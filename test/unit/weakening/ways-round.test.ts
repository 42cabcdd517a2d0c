import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { commitAll, git, judged, unproven } from '../../support/cli';
import { scratch, write } from '../../support/scratch';
import { proved } from '../../support/story';
import { run, source, surviving } from '../baseline/project';
import { node } from '../prove/tellers';

const strict = '[changed]\nweakening = "fail"\n';
const project = {
  'unproven.toml': strict,
  'src/fee.ts': source({ fee: [10] }),
  'src/tax.ts': source({ tax: [20] }),
  'shop/fee.py': 'def fee():\n    return 1\n',
  'test/fee.test.ts': "it('fee', () => expect(fee(1)).toBe(1));\nit('tax', () => expect(tax(2)).toBeTruthy(3, 4));\n",
  'tests/test_fee.py': 'def test_fee():\n    assert fee()\n',
};

/** The messages of the weakenings that fail. Null deletes a file. */
async function failing(before: Record<string, string>, now: Record<string, string | null>) {
  const folder = scratch({ ...project, ...before });
  commitAll(folder, 20);
  for (const [file, text] of Object.entries(now)) {
    if (text === null) rmSync(join(folder, file));
    else write(folder, { [file]: text });
  }
  const { of } = await judged(folder, '--changed', 'main', '--scan-only');
  return of('weakening').flatMap(({ fails, message }) => (fails ? message : []));
}

const vitest = (test: string) =>
  `export default {\n  optimizeDeps: { exclude: ['src'] },\n  test: {\n    ${test}\n  },\n};\n`;
const script = (test: string) => `{\n  "scripts": {\n    "test": "${test}"\n  }\n}\n`;
const surefire = (body: string) =>
  `<project><plugin><artifactId>maven-surefire-plugin</artifactId>\n${body}\n</plugin></project>\n`;

describe("a tool's own settings", () => {
  it.each([
    ['pyproject.toml', '', '[tool.coverage.run]\nomit = [\n  "shop/fee.py",\n]\n', 'shop/fee.py'],
    ['pyproject.toml', '', '[tool.pytest.ini_options]\naddopts = "-q -k \'not fee\'"\n', 'not fee'],
    ['pyproject.toml', '', '[tool.pytest.ini_options]\naddopts = ["--ignore=tests/test_fee.py"]\n', 'test_fee.py'],
    ['.coveragerc', '[run]\nomit =\n    build/*\n', '[run]\nomit =\n    build/*\n    shop/*\n', 'shop/*'],
    ['vite.config.ts', vitest(''), vitest("coverage: { exclude: ['src/tax.ts'] },"), 'src/tax.ts'],
    ['vite.config.ts', vitest(''), vitest("coverage: { all: true }, exclude: ['test/**'],"), 'test/**'],
    ['stryker.config.json', '{ "mutate": ["src/*.ts"] }', '{ "mutate": ["src/*.ts", "!src/tax.ts"] }', 'src/tax.ts'],
    ['stryker.config.json', '{ "mutate": ["src/*.ts"] }', '{ "mutate": ["src/fee.ts"] }', 'takes src/tax.ts out'],
    ['stryker.config.json', '{}', '{ "mutate": ["src/fee.ts"] }', 'takes src/tax.ts out'],
    ['.cargo/mutants.toml', '', 'exclude_re = ["fee"]\n', 'fee'],
    ['package.json', script('mocha'), script('mocha --grep tax'), 'tax'],
    ['pom.xml', surefire(''), surefire('<excludedGroups>slow</excludedGroups>'), 'slow'],
  ])('narrow it in %s: %#', async (file, before, now, named) => {
    expect(await failing({ [file]: before }, { [file]: now })).toEqual([expect.stringContaining(named)]);
  });

  it.each([
    [
      'a reason',
      'pyproject.toml',
      '',
      '[tool.coverage.run]\n# It only runs on the mainframe.\nomit = ["shop/fee.py"]\n',
    ],
    ["a linter's settings", 'pyproject.toml', '', '[tool.ruff]\nexclude = ["shop"]\n'],
    ['what names no source', 'vite.config.ts', vitest(''), vitest("coverage: { exclude: ['dist/**', 'test/**'] },")],
    ['a wider list', 'stryker.config.json', '{ "mutate": ["src/fee.ts"] }', '{ "mutate": ["src/**/*.ts"] }'],
    ['a new layout', 'vite.config.ts', vitest("exclude: ['test/**'],"), vitest('exclude: [\n"test/**",\n],')],
    ['the start of pytest', 'tox.ini', '[pytest]\n', '[pytest]\n[testenv]\ncommands = python -m pytest\n'],
  ])('are not narrowed by %s', async (_, file, before, now) => {
    expect(await failing({ [file]: before }, { [file]: now })).toEqual([]);
  });
});

it.each(['[run]\ntests = ["true"]', '[run.args]\npytest = ["-x"]', '[mutation]\ntool = "mutmut"'])(
  '%j needs a reason',
  async (table) => {
    expect(await failing({}, { 'unproven.toml': `${strict}${table}\n` })).toHaveLength(1);
    expect(await failing({ 'unproven.toml': `${strict}${table}\n` }, { 'unproven.toml': strict })).toHaveLength(1);
    expect(await failing({}, { 'unproven.toml': `${strict}${table} # As the release job does it.\n` })).toEqual([]);
  },
);

it('a saved fault goes only with its code', async () => {
  const saved = {
    'faults.toml':
      'version = 1\n\n[[fault]]\nfile = "src/fee.ts"\nreplace = "> 10"\nwith = "< 10"\nreason = "Small orders would be free."\n',
  };
  expect(await failing(saved, { 'faults.toml': null })).toEqual([expect.stringContaining('Small orders')]);
  const beside = { 'test/faults.toml': saved['faults.toml'], 'te/unproven.toml': '', 'te/a.ts': '' };
  expect(await failing(beside, { 'test/faults.toml': null })).toEqual([expect.stringContaining('Small orders')]);
  expect(await failing(saved, { 'faults.toml': null, 'src/fee.ts': source({ fee: [5] }) })).toEqual([]);
});

it('a suppression needs a real reason', async () => {
  const suppressed = (reason: string) => ({
    'src/fee.ts': project['src/fee.ts'].replace('  if', `  // Stryker disable next-line all: ${reason}\n  if`),
  });
  expect([await failing({}, suppressed('x')), await failing({}, suppressed('No order is that small.'))]).toEqual([
    [expect.stringContaining('no real reason')],
    [],
  ]);
});

it("a first baseline may tolerate old findings, and not the change's own", async () => {
  const folder = scratch({ ...project, '.gitignore': 'reports\n' });
  commitAll(folder, 20);
  write(folder, run({ 'src/fee.ts': source({ fee: [10, 30] }) }, surviving(10, 30)));
  await unproven(folder, 'baseline', '--write');
  expect((await judged(folder, '--changed', 'main')).of('weakening')).toMatchObject([
    { fails: true, message: expect.stringContaining('total > 30') },
  ]);
});

describe('a deleted test', () => {
  const [first] = project['test/fee.test.ts'].split('\n');
  const withoutTax = { 'test/fee.test.ts': `${first}\n` };

  it.each([
    ['fails while its code stays', withoutTax, 1],
    ['passes with its code', { ...withoutTax, 'src/tax.ts': null }, 0],
    ['passes with a reason', { 'test/fee.test.ts': `${first}\n// The contract tests check the tax now.\n` }, 0],
    [
      'fails when it is only commented out',
      { 'test/fee.test.ts': project['test/fee.test.ts'].replace("it('tax", "// it('tax") },
      1,
    ],
    [
      'fails when its file is renamed away',
      { 'tests/test_fee.py': null, 'tests/old_fee.py': project['tests/test_fee.py'] },
      1,
    ],
  ])('%s', async (_, now, amount) => {
    expect(await failing({}, now)).toHaveLength(amount);
  });

  it('passes once `prove` has found that no kill was lost', async () => {
    const tests = (rows: number[][], name: string) => ({
      [`test/${name}.test.js`]: node.tests({ big: rows })['test/shop.test.js'],
    });
    const files = { ...tests([[9], [10]], 'shop'), ...tests([[], [50]], 'spare') };
    const folder = scratch({
      ...node.files,
      'unproven.toml': strict,
      ...node.source([['big', 'n', 'n > 9']]),
      ...files,
    });
    commitAll(folder, 20);
    git(folder, ['rm', 'test/spare.test.js']);
    await unproven(folder, 'run');
    expect((await judged(folder, '--changed', 'main')).status).toBe(1);
    expect([(await proved(folder)).status, (await judged(folder, '--changed', 'main')).status]).toEqual([0, 0]);
  });
});
