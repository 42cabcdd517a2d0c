import { join } from 'node:path';
import { InMemoryTransport } from '@modelcontextprotocol/sdk/inMemory.js';
import { expect, it, onTestFinished } from 'vitest';
import { connect as serveOn } from '../../server/src/mcp/server';
import { CheckedFolder } from '../../server/src/service/checked-folder';
import { agentOn } from '../support/agent';
import { commitAll, edit, read } from '../support/cli';
import { junit } from '../support/made-reports';
import { scratch, scratchFixture, write } from '../support/scratch';
import { node } from './prove/tellers';

async function connect(from: string, flag?: '--allow-reviews', roots?: string[]) {
  const [ours, theirs] = InMemoryTransport.createLinkedPair();
  const folder = CheckedFolder.open({
    from,
    folder: '.',
    artifacts: [],
    scanOnly: false,
    strict: false,
    onProgress() {},
  });
  onTestFinished(await serveOn(folder, { version: '1', allowsReviews: flag !== undefined }, ours));
  return agentOn(theirs, roots);
}

it('pages through every finding and gap once, and answers from the disk as it is now', async () => {
  const folder = scratchFixture('shop');
  const { call } = await connect(folder);
  const pages = async (tool, itemsOf, offset = 0) => {
    const page = await call(tool, { limit: 7, offset });
    return [...itemsOf(page), ...(page.nextOffset === undefined ? [] : await pages(tool, itemsOf, page.nextOffset))];
  };
  const { total } = await call('check');
  const ids = await pages('check', ({ findings }) => findings.map(({ id }) => id));
  const explained = await pages('explain', ({ gaps }) => gaps.flatMap(({ findings }) => findings.map(({ id }) => id)));
  expect([ids.length, new Set(ids).size]).toEqual([total, total]);
  expect(explained.toSorted((a, b) => a.localeCompare(b))).toEqual(ids.toSorted((a, b) => a.localeCompare(b)));

  for (const amount of [1, 2, 1]) {
    write(folder, { 'test/new.test.ts': "it.skip('later', () => {});\n".repeat(amount) });
    expect((await call('check')).total).toBe(total + amount);
  }
});

it('offers reviews only when told to, and takes no command and no path outside the project', async () => {
  const folder = scratchFixture('shop');
  const plain = await connect(folder);
  expect(plain.names.filter((name) => ['mark', 'allow'].includes(name))).toEqual([]);
  await expect(plain.call('run', { command: ['node', '-v'] })).rejects.toThrow(/command/);
  await expect(plain.call('run', { paths: [{ path: '..' }] })).rejects.toThrow(/no file or folder of this project/);
  for (const tool of ['explain', 'retest'])
    await expect(plain.call(tool, { targets: ['..'] })).rejects.toThrow(/outside the project/);
  const outside = join(scratch({ 'a.js': 'a' }), 'a.js');
  expect(await plain.call('try', { file: outside, replace: 'a', with: 'b' })).toMatchObject({
    verdict: 'no-verdict',
    message: expect.stringMatching(/project/),
  });

  const { call } = await connect(folder, '--allow-reviews');
  const first = async (kind) => (await call('check', { kinds: [kind] })).findings[0].id;
  const [{ failing }, reason] = [await call('check'), 'Reviewed and found harmless.'];
  await expect(call('mark', { ids: [await first('survivor')], reason: 'short' })).rejects.toThrow(/15 characters/);
  const { files } = await call('mark', { ids: [await first('survivor')], reason });
  expect(read(folder, files[0])).toContain(reason);
  await call('allow', { ids: [await first('skip')], reason, owner: 'a', runsForReal: 'none' });
  expect((await call('check')).failing).toBe(failing - 2);
});

