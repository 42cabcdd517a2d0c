import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, it } from 'vitest';
import { commitAll, read } from '../support/cli';
import { startServer } from '../support/language-client';
import { scratch, write } from '../support/scratch';
import { node } from '../unit/prove/tellers';

it('proves a change on request, and after a save tests what is due without a word', async () => {
  const folder = scratch({ ...node.files, ...node.source([]), ...node.tests({}) });
  commitAll(folder, 10);
  write(folder, { ...node.source([['big', 'n', 'n > 9']]), ...node.tests({ big: [[1], [10]] }) });
  const client = await startServer(folder, { settings: { proveOnSave: { base: '' } } });
  expect(await client.request('unproven/run', { what: 'prove', base: '' })).toMatchObject({
    outcome: 'done',
    fails: true,
    message: 'The gate fails: 1 surviving mutant. 1 test passed. 3 mutants tested, for the change since main.',
  });
  const survivors = async () => (await client.findings(['survivor'])).map(({ place }) => place);
  expect(await survivors()).toEqual(['src/shop.js:2']);

  const uri = pathToFileURL(join(folder, 'src/shop.js')).href;
  const inTestFile = { location: { uri: expect.stringMatching(/shop\.test\.js$/) } };
  const reaching = await client.request('unproven/functionTests', { uri, line: 1 });
  expect(reaching).toMatchObject({
    name: 'big',
    mutants: 3,
    tests: [
      { name: 'big', kills: 2 },
      { name: 'the other tests of shop.test.js', kills: 0 },
    ],
  });
  expect(await client.request('unproven/functionTests', { uri: 'file:///elsewhere.js', line: 0 })).toHaveProperty(
    'refused',
  );
  const [traced] = await client.request('unproven/tracedTests', null);
  expect(traced).toMatchObject({ ...inTestFile, files: expect.arrayContaining([uri]) });
  expect((await client.request('unproven/testCoverage', { uri, id: traced.id })).functions).toMatchObject([
    { name: 'big', line: 0 },
  ]);
  expect(await client.request('unproven/pull', null)).toEqual({ refused: expect.stringContaining('remote') });

  write(folder, node.tests({ big: [[9], [10]] }));
  const textDocument = { uri: pathToFileURL(join(folder, 'test/shop.test.js')).href };
  const text = read(folder, 'test/shop.test.js');
  await client.notify('textDocument/didOpen', {
    textDocument: { ...textDocument, languageId: 'javascript', version: 1, text },
  });
  // The second save takes over from the first.
  for (const _ of [1, 2]) await client.notify('textDocument/didSave', { textDocument });
  await expect.poll(survivors, { timeout: 30_000 }).toEqual([]);
  const status = () => client.request('unproven/status', { uri: null });
  await expect.poll(status).toMatchObject({ verdict: 'unproved', tooltip: expect.not.stringContaining('holds') });
  await client.request('unproven/run', { what: 'prove', base: '' });
  await expect.poll(status).toMatchObject({ verdict: 'holds' });
});
