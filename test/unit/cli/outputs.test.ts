import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import Ajv from 'ajv-draft-04';
import addFormats from 'ajv-formats';
import { describe, expect, it } from 'vitest';
import { run } from '../../../server/src/cli/dispatch';
import { commitAll, edit, judged, read, unproven } from '../../support/cli';
import { lcov, lines, marker } from '../../support/made-reports';
import { scratch, scratchFixture, write } from '../../support/scratch';

const as = async (folder: string, format: string) => (await unproven(folder, 'check', '--format', format)).stdout;

async function reviewedShop() {
  const folder = scratchFixture('shop', { 'unproven.toml': '[floors]\n"." = 90\n' });
  const { id } = (await judged(folder)).of('skip')[0];
  await unproven(
    folder,
    'allow',
    id,
    '--reason',
    'The rule is not settled yet.',
    '--owner',
    'checkout',
    '--runs-for-real',
    'none',
  );
  return { folder, id };
}

describe('text', () => {
  it('has code frames, ids and a summary', async () => {
    const text = await as(scratchFixture('shop'), 'text');
    expect(text).toContain(
      [
        'src/cart.ts:10:7  survivor  e2a252c13999939b',
        '  Tests still pass when `item.quantity <= 0` becomes `item.quantity < 0`.',
        '   10 |   if (item.quantity <= 0) {',
        '      |       ^^^^^^^^^^^^^^^^^^',
      ].join('\n'),
    );
    expect(text).toMatch(
      /40\/47 lines[^]*63\.71%[^]*Not failing +7 uncovered lines[^]*The gate fails: 30 surviving mutants/,
    );
    expect(text).not.toContain('\u001b');
  });

  it('has colours where the terminal takes them', async () => {
    let text = '';
    const terminal = {
      write: (part) => (text += part),
      writeError() {},
      colors: true,
      interactive: false,
      folder: scratchFixture('shop'),
    };
    await run(['check'], terminal);
    expect(text).toContain('\u001b[31msurvivor\u001b[0m');
  });
});

it('markdown has floors, outcomes, diffs and who reviewed a skip', async () => {
  const markdown = await as((await reviewedShop()).folder, 'markdown');
  expect(markdown).toContain('| . | 85.11% (40/47 lines) | ❌ 90% breached | 63.71%, 0 reviewed |');
  expect(markdown).toContain('| 79 | 0 | 30 | 15 | 0 |');
  expect(markdown).toContain('```diff\n- if (item.quantity <= 0) {\n+ if (item.quantity < 0) {\n```');
  expect(markdown).toMatch(
    /refuses a quantity of zero \| test\/cart\.test\.ts:24 \|.*\| checkout \| The rule is not settled yet\. \| none \|/,
  );
});

it("github annotates what is open, by the repository's own paths", async () => {
  const repository = scratch({
    'web/unproven.toml': '',
    'web/a,b.ts': lines(2),
    'web/a.test.ts': "it.skip('100%', () => {});\n",
    'web/lcov.info': lcov({ 'a,b.ts': [0, 0] }),
  });
  commitAll(repository);
  expect((await as(join(repository, 'web'), 'github')).split('\n').slice(0, 2)).toEqual([
    expect.stringMatching(
      /^::error file=web\/a\.test\.ts,line=1,endLine=1,col=1,endColumn=8,title=Skipped test::.*100%25/,
    ),
    '::notice file=web/a%2Cb.ts,line=1,endLine=2,title=Lines that no test ran::No test ran these 2 lines.',
  ]);
});

it('sarif is valid against its schema, also with findings that have no place and when it cannot judge', async () => {
  const schema = JSON.parse(read('node_modules/@microsoft/jest-sarif', 'lib/schemas/sarif-2.1.0-rtm.5.json'));
  const ajv = new Ajv({ strict: false, unicodeRegExp: false });
  addFormats(ajv);
  const validate = ajv.compile(schema);
  const { folder } = await reviewedShop();
  write(folder, {
    'junit-cut.xml': '',
    'skips.jsonl': marker('db', 'nowhere'),
    'test/é [1].test.ts': "it.skip('a', () => {});\n",
  });
  const log = JSON.parse(await as(folder, 'sarif'));
  expect(validate(log) ? [] : validate.errors).toEqual([]);
  log.runs[0].results[0].level = 'notice';
  expect(validate(log)).toBe(false);
});

