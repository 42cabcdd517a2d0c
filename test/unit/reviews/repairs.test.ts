import { mkdirSync, renameSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { planRenames } from '../../../server/src/service/fix';
import { commitAll, edit, git, judged, read, unproven } from '../../support/cli';
import { openLive } from '../../support/live';
import { stryker } from '../../support/made-reports';
import { scratch, write } from '../../support/scratch';
import { after, allowList, entry, ledger, reason } from './project';

const code = 'export const low = (a) => a > 1;\n';
const mutation = (file, source = code, original = 'a > 1') =>
  stryker({ [file]: [source, [original, original.replace('>', '>='), 'Survived']] });
const exclusions = '.cargo/mutants.toml';
const pinned = (place) =>
  `exclude_re = [\n    # ${reason}\n    '^${place}: replace > with >= in fee$', # code: a > 1\n]\n`;
const rust = 'pub fn fee(a: u8) -> bool {\n    a > 1\n}\n';

/** A project with one review of each kind. */
async function reviewed() {
  const folder = scratch({
    'src/a.ts': code,
    'test/a.test.ts': "it.skip('slow', () => {});\n",
    'Cargo.toml': '[package]\nname = "shop"\n',
    'src/fee.rs': rust,
    [exclusions]: pinned('src/fee\\.rs:2:7'),
    'reports/mutation/mutation.json': mutation('src/a.ts'),
  });
  const { of } = await judged(folder);
  await unproven(folder, 'mark', of('survivor')[0].id, '--in', 'ledger', '--reason', reason);
  await unproven(folder, 'allow', of('skip')[0].id, '--reason', reason, '--owner', 'a', '--runs-for-real', 'b');
  expect((await judged(folder)).of('review')).toEqual([]);
  return folder;
}
const lists = (folder) =>
  [`test/${allowList}`, `test/${ledger}`, exclusions].map((file) => read(folder, file)).join('');

describe('check --fix', () => {
  test.each(['left as they are', 'staged', 'committed twice'])('follows renames that are %s', async (how) => {
    const folder = await reviewed();
    const before = lists(folder);
    commitAll(folder);
    const names = ['src/a.ts', 'test/a.test.ts', 'src/fee.rs'];
    const moved = (name, prefix) => name.replace('/', `/${prefix}_`);
    for (const name of names) renameSync(`${folder}/${name}`, `${folder}/${moved(name, 'mid')}`);
    if (how === 'committed twice') commitAll(folder);
    for (const name of names) renameSync(`${folder}/${moved(name, 'mid')}`, `${folder}/${moved(name, 'new')}`);
    if (how === 'staged') git(folder, ['add', '--all']);
    if (how === 'committed twice') commitAll(folder);
    write(folder, { 'reports/mutation/mutation.json': mutation('src/new_a.ts') });
    expect((await judged(folder)).status).toBe(1);
    const { status, stderr } = await unproven(folder, 'check', '--fix');
    expect([status, stderr]).toEqual([0, expect.stringContaining('Followed 3 renamed files')]);
    expect(lists(folder)).toBe(before.replace(/(src|test)\/(a|fee)/g, '$1/new_$2'));
  });

  test('re-pins a shifted exclusion and removes dead entries, and a second run changes nothing', async () => {
    const folder = await reviewed();
    edit(folder, 'src/fee.rs', (text) => `// Fees.\n${text}`);
    edit(
      folder,
      `test/${allowList}`,
      (text) =>
        `${text}\n${entry('native', 'path = "x.rs"', 'pattern = "*"')}\n${entry('native', 'path = "y.rs"', 'pattern = "*"')}`,
    );
    expect((await unproven(folder, 'check', '--fix')).stderr).toMatch(
      /Re-pinned 1 exclusion.*\nRemoved 2 dead entries/,
    );
    expect([read(folder, exclusions), read(folder, `test/${allowList}`).match(/^\[\[.*/gm)]).toEqual([
      pinned('src/fee\\.rs:3:7'),
      ['[[skip]]'],
    ]);
    expect((await unproven(folder, 'check', '--fix')).stderr).toBe('');
  });

  test('keeps what needs a decision: an entry whose file may have moved, and an exclusion of changed code', async () => {
    const folder = await reviewed();
    const before = lists(folder);
    mkdirSync(`${folder}/test/unit`);
    renameSync(`${folder}/test/a.test.ts`, `${folder}/test/unit/a.test.ts`);
    edit(folder, 'src/fee.rs', (text) => `\n${text.replace('> 1', '> 2')}`);
    expect([(await unproven(folder, 'check', '--fix')).status, lists(folder)]).toEqual([1, before]);
  });
});

test('renaming a folder plans edits for paths and patterns under it, and for nothing else', async () => {
  const entries = (folder) =>
    entry('native', `path = "${folder}/*.rs"`, 'pattern = "*"') +
    entry('skip', 'component = "n/a"', `test = "${folder}/a.py::test_[[]1]*"`);
  const others =
    entry('native', 'path = "tests2/*.rs"', 'pattern = "*"') + entry('skip', 'component = "pg"', 'test = "tests/x"');
  const fault = (folder) => `[[fault]]\nfile = "${folder}/a.py"\nreplace = "a"\nwith = "b"\nreason = "${reason}"\n`;
  const files = { [allowList]: entries('tests') + others, 'faults.toml': fault('tests') };
  const { live } = await openLive(scratch(files));
  const edits = planRenames(await live.analysed(), new Map([['tests', 'checks[1]']]));
  expect(after(files, { edits })).toEqual({
    [allowList]: entries('checks[[]1]') + others,
    'faults.toml': fault('checks[1]'),
  });
});

describe('a lapsed ledger entry', () => {
  const lapsed = async () => {
    const folder = await reviewed();
    edit(folder, 'src/a.ts', (text) => text.replace('> 1', '> 2'));
    write(folder, { 'reports/mutation/mutation.json': mutation('src/a.ts', code.replace('> 1', '> 2'), 'a > 2') });
    return { folder, ...(await judged(folder)) };
  };

  test('is removed by reopen', async () => {
    const { folder, of } = await lapsed();
    expect((await unproven(folder, 'reopen', of('review')[0].id)).status).toBe(0);
    expect(read(folder, `test/${ledger}`)).not.toContain('[[mutant]]');
  });

  test('is replaced by marking again', async () => {
    const { folder, of } = await lapsed();
    await unproven(folder, 'mark', of('survivor')[0].id, '--in', 'ledger', '--reason', reason);
    expect([(await judged(folder)).status, read(folder, `test/${ledger}`).match(/^original.*/gm)]).toEqual([
      0,
      ['original = "a > 2"'],
    ]);
  });
});
