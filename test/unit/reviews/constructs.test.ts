import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { edit, judged, read, unproven } from '../../support/cli';
import { scratch, write } from '../../support/scratch';
import { allowList, entry, reason } from './project';
import { type Parts, plain, skippingTests } from './skipping-tests';

const heading = '# Skipped tests that have been reviewed. Any other skip fails `unproven check`.\n';
const files = Object.keys(skippingTests);
const scan = (folder) => judged(folder, '--scan-only');
const states = (result) => result.of('skip').map(({ state }) => state);

/** Reviews every open skip with one command. */
async function allowAll(folder: string, ...flags: string[]) {
  const { findings, notices } = await judged(folder);
  const ids = [...findings, ...notices]
    .filter(({ kind, state }) => kind === 'skip' && state === 'open')
    .map(({ id }) => id);
  const said = await unproven(
    folder,
    'allow',
    ...ids,
    '--reason',
    reason,
    '--owner',
    'core',
    '--runs-for-real',
    'nightly',
    ...flags,
  );
  expect(said.stderr).toBe('');
  return said.stdout;
}

test('no edit that adds a skip or widens a condition leaves it reviewed, and no other edit reopens it', async () => {
  const name = fc.constantFrom('MACOS', 'CI', 'SLOW');
  const widening = fc.oneof(
    name.map((flag) => ({ flag })),
    name.map((or) => ({ or })),
    fc.constantFrom({ second: true }, { always: true }, { neighbour: true }),
  );
  const scope = fc.constantFrom('test', 'construct');
  await fc.assert(
    fc.asyncProperty(
      fc.constantFrom(...files),
      scope,
      fc.array(widening, { minLength: 1, maxLength: 2 }),
      fc.nat(3),
      async (file, scope, widenings, padding) => {
        const source = skippingTests[file]!;
        const folder = scratch({ [file]: source(plain), [allowList]: heading });
        await allowAll(folder, '--scope', scope);
        write(folder, { [file]: source({ ...plain, padding }).replaceAll('\n', padding === 1 ? '\r\n' : '\n') });
        expect(states(await scan(folder))).toEqual(['reviewed']);

        const parts: Parts = Object.assign({ ...plain, padding }, ...widenings);
        write(folder, { [file]: source(parts) });
        const after = await scan(folder);
        const isFirstAsItWas = parts.flag === plain.flag && parts.or === null && !parts.always;
        expect(after.status).toBe(1);
        expect(states(after).filter((state) => state === 'reviewed').length).toBeLessThanOrEqual(
          Number(isFirstAsItWas),
        );
      },
    ),
    { numRuns: 80 },
  );
});

test('the first fingerprints keep their meaning, and are what is written today', async () => {
  const frozen = readFileSync(
    join(import.meta.dirname, 'frozen', 'skip-allowlist-fingerprints.toml'),
    'utf8',
  ).replaceAll('\r\n', '\n');
  const sources = Object.fromEntries(files.map((file) => [file, skippingTests[file]!(plain)]));
  expect(states(await scan(scratch({ ...sources, [allowList]: frozen })))).toEqual(files.map(() => 'reviewed'));
  const folder = scratch({ ...sources, [allowList]: heading });
  await allowAll(folder);
  expect(read(folder, allowList)).toBe(frozen);
});

