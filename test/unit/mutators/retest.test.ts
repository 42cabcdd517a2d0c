import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import type { Mutant } from '../../../server/src/model/finding';
import { runRetest } from '../../../server/src/workspace/process/retest';
import { memoryFiles } from '../../support/memory-files';
import { scratch } from '../../support/scratch';
import { isRunning } from './running';
import { mutant, syntax } from './support';

const source = '// Fees.\nexport const free = (total) => total > 50;\n';
const target = mutant({
  file: 'web/src/fee.js',
  toolFolder: 'web',
  range: { start: 40, end: 50 },
  replacement: 'total >= 50',
});
const strykerScript = 'node_modules/@stryker-mutator/core/bin/stryker.js';

/** A stand-in for Stryker, made by hand. It prints its config, makes a sandbox, and then does as `then` says. */
function standIn(then: string) {
  return `const fs = require('node:fs');
import(require('node:url').pathToFileURL(process.argv[3])).then(({ default: config }) => {
  console.log(JSON.stringify(config));
  fs.mkdirSync(config.tempDirName + '/sandbox', { recursive: true });
  const report = (...mutants) => fs.writeFileSync(config.jsonReporter.fileName, JSON.stringify({
    schemaVersion: '1.0', thresholds: { high: 80, low: 60 }, framework: { name: 'StrykerJS' },
    testFiles: { 'test/a.test.js': { tests: [{ id: 'a', name: 'a' }] }, 'test/b.test.js': { tests: [{ id: 'b', name: 'b' }] } },
    files: { 'src/fee.js': { language: 'javascript', source: ${JSON.stringify(source)}, mutants: mutants.map((fields, id) => ({
      id: String(id), mutatorName: 'EqualityOperator', replacement: '/* c */total >= 50', coveredBy: ['a', 'b'],
      location: { start: { line: 2, column: 32 }, end: { line: 2, column: 42 } }, ...fields })) } },
  }));
  ${then}
});`;
}

async function retest(
  then: string | null,
  more: Record<string, string> = {},
  fields: Partial<Mutant> = {},
  onLine?: (line: string, cancel: AbortController) => void,
) {
  const files = {
    'web/src/fee.js': source,
    'web/test/a.test.js': '',
    'web/test/b.test.js': '',
    'web/c.spec.js': '',
    ...more,
  };
  const root = scratch({ ...files, ...(then !== null && { [strykerScript]: standIn(then) }) });
  const listing = () => readdirSync(root, { recursive: true }).map(String).sort();
  const before = listing();
  const cancel = new AbortController();
  const lines: string[] = [];
  const takeLine = (line: string) => {
    lines.push(line);
    onLine?.(line, cancel);
  };
  const asked = { ...target, ...fields };
  const { verdicts, problems } = await runRetest({
    root,
    files: memoryFiles(files),
    syntax,
    targets: [asked],
    neighbours: [],
    signal: cancel.signal,
    onProgress: takeLine,
    onLine: takeLine,
  });
  expect(listing()).toEqual(before);
  const config = JSON.parse(lines.find((line) => line.startsWith('{')) ?? 'null');
  expect(config !== null && existsSync(dirname(config.jsonReporter.fileName))).toBe(false);
  const verdict = verdicts.get(asked)!;
  const result = { ...verdict, ...problems[0], testFiles: verdict.outcome === 'killed' ? verdict.testFiles : [] };
  return { result, lines, config, root };
}