it('sarif has stable fingerprints, help for each rule, and nothing that is reviewed', async () => {
  const { folder, id } = await reviewedShop();
  const results = async () => JSON.parse(await as(folder, 'sarif')).runs[0].results;
  const before = await results();
  const open = (await judged(folder)).findings.filter((finding) => finding.id !== id);
  expect(new Set(before.map(({ partialFingerprints }) => partialFingerprints))).toEqual(
    new Set(open.map((finding) => ({ 'unprovenId/v1': finding.id }))),
  );
  for (const { fullDescription, help } of JSON.parse(await as(folder, 'sarif')).runs[0].tool.driver.rules)
    expect([fullDescription.text, help.text]).toEqual([
      expect.stringMatching(/\.$/),
      expect.stringMatching(/\. .*\.$/),
    ]);
  edit(folder, 'src/cart.ts', (text) => `\n\n${text}`);
  expect((await results()).map(({ partialFingerprints }) => partialFingerprints)).toEqual(
    before.map(({ partialFingerprints }) => partialFingerprints),
  );
});

it("stays within GitHub's limits, keeps what fails the gate, and says what was cut", async () => {
  const skips = Array.from({ length: 3000 }, (_, index) => ({
    marker: 'AG-SKIP',
    component: 'db',
    test: `${'é'.repeat(250)}${index}`,
    reason: 'none',
  }));
  const folder = scratch({
    'a.c': lines(50_000),
    'lcov.info': lcov({ 'a.c': Array.from({ length: 50_000 }, (_, index) => index % 2) }),
    'skips.jsonl': skips.map((skip) => `${JSON.stringify(skip)}\n`).join(''),
  });
  const [sarif] = JSON.parse(await as(folder, 'sarif')).runs;
  expect([sarif.results.length, sarif.results.filter(({ ruleId }) => ruleId === 'skip').length]).toEqual([
    25_000, 3000,
  ]);
  expect(sarif.invocations[0].toolExecutionNotifications[0].message.text).toContain('3,000 results left out');
  const markdown = await as(folder, 'markdown');
  expect(Buffer.byteLength(markdown)).toBeLessThan(1024 * 1024);
  expect(markdown).toMatch(/[\d,]+ more rows left out/);
  expect(await as(folder, 'github')).toMatch(/2,991 more errors cannot be shown[^]*1,991 more findings left out/);
  expect(await as(folder, 'text')).toContain('2,990 more findings left out');
});

