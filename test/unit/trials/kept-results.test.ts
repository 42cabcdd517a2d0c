import { rmSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { commitAll, edit, git, judged, read, unproven } from '../../support/cli';
import { openLive } from '../../support/live';
import { stryker } from '../../support/made-reports';
import { scratch, setAge, write } from '../../support/scratch';
import { meaningOf, mutantsOf, tried } from '../../support/trials';

const source = 'exports.over = (a, b) => a > b;\nexports.under = (a, b) => a < b;\n';
const head =
  "const { test } = require('node:test');\nconst { holds } = require('./helper.js');\nconst shop = require('../src/shop.js');\n";
const helper = (isBlunt: boolean) =>
  `exports.holds = (value) => require('node:assert').ok(${isBlunt ? 'true || ' : ''}value);\n`;
const overTest = (at: number) => `test('over', () => holds(!shop.over(${at}, 1)));\n`;
const underTest = "test('under', () => require('./cases.json').forEach((n) => holds(!shop.under(n, 1))));\n";

function project() {
  const report = stryker({ 'src/shop.js': [source, ['a > b', 'a >= b', 'Survived'], ['a < b', 'a <= b', 'Survived']] });
  const folder = scratch({
    'package.json': '{"scripts": {"test": "node --test test/*.test.js"}}',
    '.gitignore': 'reports\n',
    'src/shop.js': source,
    'src/other.js': source,
    'test/shop.test.js': head + overTest(0) + underTest,
    'test/helper.js': helper(false),
    'test/cases.json': '[2]',
    'reports/mutation.json': report,
  });
  commitAll(folder, 60);
  return folder;
}

async function withKill() {
  const folder = project();
  write(folder, { 'test/shop.test.js': head + overTest(1) + underTest });
  expect((await unproven(folder, 'retest')).stdout).toContain('1 killed, 1 still undetected');
  return folder;
}

const state = async (folder: string) => {
  const { places, mutation, outdatedReports } = await judged(folder);
  return {
    survivors: places('survivor'),
    due: mutation.due,
    isOutdated: outdatedReports.includes('.unproven/results'),
  };
};

test.for<[string, string, (text: string) => string]>([
  ['another test in its file', 'test/shop.test.js', (text) => `${text}test('more', () => holds(1));\n`],
  ['a formatter in its file', 'test/shop.test.js', (text) => text.replaceAll("'", '"').replaceAll(';\n', '\n\n')],
  ['a comment in its function', 'src/shop.js', (text) => text.replace('=> a > b', '=> /* Strictly. */ a > b')],
])('a kill outlasts %s', async ([, file, change]) => {
  const folder = await withKill();
  edit(folder, file, change);
  expect(await state(folder)).toMatchObject({ survivors: ['src/shop.js:2'], due: 0 });
});

test.for<[string, string, (text: string) => string]>([
  ['its test', 'test/shop.test.js', (text) => text.replace('(1, 1)', '(1, 2)')],
  ['a helper', 'test/helper.js', () => helper(true)],
  ['a data file', 'test/cases.json', () => '[3]'],
  ['the settings', 'package.json', (text) => text.replace('--test', '--no-warnings --test')],
])('a kill is due, and no survivor, after a change to %s', async ([, file, change]) => {
  const folder = await withKill();
  edit(folder, file, change);
  expect(await state(folder)).toEqual({ survivors: ['src/shop.js:2'], due: 1, isOutdated: true });
  expect((await unproven(folder, 'check')).stdout).toMatch(/was killed; test it again/);
  expect(await (await openLive(folder)).hover('src/shop.js', 'a > b')).toMatch(/Was killed; test it again[^]*a >= b/);
  await unproven(folder, 'retest');
  expect(await state(folder)).toMatchObject({ due: 0, isOutdated: false });
});

test('another worktree has the verdicts, and a damaged store costs only them', async () => {
  const folder = await withKill();
  commitAll(folder);
  const other = join(scratch(), 'tree');
  git(folder, ['worktree', 'add', '--detach', other]);
  write(other, { 'reports/mutation.json': read(folder, 'reports/mutation.json') });
  setAge(join(other, 'reports/mutation.json'), 30);
  expect((await state(other)).survivors).toEqual(['src/shop.js:2']);
  rmSync(join(folder, '.unproven/results/1'), { recursive: true });
  write(folder, { '.unproven/results/1/a-1-b': 'rubbish\n{"kind":' });
  expect((await state(folder)).survivors).toEqual(['src/shop.js:1', 'src/shop.js:2']);
});

test('with results stored, a keystroke leaves the other files as they were judged', async () => {
  const { live } = await openLive(await withKill());
  const before = (await live.view('src/shop.js')).result;
  for (const file of ['src/other.js', 'test/shop.test.js']) live.bufferChanged(file, '// Typing.\n');
  await live.settled();
  expect((await live.view('src/shop.js')).result).toBe(before);
});

const steps: Record<string, (folder: string) => void> = {
  sharpen: (folder) => write(folder, { 'test/shop.test.js': head + overTest(1) + underTest }),
  blunt: (folder) => write(folder, { 'test/shop.test.js': head + overTest(0) + underTest }),
  dropTest: (folder) => write(folder, { 'test/shop.test.js': head + underTest }),
  addFile: (folder) => write(folder, { 'test/more.test.js': head + overTest(1) }),
  dropFile: (folder) => rmSync(join(folder, 'test/more.test.js'), { force: true }),
  bluntHelper: (folder) => write(folder, { 'test/helper.js': helper(true) }),
  mendHelper: (folder) => write(folder, { 'test/helper.js': helper(false) }),
  addRow: (folder) => write(folder, { 'test/cases.json': '[2, 1]' }),
  dropRow: (folder) => write(folder, { 'test/cases.json': '[2]' }),
  switchBranch(folder) {
    commitAll(folder);
    git(folder, [
      'checkout',
      '--quiet',
      git(folder, ['branch', '--show-current']).trim() === 'main' ? 'other' : 'main',
    ]);
  },
};

test('after any edits and switches, each result that is kept as current equals a fresh trial', {
  timeout: 200_000,
}, async () => {
  const fresh = new Map<string, Promise<string[]>>();
  let compared = 0;
  const step = fc.tuple(fc.constantFrom(...Object.keys(steps), 'switchBranch'), fc.boolean());
  await fc.assert(
    fc.asyncProperty(fc.array(step, { minLength: 8, maxLength: 8 }), async (sequence) => {
      const folder = project();
      git(folder, ['branch', 'other']);
      for (const [name, retests] of [['sharpen', true] as const, ...sequence]) {
        steps[name](folder);
        if (retests) await unproven(folder, 'retest');
        const mutants = await mutantsOf(folder, 'src/shop.js');
        const edits = mutants.map(({ range, replacement }) => ({ ...range, text: replacement }));
        git(folder, ['add', '--all']);
        const tree = git(folder, ['write-tree']);
        for (const [at, { verdict }] of mutants.entries()) {
          if (verdict?.isDue !== false) continue;
          if (!fresh.has(tree))
            fresh.set(
              tree,
              tried(folder, 'src/shop.js', edits, { cold: true }).then((all) =>
                all.map(({ status }) => meaningOf(status)),
              ),
            );
          expect(meaningOf(verdict.status)).toBe((await fresh.get(tree))[at]);
          compared++;
        }
      }
    }),
    { numRuns: 2, endOnFailure: true },
  );
  expect(compared).toBeGreaterThan(12);
});
