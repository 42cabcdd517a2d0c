import { extname } from 'node:path';
import type { Changes } from '../analysis/gate/changed-lines';
import { mapToToday } from '../analysis/report-index';
import { SourceText } from '../model/source-text';
import type { DiskFiles } from './disk-files';
import type { Git } from './git';

/** The lines changed since the merge base with `ref`, committed or not. An empty `ref` picks the default branch. */
export function changesSince(ref: string, git: Git, disk: DiskFiles): Changes | { readonly error: string } {
  if (!git.trusted)
    return { error: 'Changed lines need git, which is not run in Restricted Mode. Trust this workspace to use them.' };
  if (git.line('rev-parse', '--verify', '--quiet', 'HEAD') === null) {
    return { error: 'Changed lines need git, and a git repository with at least one commit.' };
  }
  const commitOf = (name: string): string | null =>
    git.line('rev-parse', '--verify', '--quiet', '--end-of-options', `${name}^{commit}`);
  const name = ref === '' ? (defaultBranches.find((branch) => commitOf(branch) !== null) ?? 'HEAD') : ref;
  const commit = commitOf(name);
  const base = commit === null ? null : git.line('merge-base', commit, 'HEAD');
  if (base === null) return { error: whyNoBase(name, commit !== null, git) };

  const options = [
    '--unified=0',
    '--inter-hunk-context=0',
    '--find-renames',
    '--no-color',
    '--no-ext-diff',
    '--no-textconv',
    '--relative',
  ];
  const diff = (...what: readonly string[]): string | null =>
    git.output('diff', ...options, '--ignore-cr-at-eol', '--src-prefix=a/', '--dst-prefix=b/', ...what);
  const patch = diff(base, '--');
  const untracked = git.list('ls-files', '-z', '--others', '--exclude-standard');
  if (patch === null || untracked === null) return { error: `git could not compare the files with ${name}.` };
  const files: Map<string, ReadonlySet<number> | 'new'> = changedLinesOf(patch);
  for (const file of untracked) files.set(file, 'new');
  const deleted =
    untracked.length === 0
      ? []
      : (git.list('diff', '-z', '--name-only', '--diff-filter=D', '--relative', base, '--') ?? []);
  for (const [file, lines] of unstagedRenames(deleted, untracked, (file) => git.fileAt(base, file), disk))
    files.set(file, lines);
  return { ref: name, files };
}

/** git sees the files as saved; this carries its lines over to the editor's unsaved buffers. */
export function withUnsaved(changes: Changes, disk: DiskFiles): Changes {
  const files = new Map(changes.files);
  for (const file of disk.unsaved()) {
    const saved = disk.saved(file)?.text;
    const today = disk.text(file);
    const known = files.get(file) ?? new Set();
    const map = saved === undefined || today === null ? null : mapToToday(file, saved, today);
    if (map === null || known === 'new') continue;
    const lines = new Set(map.unknownLines());
    for (const was of known) {
      const { first, last } = map.line(was);
      for (let line = first; line <= last; line++) lines.add(line);
    }
    files.set(file, lines);
  }
  return { ref: changes.ref, files };
}

const defaultBranches = ['origin/HEAD', 'origin/main', 'origin/master', 'main', 'master'];
const mostUnstagedRenames = 100;

/**
 * git sees a rename only once it is staged; until then there is one deleted file and one untracked. As for git, they
 * are a pair when they share at least half their lines. Gives the changed lines of each such untracked file.
 */
function unstagedRenames(
  deleted: readonly string[],
  untracked: readonly string[],
  textAtBase: (file: string) => string | null,
  disk: DiskFiles,
): Map<string, Set<number>> {
  const renames = new Map<string, Set<number>>();
  if (deleted.length > mostUnstagedRenames) return renames;
  const linesOf = (text: string): Set<string> => new Set(text.split(/\r?\n/));
  for (const old of deleted) {
    const alike = untracked.filter((file) => extname(file) === extname(old) && !renames.has(file));
    const before = alike.length === 0 ? null : textAtBase(old);
    if (before === null) continue;
    const oldLines = linesOf(before);
    const [best] = alike
      .slice(0, mostUnstagedRenames)
      .map((file) => {
        const text = disk.saved(file)?.text ?? new SourceText('');
        const lines = linesOf(text.text);
        return {
          file,
          text,
          shared: [...lines].filter((line) => oldLines.has(line)).length / Math.max(lines.size, oldLines.size),
        };
      })
      .sort((a, b) => b.shared - a.shared);
    if (best === undefined || best.shared < 0.5) continue;
    renames.set(best.file, new Set(mapToToday(best.file, new SourceText(before), best.text)?.unknownLines()));
  }
  return renames;
}

function whyNoBase(name: string, exists: boolean, git: Git): string {
  const cause = exists ? `${name} and HEAD have no merge base` : `git knows no ref named ${name}`;
  if (git.line('rev-parse', '--is-shallow-repository') === 'true') {
    return `${cause} in this shallow clone. Fetch the history with \`git fetch --unshallow\`, or check out with \`fetch-depth: 0\`.`;
  }
  return exists
    ? `${cause}. Name a branch that this one grew from.`
    : `${cause}. Check its spelling, or fetch it first.`;
}

function changedLinesOf(patch: string): Map<string, Set<number>> {
  const files = new Map<string, Set<number>>();
  let lines = new Set<number>();
  let inHeader = false;
  for (const line of patch.split('\n')) {
    if (line.startsWith('diff --git ')) {
      inHeader = true;
      lines = new Set();
    } else if (inHeader && line.startsWith('+++ ') && line !== '+++ /dev/null') {
      files.set(unquoted(line.slice(4).replace(/\t$/, '')).slice(2), lines);
    } else if (line.startsWith('@@ ')) {
      inHeader = false;
      const [, first = '0', length = '1'] = /\+(\d+)(?:,(\d+))?/.exec(line) ?? [];
      for (let offset = 0; offset < Number(length); offset++) lines.add(Number(first) + offset);
    }
  }
  return files;
}

const escapes: Readonly<Record<string, string>> = { t: '\t', n: '\n', r: '\r' };

/** git puts a name with a quote, a backslash or a control character in C quotes. */
function unquoted(name: string): string {
  if (!name.startsWith('"')) return name;
  return name
    .slice(1, -1)
    .replace(/\\([0-7]{3}|.)/g, (_, code: string) =>
      code.length === 3 ? String.fromCharCode(Number.parseInt(code, 8)) : (escapes[code] ?? code),
    );
}
