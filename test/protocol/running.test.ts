import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import { fromLinkArgument } from '../../server/src/protocol';
import { commitAll, read } from '../support/cli';
import { startServer } from '../support/language-client';
import { junit, lcov } from '../support/made-reports';
import { scratch, write } from '../support/scratch';
import { project, source } from '../unit/try/project';

const onLine = (line: number, from = 0, to = from) => ({
  start: { line: line - 1, character: from },
  end: { line: line - 1, character: to },
});

describe("running the project's tools", () => {
  const settings = '[run]\ntests = ["node", "check.js"]\ncoverage = ["node", "check.js"]\n';
  const writing = (code: string) => project({ 'unproven.toml': settings, 'check.js': code });

  it('shows the marks of the reports that they write', async () => {
    const reports = { 'lcov.info': lcov({ 'src/fee.js': [0] }), 'junit.xml': junit('check.js', { free: 'passed' }) };
    const code = `for (const one of Object.entries(${JSON.stringify(reports)})) require('fs').writeFileSync(...one);`;
    const client = await startServer(writing(code));
    expect(await client.request('unproven/run', { what: 'tests' })).toMatchObject({
      outcome: 'done',
      message: '1 test passed. Coverage is 0% (0/1 lines).',
    });
    expect((await client.findings(['uncovered'])).map(({ place }) => place)).toEqual(['src/fee.js:1']);
  });

  it('gives the command that installs what is missing', async () => {
    const files = { 'package.json': '{ "devDependencies": { "jest": "29" } }', 'a.test.js': "it('a', () => {});" };
    const client = await startServer(scratch(files));
    expect(await client.request('unproven/run', { what: 'tests' })).toMatchObject({ install: 'npm install' });
  });

  it('refuses a second run, and a shutdown ends the first', async () => {
    const folder = writing("require('fs').writeFileSync('started', ''); setTimeout(() => {}, 100_000);");
    const client = await startServer(folder);
    const first = client.request('unproven/run', { what: 'tests' });
    await vi.waitUntil(() => existsSync(join(folder, 'started')), 60_000);
    expect(await client.request('unproven/run', { what: 'tests' })).toEqual({
      refused: 'A run is going on. Wait for it, or cancel it.',
    });
    const [answer] = await Promise.all([first, client.stop()]);
    expect(answer.outcome).toBe('cancelled');
  });

  it('says why there is nothing to mutate', async () => {
    const client = await startServer(scratch({ 'a.js': 'const rate = 1;\n' }));
    const location = { uri: client.uriOf('a.js'), range: onLine(1) };
    expect((await client.request('unproven/run', { what: 'function', location })).refused).toMatch(
      /^Line 1 of a\.js is in no function/,
    );
    expect(await client.request('unproven/run', { what: 'file' })).toEqual({
      refused: 'Open a source file of this workspace first.',
    });
  });
});

describe('trying', () => {
  it('a fault in the selection, which can be saved and replayed', async () => {
    const folder = project();
    const client = await startServer(folder);
    await client.settled();
    const at = source.indexOf('>', source.indexOf('total >'));
    const tried = (replacement: string) =>
      client.request('unproven/tryFault', {
        uri: client.uriOf('src/fee.js'),
        range: onLine(1, at, at + 1),
        replacement,
      });
    expect((await tried('>=')).verdict).toBe('not-noticed');
    const { verdict, trial } = await tried('<');
    expect([verdict, read(folder, 'src/fee.js')]).toEqual(['noticed', source]);

    const reason = 'Small orders would be free.';
    await client.apply((await client.request('unproven/planSaveFault', { trial, reason })).edits);
    expect(client.textOf('faults.toml')).toContain(reason);
    write(folder, { 'faults.toml': client.textOf('faults.toml') });
    const link = /command:unproven\.replayFault\?([^)\s]+)/.exec(await client.hover('src/fee.js', 1, at + 1))[1];
    const [fault] = fromLinkArgument(JSON.parse(decodeURIComponent(link))[0]);
    expect((await client.request('unproven/replayFault', fault)).verdict).toBe('noticed');
    expect((await client.request('unproven/planSaveFault', { trial: 99, reason })).refused).toMatch(
      /is no longer kept/,
    );
  });

  it('the new tests on the old code, with an answer on each', async () => {
    const folder = scratch({ 'package.json': '{"scripts": {"test": "node --test"}}', 'src/fee.js': source });
    commitAll(folder);
    const testOf = (total: number) =>
      `test('${total}', () => require('node:assert')(require('../src/fee.js').free(${total})));\n`;
    write(folder, {
      'src/fee.js': source.replace('> 50', '>= 50'),
      'test/fee.test.js': `const test = require('node:test');\n${testOf(50)}${testOf(90)}`,
    });
    const client = await startServer(folder);
    const { tests } = await client.request('unproven/tryRevert', { folder: client.uriOf('src/fee.js'), ref: 'HEAD' });
    expect(tests.map(({ location, outcome }) => `${location.range.start.line + 1} ${outcome}`).sort()).toEqual([
      '2 red',
      '3 green',
    ]);
  });
});
