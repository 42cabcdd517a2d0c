import { describe, expect, it } from 'vitest';
import { read, unproven } from '../support/cli';
import { startServer } from '../support/language-client';
import { scratchFixture } from '../support/scratch';

const reason = 'No input can tell the two apart.';

describe('with our own client', () => {
  it('offers the ledger and the comment with its collateral, for the text as it is being typed', async () => {
    const folder = scratchFixture('shop');
    const client = await startServer(folder);
    await client.open('src/cart.ts');
    await client.type('src/cart.ts', (text) => `// Unsaved.\n${text}`);
    const [action] = (await client.actions('src/cart.ts', 11, 8)).filter(({ title }) =>
      /equivalent: .* → item.quantity < 0/.test(title),
    );
    const [ref] = action.command.arguments;
    const { choices } = await client.request('unproven/planEquivalent', { findings: [ref], reason });
    expect(choices).toMatchObject([
      { where: 'ledger' },
      { where: 'tool', collateral: [expect.stringMatching(/cart\.ts:11.*killed today/)] },
    ]);
    await client.apply(choices[1].edits);
    expect(client.textOf('src/cart.ts').split('\n')[10]).toBe(
      `  // Stryker disable next-line EqualityOperator: ${reason}`,
    );
    expect((await client.findings(['survivor'], 'reviewed')).map(({ id }) => id)).toEqual([ref.id]);
    expect(await client.hover('src/cart.ts', 12, 8)).toMatch(
      /Reviewed mutant[^]*No input can tell[^]*unproven\.reopen/,
    );
    await client.apply((await client.request('unproven/planReopen', { findings: [ref] })).edits);
    expect(client.textOf('src/cart.ts')).toBe(`// Unsaved.\n${read(folder, 'src/cart.ts')}`);
  });

  it('allow-lists a skip at once, and goes from the finding to its entry and back', async () => {
    const client = await startServer(scratchFixture('shop', { CODEOWNERS: '/test/ @checkout\n' }));
    const [skip] = await client.findings(['skip']);
    const options = await client.request('unproven/allowOptions', { findings: [skip] });
    expect(options).toMatchObject({
      name: expect.stringContaining(' at test/cart.test.ts:24'),
      owner: expect.stringContaining('checkout'),
      scopes: [
        { scope: 'test', covers: 1 },
        { scope: 'construct', covers: 1 },
        { scope: 'file', covers: 2 },
      ],
    });
    await client.apply(
      (
        await client.request('unproven/planAllow', {
          findings: [skip],
          scope: 'test',
          reason,
          owner: 'me',
          runsForReal: 'none',
        })
      ).edits,
    );
    await expect.poll(() => client.places('skip'), { timeout: 60_000 }).not.toContain('test/cart.test.ts:24');
    const [entry] = await client.request('textDocument/definition', client.at('test/cart.test.ts', 24, 5));
    expect(entry.uri).toBe(client.uriOf('test/skip-allowlist.toml'));
    expect(
      await client.request(
        'textDocument/definition',
        client.at('test/skip-allowlist.toml', entry.range.start.line + 3, 1),
      ),
    ).toEqual([skip.location]);

    const [exception] = await client.request('unproven/tree', { view: 'reviews', parent: null, kinds: null });
    expect(exception.description).toBe(`cart.test.ts · ${reason}`);
    await client.apply((await client.request('unproven/planReopen', { exceptions: [exception.key] })).edits);
    expect(await client.findings(['skip'], 'reviewed')).toEqual([]);
  });

  it("prefills a skip's own reason", async () => {
    const client = await startServer(scratchFixture('shop'));
    const findings = (await client.findings(['skip'])).filter(({ message }) => message.includes('prints a label'));
    expect((await client.request('unproven/allowOptions', { findings })).reason).toBe(
      'no label printer on this machine',
    );
  });

  it('refuses over a broken ledger with the words about the ledger alone', async () => {
    const client = await startServer(scratchFixture('shop', { 'equivalent-mutants.toml': 'version = oops\n' }));
    const findings = [(await client.findings(['survivor']))[1]];
    const { refused } = await client.request('unproven/planEquivalent', { findings, reason });
    expect(refused).toMatch(/^equivalent-mutants\.toml:1 is left as it is/);
    expect(refused).not.toMatch(/Stryker|comment/);
  });

  it("gives a mutant's twin, its tests where they are now, and a brief", async () => {
    const folder = scratchFixture('shop');
    const client = await startServer(folder);
    await client.open('test/cart.test.ts');
    await client.type('test/cart.test.ts', (text) => `\n${text}`);
    const detail = await client.request('unproven/mutantDetail', (await client.findings(['survivor']))[1]);
    expect(detail.mutatedText).toBe(read(folder, 'src/cart.ts').replace('<= 0', '< 0'));
    expect(detail.tests.map(({ location }) => location.range.start.line + 1)).toEqual([9, 12]);
    await client.type('test/cart.test.ts', (text) => text.slice(1));
    const finding = (await client.findings(['survivor']))[1];
    const { text } = await client.request('unproven/brief', finding);
    expect(text).toContain('+ if (item.quantity < 0)');
    expect(text).toBe((await unproven(folder, 'explain', finding.id)).stdout);
  });

  it.each([
    ['', 'ignore = ["coverage/lcov.info"]\n'],
    ['ignore = ["a"] # Old.\n', 'ignore = ["a", "coverage/lcov.info"] # Old.\n'],
  ])('ignores a report: %j', async (before, after) => {
    const client = await startServer(scratchFixture('shop', { 'unproven.toml': before }));
    await client.settled();
    await client.apply(
      (await client.request('unproven/planIgnore', { uri: client.uriOf('coverage/lcov.info') })).edits,
    );
    expect([client.textOf('unproven.toml'), await client.findings(['uncovered'])]).toEqual([after, []]);
  });
});

