import { cpSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { commitAll, edit, judged, read, unproven } from '../../support/cli';
import { openLive } from '../../support/live';
import { scratch, setAge, write } from '../../support/scratch';
import { junit, lcov, project, source, writing } from './made-tool';

const both = { 'coverage/lcov.info': lcov, 'junit.xml': junit() };

/** Runs a job in one clone, and gives the folder that it would upload. */
async function uploaded(job: string, command = writing(both), out = join(scratch(), 'upload')) {
  await unproven(project(), 'run', '--job', job, '--out', out, '--', ...command);
  return out;
}

/** Where an export has its copy of a report. */
const copyOf = (out: string, report: string) =>
  readdirSync(out, { recursive: true }).find((path) => String(path).endsWith(report)) as string;

function setAges(folder: string, minutes: readonly number[]) {
  const entries = readdirSync(folder, { recursive: true }).map(String).sort();
  for (const [at, entry] of entries.entries()) setAge(join(folder, entry), minutes[at % minutes.length]);
}

const ages = fc.array(fc.integer({ min: -3000, max: 3000 }), { minLength: 12, maxLength: 12 });

describe('whatever the times of the files', () => {
  const verdictOf = async (folder: string, ...args: string[]) => {
    const result = await judged(folder, '--strict', ...args);
    return [result.status, result.places('uncovered')];
  };

  test.for([
    ['the same source is current', source, [0, ['src/fee.js:3']]],
    ['other line ends are the same source', source.replaceAll('\n', '\r\n'), [0, ['src/fee.js:3']]],
    ['other source is outdated', source.replace('5;', '6;'), [1, ['src/fee.js:3?']]],
  ] as const)('%s', async ([, text, expected]) => {
    const [out, clone, found] = [
      await uploaded('linux'),
      project({ 'src/fee.js': text }),
      project({ 'src/fee.js': text }),
    ];
    cpSync(out, join(found, 'downloads/linux'), { recursive: true });
    const here = project();
    await unproven(here, 'run', '--', ...writing(both));
    write(here, { 'src/fee.js': text });
    const property = fc.asyncProperty(ages, async (minutes) => {
      for (const folder of [out, clone, found, here]) setAges(folder, minutes);
      expect([await verdictOf(clone, '--artifact', out), await verdictOf(found), await verdictOf(here)]).toEqual([
        expected,
        expected,
        expected,
      ]);
    });
    await fc.assert(property, { numRuns: 6 });
  });

  test('an edit made while the tool ran is outdated', async () => {
    const folder = project();
    await unproven(folder, 'run', '--', ...writing({ 'src/fee.js': source.replace('5;', '6;'), ...both }));
    setAge(join(folder, 'src/fee.js'), 60);
    expect(await verdictOf(folder)).toEqual([1, ['src/fee.js:3?']]);
  });

  test("marks follow later edits, by the text at the stamp's commit", async () => {
    const folder = project({ '.gitignore': 'coverage\njunit.xml\n' });
    commitAll(folder);
    await unproven(folder, 'run', '--', ...writing(both));
    edit(folder, 'src/fee.js', (text) => `const limit = 50;\n${text}`);
    commitAll(folder, 600);
    expect(await verdictOf(folder)).toEqual([1, ['src/fee.js:4']]);
  });
});

describe('an uploaded folder', () => {
  test.for([
    [
      'a report that differs',
      (out) => edit(out, copyOf(out, 'lcov.info'), (text) => text.replace('3,0', '3,1')),
      'differs from the digest',
    ],
    [
      'a report that is missing',
      (out) => rmSync(join(out, copyOf(out, 'junit.xml'))),
      'is missing, though its stamp names it',
    ],
    [
      'a later version',
      (out) => edit(out, 'unproven-stamp.json', (text) => text.replace(/"version": ?2/, '"version": 3')),
      'It has version 3',
    ],
    ['a cut stamp', (out) => edit(out, 'unproven-stamp.json', (text) => text.slice(0, 99)), 'cut short'],
    [
      'a path that leaves the folder',
      (out) => edit(out, 'unproven-stamp.json', (text) => text.replaceAll('/junit.xml"', '/../../../junit.xml"')),
      'form of a stamp',
    ],
  ] as const)('cannot be judged with %s', async ([, damage, words]) => {
    const found = project();
    const out = await uploaded('linux', undefined, join(found, 'downloads'));
    damage(out);
    const expected = { status: 2, stdout: expect.stringContaining(words) };
    expect(await unproven(project(), 'check', '--artifact', out)).toMatchObject(expected);
    expect(await unproven(found, 'check')).toMatchObject(expected);
  });

  test('a report that is named by itself is still checked against its stamp', async () => {
    const out = await uploaded('linux');
    edit(out, copyOf(out, 'lcov.info'), (text) => text.replace('3,0', '3,1'));
    expect((await unproven(project(), 'check', '--artifact', join(out, copyOf(out, 'lcov.info')))).status).toBe(2);
  });

  test('a command that failed is one finding, also when its reports look clean', async () => {
    const messages = async (command) =>
      (await judged(project(), '--artifact', await uploaded('linux', command))).of('run').map(({ message }) => message);
    expect(await messages(writing(both, 3))).toEqual([expect.stringContaining('ended with status 3')]);
    expect(await messages(writing({ ...both, 'junit.xml': junit('<failure/>') }, 1))).toEqual([
      expect.stringContaining('1 test failed'),
    ]);
  });

  test("a command that wrote nothing stops the gate, though another job's reports are clean", async () => {
    const named = [await uploaded('linux'), await uploaded('windows', writing({}, 1))].flatMap((out) => [
      '--artifact',
      out,
    ]);
    expect(await unproven(project(), 'check', ...named)).toMatchObject({
      status: 2,
      stdout: expect.stringContaining('wrote no report'),
    });
  });

  test('a second run of the job adds to it, and a run of other source replaces it', async () => {
    const [folder, out] = [project(), scratch()];
    const run = (files) => unproven(folder, 'run', '--out', out, '--', ...writing(files));
    const listed = async () =>
      (await judged(folder, '--artifact', out)).artifacts.map(({ path }) => path.replace(/.*\//, ''));
    await run({ 'junit.xml': junit() });
    await run({ 'lcov.info': lcov });
    expect(await listed()).toEqual(['junit.xml', 'lcov.info']);
    edit(folder, 'src/fee.js', (text) => text.replace('5;', '6;'));
    await run({ 'lcov.info': lcov });
    expect(await listed()).toEqual(['lcov.info']);
  });

  test('holds no argument, variable or output of the command', async () => {
    vi.stubEnv('DATABASE_PASSWORD', 'hunter2');
    const out = await uploaded('linux', [...writing(both, 3), '--', '--password=hunter2']);
    const files = readdirSync(out, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
    expect(files.map(({ parentPath, name }) => read(parentPath, name).includes('hunter2'))).toEqual([
      false,
      false,
      false,
    ]);
  });

  test('the second version of the stamp stays readable', async () => {
    const stamp = read(import.meta.dirname, 'frozen/unproven-stamp-2.json');
    const reports = JSON.parse(stamp).steps[0].reports.map(({ path, source }) => [path, both[source.path]]);
    const out = scratch({ ...Object.fromEntries(reports), 'unproven-stamp.json': stamp });
    const result = await judged(project(), '--strict', '--artifact', out);
    expect([result.status, result.places('uncovered')]).toEqual([0, ['src/fee.js:3']]);
  });

  test('the first version of the stamp stays readable', async () => {
    const out = scratch({ ...both, 'unproven-stamp.json': read(import.meta.dirname, 'frozen/unproven-stamp-1.json') });
    setAges(out, [9000]);
    const result = await judged(
      project({ 'unproven.toml': '[jobs]\nrequired = ["linux"]\n' }),
      '--strict',
      '--artifact',
      out,
    );
    expect([result.status, result.places('uncovered')]).toEqual([0, ['src/fee.js:3']]);
  });
});

test('a report that a tool has rewritten since has no stamp, and the failure is over', async () => {
  const folder = project();
  await unproven(folder, 'run', '--', ...writing(both, 3));
  expect((await judged(folder)).status).toBe(1);
  write(folder, { 'junit.xml': junit('<system-out/>') });
  expect((await judged(folder)).status).toBe(0);
});

describe('[jobs] required', () => {
  const settings = { 'unproven.toml': '[jobs]\nrequired = ["linux", "windows"]\n' };

  test("names the job that is missing. A job is its stamp's, or else its folder's", async () => {
    const [folder, downloads] = [project(settings), scratch()];
    await uploaded('linux', undefined, join(downloads, 'windows'));
    expect(await unproven(folder, 'check', '--artifact', downloads)).toMatchObject({
      status: 2,
      stdout: expect.stringContaining('no report from the job windows'),
    });
    const other = scratch({ 'windows/junit.xml': junit() });
    expect((await unproven(folder, 'check', '--artifact', downloads, '--artifact', other)).status).toBe(0);
  });

  test('a job with nothing to mutate has arrived', async () => {
    const [folder, out] = [project(settings), scratch()];
    commitAll(folder);
    await unproven(folder, 'run', '--changed', 'HEAD', '--job', 'windows', '--out', out);
    expect((await unproven(folder, 'check', '--artifact', out, '--artifact', await uploaded('linux'))).status).toBe(0);
  });

  test('does not hold up the editor, or a job that checks itself', async () => {
    const folder = project({ ...settings, ...both });
    expect((await (await openLive(folder)).live.settled()).outcome).toBe('holds');
    expect([(await judged(folder, '--job', 'linux')).status, (await judged(folder)).status]).toEqual([0, 2]);
  });
});
