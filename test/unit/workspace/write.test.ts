import { execFile, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { buildSync } from 'esbuild';
import { describe, expect, test } from 'vitest';
import { SourceText } from '../../../server/src/base/source-text';
import { withWriteLock, writeEdits } from '../../../server/src/workspace/disk/write';
import { scratch, setAge } from '../../support/scratch';

const prepend = (file, base, text = '+') => ({
  file,
  base: base === null ? null : new SourceText(base),
  edits: [{ start: 0, end: 0, text }],
});
const read = (...path) => readFileSync(join(...path), 'utf8');
const listed = (folder) =>
  readdirSync(folder, { recursive: true })
    .map((name) => String(name).replaceAll('\\', '/'))
    .sort();

describe('writeEdits', () => {
  test('edits and creates files, and leaves nothing else', async () => {
    const root = scratch({ 'a.txt': '\ufeffa\r\n' });
    await writeEdits(root, [
      prepend('a.txt', 'a\r\n', '1'),
      prepend('new/b.txt', null),
      prepend('a.txt', 'a\r\n', '2'),
    ]);
    expect([read(root, 'a.txt'), read(root, 'new/b.txt')]).toEqual(['\ufeff12a\r\n', '+']);
    expect(listed(root)).toEqual(['a.txt', 'new', 'new/b.txt']);
  });

  test('keeps the mode, and writes through a link that stays inside', async () => {
    const root = scratch({ 'run.sh': 'a' });
    chmodSync(join(root, 'run.sh'), 0o772);
    const { mode } = statSync(join(root, 'run.sh'));
    symlinkSync('run.sh', join(root, 'link'));
    await writeEdits(root, [prepend('link', 'a')]);
    expect([read(root, 'run.sh'), statSync(join(root, 'run.sh')).mode]).toEqual(['+a', mode]);
    expect(lstatSync(join(root, 'link')).isSymbolicLink()).toBe(true);
  });

  test.each([
    ['b', 'older'],
    ['b', null],
    ['gone', ''],
  ])('writes nothing when %s is not %j any more', async (file, base) => {
    const root = scratch({ a: 'a', b: 'b' });
    await expect(writeEdits(root, [prepend('a', 'a'), prepend(file, base)])).rejects.toThrow(
      `Cannot write ${file}: it has changed since the edit was planned, so try again. No file was changed.`,
    );
    expect([listed(root), read(root, 'a'), read(root, 'b')]).toEqual([['a', 'b'], 'a', 'b']);
  });

  test('takes back what it wrote when a later file fails', async () => {
    const root = scratch({ a: 'a' });
    await expect(writeEdits(root, [prepend('a', 'a'), prepend('b', null), prepend('b/c', null)])).rejects.toThrow(
      'Cannot write b/c',
    );
    expect([listed(root), read(root, 'a')]).toEqual([['a'], 'a']);
  });

  test('stays inside the root', async () => {
    const parent = scratch({ 'root/..a': 'a', 'root2/file': 'theirs' });
    const root = join(parent, 'root');
    symlinkSync(join(parent, 'root2'), join(root, 'folder'), 'junction');
    symlinkSync(join(parent, 'root2/file'), join(root, 'file'));
    symlinkSync(join(parent, 'root2/missing'), join(root, 'dangling'));
    const outside = [
      prepend('../root2/file', 'theirs'),
      prepend(join(parent, 'root2/file'), 'theirs'),
      prepend('file', 'theirs'),
      prepend('folder/deep/new', null),
    ];
    for (const edit of outside) await expect(writeEdits(root, [edit])).rejects.toThrow('it lies outside');
    await expect(writeEdits(root, [prepend('dangling', null)])).rejects.toThrow('a link to something that is missing');
    expect([listed(join(parent, 'root2')), read(parent, 'root2/file')]).toEqual([['file'], 'theirs']);
    await writeEdits(root, [prepend('..a', 'a')]);
    expect(read(root, '..a')).toBe('+a');
  });
});

describe('between processes', () => {
  function program(body) {
    const outfile = join(scratch(), 'program.cjs');
    const contents = `import { withWriteLock, writeEdits } from './write'; import { readText } from './text-files';
      const [root, name] = process.argv.slice(2); ${body}`;
    const resolveDir = join(import.meta.dirname, '../../../server/src/workspace/disk');
    buildSync({ stdin: { contents, resolveDir }, bundle: true, platform: 'node', outfile });
    return outfile;
  }

  test('the edits of several processes all land, also after a holder was killed', async () => {
    const hanger = program(
      "withWriteLock(root, () => new Promise(() => { console.log('held'); setInterval(() => {}, 1000); }));",
    );
    const writer = program(`for (const round of [1, 2, 3]) withWriteLock(root, async () => {
      const base = readText(root + '/list');
      await new Promise((done) => setTimeout(done, 5));
      await writeEdits(root, [{ file: 'list', base, edits: [{ start: 0, end: 0, text: name }] }]);
    });`);
    const root = scratch({ list: '' });
    const holder = spawn(process.execPath, [hanger, root]);
    await once(holder.stdout, 'data');
    holder.kill('SIGKILL');
    await once(holder, 'exit');
    expect(listed(root)).toEqual(['.unproven.lock', 'list']);
    await Promise.all(
      ['a', 'b', 'c', 'd'].map((name) => {
        const env = { ...process.env, TMPDIR: scratch(), TEMP: scratch(), UNPROVEN_CACHE_DIR: scratch() };
        return promisify(execFile)(process.execPath, [writer, root, name], { env });
      }),
    );
    expect(read(root, 'list').split('').sort().join('')).toBe('aaabbbcccddd');
    expect(listed(root)).toEqual(['list']);
  }, 30_000);

  /** Runs a write that does `interruption` while the new text is being flushed to disk. */
  function interruptedWrite(root, interruption) {
    const writer = program(`const fs = require('node:fs'); fs.fsyncSync = () => { ${interruption} };
      withWriteLock(root, () => writeEdits(root, [{ file: 'list', base: { text: 'a' }, edits: [{ start: 0, end: 0, text: '+' }] }]));`);
    return promisify(execFile)(process.execPath, [writer, root]);
  }

  test('a hand edit that is saved during the write is kept', async () => {
    const root = scratch({ list: 'a' });
    await expect(interruptedWrite(root, "fs.writeFileSync(root + '/list', 'by hand')")).rejects.toThrow(
      'it has changed',
    );
    expect([listed(root), read(root, 'list')]).toEqual([['list'], 'by hand']);
  });

  test('a command that is killed while it writes leaves nothing that git shows, and the next one tidies up', async () => {
    const root = scratch({ list: 'a' });
    execFileSync('git', ['init', '-q'], { cwd: root });
    await expect(interruptedWrite(root, "process.kill(process.pid, 'SIGKILL')")).rejects.toThrow('Command failed');
    expect(readdirSync(join(root, '.unproven.tmp/.git'))).toHaveLength(1);
    for (const untracked of ['-unormal', '-uall'])
      expect(String(execFileSync('git', ['status', '--porcelain', untracked], { cwd: root }))).toBe('?? list\n');
    setAge(join(root, '.unproven.lock'), 3);
    await withWriteLock(root, () => writeEdits(root, [prepend('list', 'a')]));
    expect([readdirSync(root).sort(), read(root, 'list')]).toEqual([['.git', 'list'], '+a']);
  });

  test('the lock is freed when the action throws', async () => {
    const root = scratch();
    await expect(withWriteLock(root, () => Promise.reject(new Error('no')))).rejects.toThrow('no');
    expect(listed(root)).toEqual([]);
  });

  test('the lock is taken from a holder that has long been silent', async () => {
    const root = scratch();
    const taken = await withWriteLock(root, () => {
      setAge(join(root, '.unproven.lock'), 3);
      return withWriteLock(root, async () => true);
    });
    expect(taken).toBe(true);
  });

  test('a lock that cannot be made is an error that says what to do', async () => {
    await expect(withWriteLock(join(scratch(), 'missing'), async () => 1)).rejects.toThrow(
      /Cannot take the write lock .* must be writable/,
    );
  });
});
