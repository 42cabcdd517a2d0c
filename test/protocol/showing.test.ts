import { renameSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, it } from 'vitest';
import { findingKinds } from '../../server/src/model/kinds';
import { commitAll, judged } from '../support/cli';
import { startServer } from '../support/language-client';
import { junit, lcov, lines, stryker } from '../support/made-reports';
import { scratch, scratchFixture, write } from '../support/scratch';

const samples = ['shop', 'go-queue', 'go-edge', 'py-meter', 'rust-vault', 'js-router', 'playwright'];

it.each([...samples, 'rust-tariff', 'py-fines', 'java-tolls'])(
  'the editor and the command line agree on %s',
  async (name) => {
    const folder = scratchFixture(name, { 'unproven.toml': '[floors]\n"." = 99\n' });
    const inEditor = await (await startServer(folder, { built: true })).findings([...findingKinds]);
    const { findings } = await judged(folder);
    expect(findings.length).toBeGreaterThan(1);
    expect(
      inEditor.map(({ id, kind, message, outdated, location }) => [
        id,
        kind,
        message,
        outdated,
        location && [location.range.start.line + 1, location.range.start.character + 1],
      ]),
    ).toEqual(
      findings
        .filter(({ state }) => state === 'open')
        .map(({ id, kind, message, outdated, line, column }) => [id, kind, message, outdated, line && [line, column]]),
    );
  },
);

describe('diagnostics', () => {
  it('are survivors and skips everywhere, and uncovered lines in open files', async () => {
    const client = await startServer(scratchFixture('shop'));
    await client.settled();
    expect(['survivor', 'skip', 'uncovered'].map((code) => client.places(code).length)).toEqual([30, 7, 0]);
    await client.open('src/cart.ts');
    await client.expectPlaces('uncovered', ['src/cart.ts:11']);
    expect(client.published.get('src/cart.ts')[0]).toMatchObject({
      source: 'unproven',
      code: 'survivor',
      severity: 2,
      range: { start: { line: 9, character: 6 }, end: { line: 9, character: 24 } },
    });
    // The others lie in lines that never ran, whose bars say the same.
    expect(client.places('uncovered-mutant')).toEqual(['src/shipping.ts:32']);
    await client.close('src/cart.ts');
    await client.expectPlaces('uncovered', []);
    expect(client.popUps).toEqual([]);
  });

  it('follow the settings at once', async () => {
    const client = await startServer(scratchFixture('shop'));
    await client.settled();
    await client.notify('unproven/configure', { show: { survivor: false }, severity: { skip: 'error' } });
    await client.expectPlaces('survivor', []);
    await expect.poll(() => client.published.get('test/cart.test.ts').map(({ severity }) => severity)).toEqual([1, 1]);
    await client.notify('unproven/configure', { enabled: false });
    await client.expectPlaces('skip', []);
  });

  it('are capped, open files first, and say how many were left out', async () => {
    const client = await startServer(scratchFixture('shop'), { settings: { maxProblems: 5 } });
    await client.open('src/shipping.ts');
    await client.settled();
    expect(client.places('survivor').map((place) => place.split(':')[0])).toEqual(Array(5).fill('src/shipping.ts'));
    const notes = [...client.published.values()].flat().filter(({ code }) => code === 'left-out');
    expect(notes.map(({ message }) => message.replace(/^\d+/, 'N').split(' left out')[0])).toEqual([
      'N more findings in this file',
      'N more findings in the workspace',
    ]);
  });

  it('show a conditional skip as information in open files, and a new skip while typing', async () => {
    const client = await startServer(scratch({ 'a.test.ts': "it.skipIf(slow)('one', () => {});\n" }));
    await client.settled();
    expect(client.places('skip')).toEqual([]);
    await client.open('a.test.ts');
    await client.type('a.test.ts', (text) => `${text}it.skip('two', () => {});\n`);
    await client.expectPlaces('skip', ['a.test.ts:2', 'a.test.ts:1']);
    expect(client.published.get('a.test.ts').map(({ severity }) => severity)).toEqual([2, 3]);
  });

  it("put a breach and a mistake on their lines of unproven.toml, with today's figure beside each floor", async () => {
    const client = await startServer(scratchFixture('shop', { 'unproven.toml': '[floors]\n"." = 90\nsrc = 80\n' }));
    await client.open('unproven.toml');
    await client.expectPlaces('floor', ['unproven.toml:2']);
    const hints = await client.request('textDocument/inlayHint', {
      textDocument: { uri: client.uriOf('unproven.toml') },
    });
    expect(hints.map(({ position, label }) => `${position.line + 1} ${label}`)).toEqual([
      '2 today 85.11% (40/47 lines)',
      '3 today 85.11% (40/47 lines)',
    ]);
    await client.type('unproven.toml', (text) => `exlude = []\n${text.replace('90', '85')}`);
    await client.expectPlaces('configuration', ['unproven.toml:1']);
    expect(client.places('floor')).toEqual([]);
    expect(
      (await client.request('textDocument/completion', client.at('unproven.toml', 1, 3))).map(({ label }) => label),
    ).toContain('exclude');
  });

  it('keep to changed lines when asked, unsaved ones too', async () => {
    const folder = scratch({ 'a.test.ts': "it.skip('old', () => {});\n" });
    commitAll(folder);
    const client = await startServer(folder, { settings: { changedSince: '' } });
    await client.open('a.test.ts');
    await client.type('a.test.ts', (text) => `${text}it.skip('new', () => {});\n`);
    await client.expectPlaces('skip', ['a.test.ts:2']);
    await client.settled();
    expect((await client.request('unproven/status', { uri: null })).changedSince).toBe('main');
  });
});