it.each([
  ['skip', 'test/cart.test.ts', 24, 4, /allow-list/, 'test/skip-allowlist.toml'],
  ['survivor', 'src/cart.ts', 10, 8, /ledger/, 'test/equivalent-mutants.toml'],
])(
  'a plain client gets an entry for a %s, which stays open until its reason is filled in',
  async (kind, file, line, column, title, list) => {
    const client = await startServer(scratchFixture('shop'), { rich: false });
    await client.open(file);
    const open = (await client.findings([kind])).length;
    expect(await client.hover(file, line, column)).not.toContain('command:');
    const { edit } = (await client.actions(file, line, column)).find((action) => title.test(action.title));
    const [create, { textDocument, edits }] = edit.documentChanges;
    expect(create.kind).toBe('create');
    await client.apply([{ uri: textDocument.uri, create: true, edits }]);
    expect(await client.findings([kind])).toHaveLength(open);
    expect(client.places('review')).toEqual([expect.stringContaining(list)]);
    await client.type(list, (text) => text.replace('reason = ""', `reason = "${reason}"`));
    expect(await client.findings([kind, 'review'])).toHaveLength(open - 1);
  },
);

it("a plain client is told what the tool's comment would silence, and gets it in the form of edit that it knows", async () => {
  const client = await startServer(scratchFixture('shop'), { rich: false });
  await client.open('src/cart.ts');
  const { title, edit } = (await client.actions('src/cart.ts', 10, 8)).find((action) =>
    /< 0 as equivalent with/.test(action.title),
  );
  expect(title).toMatch(/silencing 1 other mutant too: .*killed today/);
  await client.apply(Object.entries(edit.changes).map(([uri, edits]) => ({ uri, edits })));
  await client.expectPlaces('review', ['src/cart.ts:10']);
  await client.settled();
  expect(client.places('survivor')).toHaveLength(30);
});
