import { createHash } from 'node:crypto';
import { readdirSync, rmSync } from 'node:fs';
import { join, relative } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { Git } from '../../server/src/workspace/history/git';
import { Project } from '../../server/src/workspace/project';
import { commitAll, judged } from './cli';
import { scratch, write } from './scratch';

type Files = Record<string, string | null>;

/** A repository with `base` committed and `change` laid over it, uncommitted. Null deletes a file. */
export function changedProject(base: Record<string, string>, change: Files) {
  const folder = scratch(base);
  commitAll(folder, 20);
  return layOver(folder, change);
}

/**
 * The same for `--changed HEAD`, with git's answers made up: it knows the base, but no history and no `.gitignore`.
 * Starting git takes nine tenths of such a test's time, and a mutation run repeats the test thousands of times.
 */
export function changedWithoutGit(base: Record<string, string>, change: Files) {
  const folder = layOver(scratch(base), change);
  const idOf = (text: string) =>
    createHash('sha1')
      .update(`blob ${Buffer.byteLength(text)}\0${text}`)
      .digest('hex');
  const git = new Git(folder);
  git.commitOf = async (ref) => (ref === 'HEAD' ? 'base' : null);
  git.line = async (command) => (command === 'merge-base' ? 'base' : null);
  git.bytesOf = async () => new Map(Object.values(base).map((text) => [idOf(text), Buffer.from(text)]));
  git.list = async ([command, ...args]) => {
    if (command === 'ls-tree') return Object.entries(base).map(([file, text]) => `100644 blob ${idOf(text)}\t${file}`);
    if (!args.includes('--others')) return null;
    const entries = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
    return entries.map(({ parentPath, name }) => relative(folder, join(parentPath, name)));
  };
  const spy = vi.spyOn(Project.prototype, 'git', 'get').mockReturnValue(git);
  onTestFinished(() => spy.mockRestore());
  return folder;
}

function layOver(folder: string, change: Files) {
  for (const [file, text] of Object.entries(change)) {
    if (text === null) rmSync(join(folder, file));
    else write(folder, { [file]: text });
  }
  return folder;
}

/** The exit status of the change, and `file:line fails|warns|excused` for each of its weakenings. */
export async function weakenings(base: Record<string, string>, change: Files, ...args: string[]) {
  const result = await judged(changedWithoutGit(base, change), '--changed', 'HEAD', ...args);
  const found = result.of('weakening');
  return {
    status: result.status,
    found: found.map(
      ({ file, line, state, fails }) =>
        `${file}:${line} ${state === 'reviewed' ? 'excused' : fails ? 'fails' : 'warns'}`,
    ),
    messages: found.map(({ message }) => message).join('\n'),
  };
}