describe('with a stand-in for Stryker', () => {
  test("the project's config is kept, but for what would write in the project or run more", async () => {
    const own = {
      testRunner: 'jest',
      inPlace: true,
      incremental: true,
      tempDirName: 'tmp',
      reporters: ['dashboard'],
      mutator: { plugins: ['x'] },
    };
    const { config, lines, root } = await retest("report({ status: 'Survived' })", {
      'web/stryker.conf.json': JSON.stringify(own),
    });
    expect(lines[0]).toBe('Running Stryker');
    expect(config).toMatchObject({
      testRunner: 'jest',
      inPlace: false,
      incremental: false,
      reporters: ['json', 'progress-append-only'],
      mutate: ['src/fee.js:2:31-2:41'],
      ignorePatterns: ['tmp', '.unproven'],
      mutator: { plugins: ['x'] },
      thresholds: { break: null },
    });
    expect(config.mutator.excludedMutations).toContain('BlockStatement');
    expect(config.mutator.excludedMutations).not.toContain('EqualityOperator');
    expect(JSON.stringify(config)).not.toContain(root);
  });

  test('the config that the report names comes first, if it lies in the project', async () => {
    const configs = {
      'web/stryker.config.mjs': 'export default { from: "default" };',
      'web/ci.cjs': 'module.exports = { from: "ci" };',
    };
    const from = async (configFile: string) =>
      (await retest('', { ...configs, 'report.json': JSON.stringify({ config: { configFile } }) })).config.from;
    expect([await from('ci.cjs'), await from('../../ci.cjs')]).toEqual(['ci', 'default']);
  });

  test.for([
    ["{ status: 'Killed', killedBy: ['b'] }", 'killed', ['web/test/b.test.js']],
    ["{ status: 'Timeout' }", 'killed', ['web/test/a.test.js', 'web/test/b.test.js']],
    ["{ status: 'Killed', coveredBy: [] }", 'killed', ['web/test/a.test.js', 'web/test/b.test.js', 'web/c.spec.js']],
    ["{ status: 'Killed', replacement: 'total <= 50' }, { status: 'Survived' }", 'survived', []],
    ["{ status: 'NoCoverage' }", 'survived', []],
    ["{ status: 'Killed', mutatorName: 'Other' }", 'not-run', []],
    ["{ status: 'CompileError' }", 'not-run', []],
    ["{ status: 'Ignored' }", 'not-run', []],
    ["{ status: 'Pending' }", 'not-run', []],
  ] as const)('%s is %s', async ([mutants, outcome, testFiles]) => {
    expect((await retest(`report(${mutants})`)).result).toMatchObject({ outcome, testFiles });
  });

  test('a failing first run is no kill, and shows what the tool said', async () => {
    expect((await retest("console.error('a test failed'); process.exitCode = 1")).result).toMatchObject({
      outcome: 'not-run',
      message: expect.stringContaining('wrote no report'),
      log: expect.arrayContaining(['a test failed']),
      command: 'npx --no stryker run --mutate src/fee.js:2:31-2:41 --reporters clear-text --force',
      testFiles: [],
    });
  });

  test('a source that changes meanwhile voids the result', async () => {
    const { result, root } = await retest("fs.appendFileSync('src/fee.js', 'free(1)'); report({ status: 'Killed' })");
    expect(result).toMatchObject({ outcome: 'not-run', message: expect.stringContaining('changed while Stryker ran') });
    expect(readFileSync(join(root, target.file!), 'utf8')).toContain('free(1)');
  });

  test('cancelling leaves no process and no file', async () => {
    const { result, lines } = await retest(
      'console.log(process.pid); setInterval(() => {}, 1000)',
      {},
      {},
      (line, cancel) => {
        if (/^\d+$/.test(line)) cancel.abort();
      },
    );
    expect(result).toMatchObject({ outcome: 'not-run', message: 'The re-test was cancelled.' });
    expect(isRunning(Number(lines.at(-1)))).toBe(false);
  });
});

test.for([
  [{}, 'Stryker is not installed'],
  [{ outdated: true }, "cannot be found in today's source"],
  [{ range: null }, "cannot be found in today's source"],
  [{ toolFolder: 'other' }, "cannot be found in today's source"],
  [{ tool: 'Infection' }, 'cannot run Infection'],
] as const)('%o is not run', async ([fields, words]) => {
  expect((await retest(null, {}, fields)).result).toMatchObject({
    outcome: 'not-run',
    message: expect.stringContaining(words),
  });
});
