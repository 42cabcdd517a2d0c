import { execFileSync } from 'node:child_process';
import { brotliCompressSync, brotliDecompressSync } from 'node:zlib';
import { commitAll, git } from '../../support/cli';
import { scratch } from '../../support/scratch';

const ref = 'refs/unproven/results';

export function remoteOf(files: Record<string, string>) {
  const [first, remote] = [scratch(files), scratch()];
  commitAll(first, 20);
  git(remote, ['clone', '--quiet', '--bare', first, '.']);
  return remote;
}

export function cloneOf(remote: string) {
  const clone = scratch();
  git(clone, ['clone', '--quiet', remote, '.']);
  return clone;
}

export function storedIn(remote: string) {
  return String(brotliDecompressSync(execFileSync('git', ['show', `${ref}:results.json.br`], { cwd: remote })));
}

/** Puts bytes into the ref, as anyone who can push could. */
export function store(remote: string, bytes: Buffer) {
  const run = (input, ...args: string[]) => String(execFileSync('git', args, { cwd: remote, input })).trim();
  const tree = run(`100644 blob ${run(bytes, 'hash-object', '-w', '--stdin')}\tresults.json.br\n`, 'mktree');
  git(remote, ['update-ref', ref, git(remote, ['commit-tree', '-m', 'Forged', tree]).trim()]);
}

export function forge(remote: string, change: (text: string) => string) {
  store(remote, brotliCompressSync(change(storedIn(remote))));
}
