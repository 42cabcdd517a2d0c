import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { run } from '../../server/src/cli/dispatch';

/** Runs the `unproven` command in this process, from `folder`. */
export async function unproven(folder: string, ...args: string[]) {
  let stdout = '';
  let stderr = '';
  const status = await run(args, {
    write: (text) => (stdout += text),
    writeError: (text) => (stderr += text),
    colors: false,
    interactive: false,
    folder,
  });
  return { status, stdout, stderr };
}

/** `unproven check --format json`, with its exit status and some ways to look at the findings. */
export async function judged(folder: string, ...args: string[]) {
  const { status, stdout, stderr } = await unproven(folder, 'check', '--format', 'json', ...args);
  if (stdout === '') throw new Error(stderr);
  const json = JSON.parse(stdout);
  const of = (kind: string) => json.findings.filter((finding) => finding.kind === kind);
  return {
    ...json,
    status,
    of,
    /** `file:line` or `file:first-last` of each finding of a kind, with a `?` when it is outdated. */
    places: (kind: string) =>
      of(kind).map(
        ({ file, line, endLine, outdated }) =>
          `${file}:${line}${kind === 'uncovered' && endLine > line ? `-${endLine}` : ''}${outdated ? '?' : ''}`,
      ),
    statuses: Object.fromEntries(json.artifacts.map(({ path, status }) => [path, status])),
  };
}

export function read(folder: string, file: string) {
  return readFileSync(join(folder, file), 'utf8');
}

export function edit(folder: string, file: string, change: (text: string) => string) {
  const before = read(folder, file);
  const after = change(before);
  if (after === before) throw new Error(`The edit of ${file} changed nothing.`);
  writeFileSync(join(folder, file), after);
}

/** Runs git as nobody in particular, optionally as if it were `minutesAgo`. */
export function git(folder: string, args: string[], minutesAgo = 0) {
  const date = new Date(Date.now() - minutesAgo * 60_000).toISOString();
  const settings = [
    'user.name=Tests',
    'user.email=tests@example.invalid',
    'init.defaultBranch=main',
    'commit.gpgsign=false',
  ];
  return execFileSync('git', [...settings.flatMap((setting) => ['-c', setting]), ...args], {
    cwd: folder,
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'pipe'],
    env: { ...process.env, GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date },
  });
}

export function commitAll(folder: string, minutesAgo = 0) {
  git(folder, ['init', '--quiet']);
  git(folder, ['add', '--all']);
  git(folder, ['commit', '--quiet', '--allow-empty', '--message', 'Change'], minutesAgo);
}