test('a lapsed entry fails, and a new review takes its place', async () => {
  const file = 'tests/test_a.py';
  const folder = scratch({ [file]: skippingTests[file]!(plain), [allowList]: heading });
  await allowAll(folder);
  edit(folder, file, (text) => text.replace('WINDOWS', 'True'));
  expect((await scan(folder)).of('review')).toMatchObject([
    { fails: true, message: expect.stringContaining('lapsed') },
  ]);
  await allowAll(folder);
  expect([(await scan(folder)).status, read(folder, allowList).match(/^\[\[/gm)]).toEqual([0, ['[[']]);
});

test('no entry by name or with "*" covers .only', async () => {
  const list = entry('skip', 'component = "n/a"') + entry('native', 'path = "*"', 'pattern = "*"');
  expect(states(await scan(scratch({ 'a.test.js': "it.only('a', () => {});", [allowList]: list })))).toEqual(['open']);
});

describe('rows', () => {
  const source = `import pytest
@pytest.mark.skipif(WIN, reason="POSIX only")
@pytest.mark.parametrize("n", [1, 2])
def test_rows(n): pass
@pytest.mark.skip
def test_never(): pass
`;
  const report = (body: string) =>
    `<testsuites><testsuite name="pytest">${[1, 2].map((n) => `<testcase classname="tests.test_a" name="test_rows[${n}]">${body}</testcase>`).join('')}</testsuite></testsuites>`;
  const skipped = report('<skipped message="POSIX only"/>');
  const project = { 'tests/test_a.py': source, [allowList]: heading };
  const allowFirst = async (folder, ...flags) => {
    const [{ id }] = (await judged(folder)).of('skip');
    return (await unproven(folder, 'allow', id, '--reason', reason, '--owner', 'a', '--runs-for-real', 'b', ...flags))
      .stdout;
  };

  test.each([
    ['test', ['reviewed', 'open', 'open'], '1 skip'],
    ['construct', ['reviewed', 'reviewed', 'open'], 'and 1 other'],
    ['conditional', ['reviewed', 'reviewed', 'open'], 'and 1 other'],
  ])('of one construct, with the scope %s', async (scope, expected, said) => {
    const folder = scratch({ ...project, 'junit.xml': skipped });
    expect(await allowFirst(folder, '--scope', scope)).toContain(said);
    expect(states(await judged(folder))).toEqual(expected);
    expect(states(await scan(folder))).toEqual(['reviewed', 'open']);
  });

  test('that skip elsewhere are covered by a review made where they run', async () => {
    const folder = scratch({ ...project, 'junit.xml': report('') });
    await allowFirst(folder);
    write(folder, { 'junit.xml': skipped });
    expect(states(await judged(folder))).toEqual(['reviewed', 'reviewed', 'open']);
  });

  test("in a team's own list get only the keys that its checker knows, and a warning", async () => {
    const theirs = entry('skip', 'component = "pg"');
    const folder = scratch({ ...project, [allowList]: theirs });
    expect(await allowFirst(folder, '--job', 'linux')).toContain('wider than you asked');
    expect(read(folder, allowList).slice(theirs.length).match(/^\w+/gm)).toEqual([
      'path',
      'pattern',
      'reason',
      'owner',
      'runs_for_real',
    ]);
  });

  test('reviewed with --job are open in another job', async () => {
    const folder = scratch(project);
    await allowFirst(folder, '--job', 'linux');
    const first = async (job) => states(await judged(folder, '--scan-only', '--job', job))[0];
    expect([await first('linux'), await first('mac')]).toEqual(['reviewed', 'open']);
  });
});

test('the first review says how many conditional skips count from now on', async () => {
  const folder = scratch({
    'a.test.js': "it.skip('a', () => {});\nit.skipIf(x)('b', () => {});\nit.skipIf(y)('c', () => {});\n",
  });
  const [{ id }] = (await scan(folder)).of('skip');
  const { stdout } = await unproven(folder, 'allow', id, '--reason', reason, '--owner', 'a', '--runs-for-real', 'b');
  expect(stdout).toContain('count from now on: 2 are unreviewed');
});

test("a doctest's review stays with it when another example is added above", async () => {
  const example = (code) => `/// \`\`\`ignore\n/// ${code}\n/// \`\`\`\n`;
  const log = (...lines) =>
    `   Doc-tests shop\n\nrunning ${lines.length} tests\n${lines.map((line) => `test src/lib.rs - fare (line ${line}) ... ignored\n`).join('')}\ntest result: ok. 1 passed; 0 failed; ${lines.length} ignored; 0 measured; 0 filtered out; finished in 0.00s\n`;
  const folder = scratch({
    'Cargo.toml': '[package]\nname = "shop"\n',
    'src/lib.rs': `${example('old();')}pub fn fare() {}\n`,
    'cargo-test.log': log(1),
    [allowList]: heading,
  });
  await allowAll(folder);
  write(folder, { 'src/lib.rs': `${example('new();')}${example('old();')}pub fn fare() {}\n` });
  write(folder, { 'cargo-test.log': log(1, 4) });
  expect((await judged(folder)).of('skip').map(({ line, state }) => `${line} ${state}`)).toEqual([
    '1 open',
    '4 reviewed',
  ]);
});