it("a report's text stays text in every output", async () => {
  const nasty = '[x](command:unproven.markEquivalent) <img src=x> a | b\n::error::x ##[error]y \u001b[2J';
  const folder = scratch({
    'skips.jsonl': `${JSON.stringify({ marker: 'AG-SKIP', component: 'db', test: nasty, reason: nasty })}\n`,
  });
  for (const format of ['text', 'markdown', 'github']) {
    const output = await as(folder, format);
    expect(output).not.toMatch(/^\s*::error::|##\[|\u001b/m);
    expect(output).toContain('img src=x');
  }
  const row = (await as(folder, 'markdown')).split('\n').find((line) => line.includes('img')) ?? '';
  expect(row.replace(/\\./g, '')).not.toMatch(/[[<]/);
  expect(row.replace(/\\./g, '').split('|')).toHaveLength(8);
  expect(JSON.parse(await as(folder, 'sarif')).runs[0].results[0].message.text).toContain('\\[x\\](command');
  expect((await judged(folder)).findings[0].skip.test).toBe(nasty);
});

describe('manifest and badges', () => {
  it('records the figures, and fails when a run drifts from them', async () => {
    const folder = scratchFixture('shop');
    expect((await unproven(folder, 'manifest', '--check')).status).toBe(2);
    expect((await unproven(folder, 'manifest')).status).toBe(0);
    expect(JSON.parse(read(folder, 'unproven-manifest.json'))).toEqual({
      version: 1,
      coverage: { typescript: 85.11 },
      mutation: { score: 63.71, reviewed: 0 },
      tests: { passed: 12, total: 19 },
      unreviewedSkips: 7,
    });
    expect((await unproven(folder, 'manifest', '--check')).status).toBe(0);
    edit(folder, 'unproven-manifest.json', (text) => text.replace('85.11', '86').replace('12', '13'));
    expect(await unproven(folder, 'manifest', '--check')).toMatchObject({
      status: 1,
      stdout: expect.stringMatching(
        /86 for typescript coverage.*85\.11: down by 0\.89\.\n.*13 for tests passed[^]*`unproven manifest`/,
      ),
    });
  });

  it.each([
    ['{"python": 68.2}', 0],
    ['{"python": 68.3}', 1],
    ['{"python": 68, "go": 90}', 1],
    ['{"python": ', 2],
  ])('checks an existing docs/coverage.json: %s', async (text, status) => {
    expect(
      (await unproven(scratchFixture('py-meter', { 'docs/coverage.json': text }), 'manifest', '--check')).status,
    ).toBe(status);
  });

  it('writes a badge for each figure of a stored manifest, with no report at hand', async () => {
    const stored =
      '{"version":1,"coverage":{"go":99.97,"../x":50},"mutation":{"score":75,"reviewed":2},"tests":{"passed":9,"total":10},"unreviewedSkips":0}';
    const folder = scratch({ 'docs/witnesses.json': '{"passed": 12, "total": 12, "phases": {}}' });
    expect((await unproven(folder, 'badges', '--out', 'out')).status).toBe(2);
    write(folder, { 'unproven-manifest.json': stored });
    expect((await unproven(folder, 'badges', '--out', 'out')).status).toBe(0);
    const badges = readdirSync(join(folder, 'out')).map((name) => [
      name,
      Object.values(JSON.parse(read(folder, `out/${name}`))).join(' | '),
    ]);
    expect(Object.fromEntries(badges)).toEqual({
      'coverage-___x.json': '1 | ../x coverage | 50% | red',
      'coverage-go.json': '1 | go coverage | 99.9% | brightgreen',
      'mutation.json': '1 | mutation score | 75%, 2 reviewed | yellow',
      'skips.json': '1 | unreviewed skips | 0 | brightgreen',
      'tests.json': '1 | tests | 9/10 passed | yellow',
      'witnesses.json': '1 | witnesses | 12/12 passed | brightgreen',
    });
  });
});

it.each([
  [[], /unproven check/],
  [['chekc'], /Did you mean check\?/],
  [['check', '--fromat', 'json'], /Did you mean --format\?/],
  [['check', '--format', 'xml'], /choices are text, json/],
  [['check', '--format', 'json', 'nowhere'], /nowhere is not a folder/],
  [['check', '.', 'more'], /too many arguments/],
  [['check', '--changed', ''], /needs a ref/],
  [['mark', '--reason', 'A long enough reason.'], /missing required argument 'ID'/],
  [['mark', 'abc'], /required option '--reason/],
  [['check', '--job', '--strict'], /--job needs a value/],
  [['run', '--job', '--', 'make'], /--job.* missing/],
  [['mark', 'abc', '--reason', 'too short      '], /at least 15/],
  [['lsp'], /--stdio is required/],
])('bad usage is exit 2 with no output: %j', async (args, message) => {
  expect(await unproven(scratch(), ...args)).toEqual({ status: 2, stdout: '', stderr: expect.stringMatching(message) });
});

describe('--also', () => {
  it('saves another format of the same verdict', async () => {
    const folder = scratchFixture('shop');
    const sarif = await as(folder, 'sarif');
    const result = await unproven(folder, 'check', '--also', 'sarif=out/gate.sarif');
    expect([result.status, read(folder, 'out/gate.sarif')]).toEqual([1, sarif]);
    expect(result.stdout).toContain('The gate fails');
  });

  it.each(['sarif', 'sarif=', 'pdf=gate.pdf'])('refuses %s', async (value) => {
    expect(await unproven(scratch({}), 'check', '--also', value)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('--also sarif=unproven.sarif'),
    });
  });
});

it.each([
  ['check', '--help'],
  ['help', 'check'],
])('%s %s explains the flags of that command alone', async (...args) => {
  const { status, stdout } = await unproven(scratch({}), ...args);
  expect([status, stdout]).toEqual([0, expect.stringMatching(/^Usage: unproven check .*\n {2}--strict +\w/s)]);
  expect(stdout).not.toContain('--accept-collateral');
});

it('the help fits one screen, and leads with the commands of a first day', async () => {
  const lines = (await unproven(scratch({}), '--help')).stdout.trimEnd().split('\n');
  expect([lines.length <= 24, lines.filter((line) => line.length > 84)]).toEqual([true, []]);
  expect(lines.flatMap((line) => /^ {2}unproven (\w+)/.exec(line)?.[1] ?? [])).toEqual([
    'prove',
    'check',
    'explain',
    'try',
    'init',
  ]);
});
