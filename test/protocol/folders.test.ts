import { pathToFileURL } from 'node:url';
import { expect, it } from 'vitest';
import { startServer } from '../support/language-client';
import { lcov, lines } from '../support/made-reports';
import { scratch } from '../support/scratch';

const measured = { 'a.ts': lines(1), 'lcov.info': lcov({ 'a.ts': [1] }) };

it.each([
  ['in one event', (_, failing) => [{ removed: [failing], added: [{ ...failing, name: 'renamed' }] }]],
  [
    'in quick succession',
    (other, failing) => [
      { removed: [other, failing], added: [] },
      { removed: [], added: [failing] },
    ],
  ],
])('a workspace folder that is removed and added %s is kept', async (_, events) => {
  const [other, failing] = [measured, { ...measured, 'a.test.ts': "it.skip('parked', () => {});\n" }].map((files) => ({
    uri: pathToFileURL(scratch(files)).href,
    name: 'folder',
  }));
  const client = await startServer(scratch(measured));
  const change = (event) => client.notify('workspace/didChangeWorkspaceFolders', { event });
  const verdict = async () => {
    await client.settled();
    return (await client.request('unproven/status', { uri: null })).verdict;
  };
  await change({ added: [other, failing], removed: [] });
  expect(await verdict()).toBe('fails');
  await Promise.all(events(other, failing).map(change));
  await client.request('unproven/reload');
  expect(await verdict()).toBe('fails');
  await change({ added: [], removed: [failing] });
  expect(await verdict()).toBe('holds');
});

it('a changed severity reaches the closed files of every folder', async () => {
  const skipping = (name: string) => scratch({ ...measured, [name]: "it.skip('parked', () => {});\n" });
  const client = await startServer(skipping('a.test.ts'));
  const added = [{ uri: pathToFileURL(skipping('b.test.ts')).href, name: 'other' }];
  await client.notify('workspace/didChangeWorkspaceFolders', { event: { added, removed: [] } });
  const severities = () => [...client.published.values()].flat().map(({ severity }) => severity);
  await expect.poll(severities).toEqual([2, 2]);
  await client.settled();
  await client.notify('unproven/configure', { severity: { skip: 'error' } });
  await expect.poll(severities).toEqual([1, 1]);
});
