import { type SpawnSyncReturns, spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join, relative } from 'node:path';
import { foldersUpFrom, type Root, slashed } from '../disk/root';
import { decodeText } from '../disk/text-files';

/** Runs git in the root. Every answer is null where git may not run, is missing, or fails. */
export class Git {
  /** False in Restricted Mode: a repository's own settings can make git run programs. */
  trusted = true;

  constructor(private readonly root: Pick<Root, 'path' | 'realPath'>) {}

  /** Where the root lies in its repository. */
  get prefix(): string {
    return slashed(relative(this.checkout() ?? this.root.realPath, this.root.realPath));
  }

  /** The output without its final line break; null too when there is none. */
  line(...args: readonly string[]): string | null {
    const line = this.output(...args)?.trim() ?? '';
    return line === '' ? null : line;
  }

  /** For commands that are given `-z`. */
  list(...args: readonly string[]): string[] | null {
    return (
      this.output(...args)
        ?.split('\0')
        .filter((item) => item !== '') ?? null
    );
  }

  fileAt(commit: string, file: string): string | null {
    const bytes = this.run(['cat-file', 'blob', `${commit}:./${file}`]);
    return bytes === null ? null : decodeText(bytes).text;
  }

  output(...args: readonly string[]): string | null {
    return this.run(args)?.toString() ?? null;
  }

  /** The texts of many blobs by their ids. Those that git does not have are left out. */
  blobs(ids: readonly string[]): Map<string, string> {
    const bytes = this.run(['cat-file', '--batch'], `${ids.join('\n')}\n`) ?? Buffer.alloc(0);
    const texts = new Map<string, string>();
    for (let at = 0; at < bytes.length; ) {
      const start = bytes.indexOf(10, at) + 1;
      const [id = '', , size] = bytes.toString('latin1', at, start - 1).split(' ');
      if (size !== undefined) texts.set(id, decodeText(bytes.subarray(start, start + Number(size))).text);
      at = size === undefined ? start : start + Number(size) + 1;
    }
    return texts;
  }

  /** Runs git in the submodule at `folder`. */
  inside(folder: string): Git {
    const git = new Git({ path: join(this.root.path, folder), realPath: join(this.root.realPath, folder) });
    git.trusted = this.trusted;
    return git;
  }

  /** A sentence for the user when git will not read the repository because of its owner, as happens in containers. */
  refusal(): string | null {
    if (this.spawn(['rev-parse', '--git-dir'])?.stderr?.includes('safe.directory') !== true) return null;
    const folder = slashed(this.checkout() ?? this.root.realPath);
    return `git refuses to read ${folder}, because another user owns it. If you trust it, add it with \`git config --global --add safe.directory\`.`;
  }

  private checkout(): string | undefined {
    return foldersUpFrom(this.root.realPath).find((folder) => existsSync(join(folder, '.git')));
  }

  private run(args: readonly string[], input?: string): Buffer | null {
    const result = this.spawn(args, input);
    return result?.status === 0 ? result.stdout : null;
  }

  private spawn(args: readonly string[], input = ''): SpawnSyncReturns<Buffer> | null {
    const checkout = this.trusted ? this.checkout() : undefined;
    if (checkout === undefined) return null;
    const options = ['--no-optional-locks', '--literal-pathspecs', `--work-tree=${checkout}`];
    return spawnSync('git', [...options, ...fixedSettings.flatMap((setting) => ['-c', setting]), ...args], {
      cwd: this.root.path,
      env: environment(),
      input,
      maxBuffer: 512 * 1024 * 1024,
      timeout: 60_000,
      windowsHide: true,
    });
  }
}

const fixedSettings = [
  'core.quotePath=false',
  'core.fsmonitor=false',
  'core.ignoreCase=false',
  'core.useReplaceRefs=false',
  'log.follow=false',
  'log.showSignature=false',
];

/** Of git's variables only those pass that say where git and its settings are, since `safe.directory` is among them. */
function environment(): NodeJS.ProcessEnv {
  return {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^GIT_(?!CONFIG_|EXEC_PATH$)/i.test(name))),
    // On Windows a bare name is otherwise sought in the working folder first.
    NoDefaultCurrentDirectoryInExePath: '1',
    // A partial clone must not fetch for us.
    GIT_NO_LAZY_FETCH: '1',
    GIT_TERMINAL_PROMPT: '0',
    GIT_GRAFT_FILE: '',
  };
}
