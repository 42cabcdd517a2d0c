import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join, relative } from 'node:path';
import { foldersUpFrom, type Root, slashed } from './root';
import { decodeText } from './text-files';

/** Runs git in the root. Every answer is null where git may not run, is missing, or fails. */
export class Git {
  /** False in Restricted Mode: a repository's own settings can make git run programs. */
  trusted = true;

  constructor(private readonly root: Root) {}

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

  private checkout(): string | undefined {
    return foldersUpFrom(this.root.realPath).find((folder) => existsSync(join(folder, '.git')));
  }

  private run(args: readonly string[]): Buffer | null {
    if (!this.trusted || this.checkout() === undefined) return null;
    const options = [
      '--no-optional-locks',
      '--literal-pathspecs',
      '-c',
      'core.quotePath=false',
      '-c',
      'core.fsmonitor=false',
    ];
    const result = spawnSync('git', [...options, ...args], {
      cwd: this.root.path,
      // On Windows a bare name is otherwise sought in the working folder first. A partial clone must not fetch for us.
      env: {
        ...process.env,
        NoDefaultCurrentDirectoryInExePath: '1',
        GIT_NO_LAZY_FETCH: '1',
        GIT_TERMINAL_PROMPT: '0',
      },
      stdio: ['ignore', 'pipe', 'ignore'],
      maxBuffer: 512 * 1024 * 1024,
      timeout: 60_000,
      windowsHide: true,
    });
    return result.status === 0 ? result.stdout : null;
  }
}