describe('hovers', () => {
  it('explain the mutants of one span together', async () => {
    const hover = await (await startServer(scratchFixture('shop'))).hover('src/cart.ts', 10, 10);
    expect(hover).toContain('```diff\n- if (item.quantity <= 0) {\n+ if (item.quantity < 0) {\n```');
    expect(hover).toContain('```diff\n- if (item.quantity <= 0) {\n+ if (false) {\n```');
    expect(hover).toMatch(/test the case where both sides are equal/i);
    expect(hover.match(/\[Mark as equivalent\]\(command:unproven\.markEquivalent\?/g)).toHaveLength(2);
    expect(hover.match(/Run by 2 tests: \[cart \\> adds a new line\]\(command:unproven\.openLocation/g)).toHaveLength(
      1,
    );
    expect(hover).toContain('written 10 minutes ago');
  });

  it('show the exact span that was changed', async () => {
    const code = 'ok(true, true);\n';
    const client = await startServer(
      scratch({ 'a.ts': code, 'reports/mutation.json': stryker({ 'a.ts': [code, ['true', 'false', 'Survived', 1]] }) }),
    );
    expect(await client.hover('a.ts', 1, 11)).toContain('+ ok(true, false);');
    expect(await client.hover('a.ts', 1, 5)).toBeNull();
  });

  it('explain uncovered lines, partial branches, skips, and hits when asked', async () => {
    const client = await startServer(scratchFixture('shop'), { settings: { show: { covered: true } } });
    expect(await client.hover('src/shipping.ts', 18, 5)).toContain('**Not covered**');
    expect(await client.hover('src/shipping.ts', 17, 3)).toContain('took only 1 of its 2 branches');
    expect(await client.hover('test/shipping.test.ts', 18, 6)).toMatch(
      /skipped by `ctx.skip`[^]*command:unproven\.allowSkip/,
    );
    expect(await client.hover('src/cart.ts', 29, 5)).toContain('Tests ran this line 2 times.');
  });

  it("keep a report's text as text", async () => {
    const name = '[x](command:unproven.markEquivalent) <img src=x> `a` $(bug) https://example.com';
    const client = await startServer(
      scratch({
        'a.test.ts': `it.skip(${JSON.stringify(name)}, () => {});\n`,
        'junit.xml': junit('a.test.ts', { [name]: 'skipped' }),
      }),
      { settings: { severity: { skip: 'off' } } },
    );
    const hover = await client.hover('a.test.ts', 1, 2);
    expect(hover).toContain('img src=x');
    expect(hover.replace(/\\./g, '')).not.toMatch(/\]\(command:unproven\.markEq|<img|\$\(|https:/);
  });
});

it('the view lists files, functions and findings worst first, by pages, and filters them', async () => {
  const client = await startServer(
    scratchFixture('shop', {
      'big.c': lines(500),
      'big.lcov': lcov({ 'big.c': Array.from({ length: 500 }, (_, index) => index % 2) }),
    }),
  );
  const children = (parent, kinds = null) => client.request('unproven/tree', { parent: parent?.key ?? null, kinds });
  const files = await children(null);
  expect(files.map(({ label }) => label).slice(0, 3)).toEqual(['shipping.ts', 'discount.ts', 'cart.ts']);
  const functions = await children(files[2]);
  expect(functions.map(({ label }) => label)).toEqual(['addItem', '> becomes >=', '!== becomes ===', 'Always false']);
  const survivorsOf = ({ key }) => client.request('unproven/rowFindings', { row: key, kinds: ['survivor'] });
  const [best] = await children(functions[0]);
  expect(await survivorsOf(functions[0])).toMatchObject([best.finding, {}, {}, {}]);
  expect(await survivorsOf(files[2])).toHaveLength(7);
  expect(await client.request('unproven/functionRows', { uri: client.uriOf('src/cart.ts') })).toMatchObject([
    {
      key: functions[0].key,
      best: best.location,
      description: expect.stringMatching(/^4 survivors, .*1 uncovered line/),
    },
    ...['dearest', 'removeItem', 'subtotal'].map((label) => ({ label })),
  ]);
  expect(files.at(-1)).toMatchObject({ label: 'big.c', description: '250 uncovered' });
  const firstPage = await children(files.at(-1));
  expect([firstPage.length, firstPage.at(-1).label, (await children(firstPage.at(-1))).length]).toEqual([
    201,
    '50 more',
    50,
  ]);
  expect((await children(null, ['skip'])).map(({ label }) => label)).toEqual([
    'shipping.test.ts',
    'cart.test.ts',
    'discount.test.ts',
  ]);
});

it('the status says what a file lacks', async () => {
  const folder = scratch({ 'a.ts': lines(1), 'b.ts': lines(1), 'package.json': '{}' });
  const client = await startServer(folder);
  const status = (file: string) => client.request('unproven/status', { uri: client.uriOf(file) });
  await client.settled();
  expect(await status('a.ts')).toMatchObject({ verdict: 'no-reports', notes: [] });
  write(folder, { 'lcov.info': lcov({ 'a.ts': [0] }) });
  await client.request('unproven/reload');
  expect(await status('a.ts')).toMatchObject({
    verdict: 'holds',
    counts: { uncovered: 1 },
    notes: ['not mutation-tested'],
  });
  expect((await status('b.ts')).notes).toEqual(['no coverage data', 'not mutation-tested']);
});

it('next and previous go through files and round the end', async () => {
  const client = await startServer(
    scratch({ 'a.ts': lines(3), 'b.ts': lines(1), 'lcov.info': lcov({ 'a.ts': [0, 1, 0], 'b.ts': [0] }) }),
  );
  for (const [direction, expected] of [
    ['next', ['a.ts:1', 'a.ts:3', 'b.ts:1', 'a.ts:1']],
    ['previous', ['b.ts:1', 'a.ts:3', 'a.ts:1', 'b.ts:1']],
  ]) {
    let item = null;
    for (const place of expected) {
      item = await client.request('unproven/neighbour', { from: item?.location ?? null, direction });
      expect(item.place).toBe(place);
    }
  }
});

it('two folders with the same name and files are told apart in rows, questions and confirmations', async () => {
  const folders = [scratchFixture('shop'), scratchFixture('shop')].map((path) => {
    const parent = scratch();
    renameSync(path, join(parent, 'project'));
    return join(parent, 'project');
  });
  const client = await startServer(folders[0]);
  const added = [{ uri: pathToFileURL(folders[1]).href, name: 'project' }];
  await client.notify('workspace/didChangeWorkspaceFolders', { event: { added, removed: [] } });
  await expect.poll(() => client.findings(['survivor'])).toHaveLength(60);
  const survivors = await client.findings(['survivor']);
  const twins = survivors.filter(({ id }) => id === survivors[0].id);
  const plans = await Promise.all(
    twins.map((one) => client.request('unproven/planEquivalent', { findings: [one], reason: 'It cannot matter.' })),
  );
  const names = folders.map((folder) => `${basename(dirname(folder))}/project`);
  const rows = await client.request('unproven/tree', { parent: null, kinds: null });
  for (const texts of [
    twins.map(({ place }) => place),
    plans.map(({ name }) => name.replace(/.* in /, '')),
    plans.map(({ choices }) => choices[0].summary),
    rows.map(({ label }) => label),
  ])
    expect(texts.map((text) => text.split(':')[0])).toEqual(names);
});