it('keeps to the changed lines for one call, and not for the next', async () => {
  const folder = scratchFixture('shop');
  commitAll(folder);
  write(folder, { 'test/new.test.ts': "it.skip('later', () => {});\n" });
  const { call } = await connect(folder);
  const totals = [
    (await call('check')).total,
    (await call('check', { changed: 'HEAD' })).total,
    (await call('check')).total,
  ];
  expect([totals[1], totals[2] > 50]).toEqual([1, true]);
  expect(totals[2]).toBe(totals[0]);
});

it("runs the project's own command, tries faults against it, and re-tests mutants", async () => {
  const folder = scratchFixture('shop', {
    'unproven.toml': '[run]\ntests = ["node", "runner.cjs"]\n',
    'fee.cjs': 'module.exports = 1 + 1;\n',
    'runner.cjs': `require('node:assert').equal(require('./fee.cjs'), 2); console.log('ok');
require('node:fs').writeFileSync('junit.xml', ${JSON.stringify(junit('test/cart.test.ts', { fee: 'passed' }))});`,
  });
  commitAll(folder);
  const { call } = await connect(folder);
  const progress = [];
  expect(await call('run', { kinds: ['tests'] }, { onprogress: (news) => progress.push(news) })).toMatchObject({
    outcome: 'done',
    steps: [{ reports: 1 }],
  });
  expect(progress[0]).toMatchObject({ progress: 1, message: expect.stringContaining('Running the tests') });
  const verdictOf = async (input) => (await call('try', input)).verdict;
  expect(await verdictOf({ file: 'fee.cjs', replace: '+', with: '-' })).toBe('noticed');
  expect(await verdictOf({ file: 'fee.cjs', replace: '1 + 1', with: '2' })).toBe('not-noticed');
  edit(folder, 'fee.cjs', (text) => `${text}\n`);
  expect([await verdictOf({ saved: true }), await verdictOf({ revert: 'HEAD' })]).toEqual(['no-verdict', 'no-verdict']);
  await expect(call('try', { file: 'fee.cjs', saved: true })).rejects.toThrow(/Give one of/);
  const { outcome, mutants, more } = await call('retest', { targets: ['src/cart.ts'], limit: 2 });
  expect([outcome, mutants.length, more]).toEqual(['survived', 2, 7]);
  edit(folder, 'fee.cjs', (text) => `console.log('No database.'); process.exit(1);\n${text}`);
  expect(await call('retest', { targets: ['src/cart.ts'] })).toMatchObject({
    outcome: 'not-run',
    problems: [{ log: expect.arrayContaining([expect.stringContaining('No database.')]) }],
  });
});

it("finds the project through the client's roots when it is started elsewhere", async () => {
  const { call } = await connect(scratch(), undefined, [scratchFixture('shop')]);
  expect((await call('check')).outcome).toBe('fails');
});

it("judges this machine's reports without the other jobs that CI requires, as the editor does", async () => {
  const folder = scratch({
    'unproven.toml': '[jobs]\nrequired = ["windows"]\n',
    'a.test.js': "it('a', () => {});\n",
    'junit.xml': junit('a.test.js', { a: 'passed' }),
  });
  expect(await (await connect(folder)).call('check')).toMatchObject({ outcome: 'holds' });
});

it('proves a change in one call, from a folder of the project', async () => {
  const folder = scratch({ ...node.files, ...node.source([]), ...node.tests({}) });
  commitAll(folder);
  write(folder, { ...node.source([['big', 'n', 'n > 9']]), ...node.tests({ big: [[1], [10]] }) });
  expect(await (await connect(join(folder, 'test'))).call('prove')).toMatchObject({
    outcome: 'fails',
    details: expect.stringContaining('+ return n >= 9;'),
    findings: [{ file: 'src/shop.js', line: 2 }],
    results: { tested: 3, reused: 0, due: 0 },
  });
  const { call } = await connect(folder);
  for (const target of ['src', join(folder, 'src')])
    expect(await call('prove', { targets: [target] })).toMatchObject({ outcome: 'fails', failing: 1 });
});
