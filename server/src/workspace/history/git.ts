import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { SourceText } from '../../base/source-text';
import { nearestWith, slashed } from '../disk/root';
import { decodeText } from '../disk/text-files';

/** Runs git in a folder, given by its real path, without blocking. An answer is null where git is missing or fails. */
export class Git {
  private readonly checkout: string | undefined;

  constructor(readonly folder: string) {
    this.checkout = nearestWith('.git', folder);
  }

  /** The output without its final line break; null too when there is none. */
  async line(...args: readonly string[]): Promise<string | null> {
    return (await this.run(args)).stdout?.toString().trim() || null;
  }

  /** For commands that are given `-z`. */
  async list(args: readonly string[], input: readonly string[] = []): Promise<string[] | null> {
    const { stdout } = await this.run(args, input);
    return stdout?.toString().split('\0').filter(Boolean) ?? null;
  }

  /** Reads blobs by their ids with one process, but for those in `known`. Those that git lacks are left out. */
  async blobs(ids: readonly string[], known: ReadonlyMap<string, SourceText>): Promise<Map<string, SourceText>> {
    const texts = new Map(ids.flatMap((id) => (known.has(id) ? [[id, known.get(id) as SourceText]] : [])));
    const missing = [...new Set(ids)].filter((id) => !known.has(id));
    for (const [id, bytes] of await this.bytesOf(missing)) texts.set(id, new SourceText(decodeText(bytes).text));
    return texts;
  }

  /** Like `blobs`, but gives the raw bytes. */
  async bytesOf(ids: readonly string[]): Promise<Map<string, Buffer>> {
    const blobs = new Map<string, Buffer>();
    const bytes = ids.length === 0 ? undefined : (await this.run(['cat-file', '--batch'], ids)).stdout;
    for (let at = 0; bytes?.includes(10, at); ) {
      const start = bytes.indexOf(10, at) + 1;
      const [id = '', , size] = bytes.toString('latin1', at, start - 1).split(' ');
      at = size === undefined ? start : start + Math.max(Number(size) || 0, 0) + 1;
      if (size !== undefined) blobs.set(id, bytes.subarray(start, at - 1));
    }
    return blobs;
  }

  commitOf(ref: string): Promise<string | null> {
    return this.line('rev-parse', '--verify', '--quiet', '--end-of-options', `${ref}^{commit}`);
  }

  async isShallow(): Promise<boolean> {
    return (await this.line('rev-parse', '--is-shallow-repository')) === 'true';
  }

  /** A sentence for the user when git will not read the repository because of its owner, as happens in containers. */
  async refusal(): Promise<string | null> {
    if ((await this.run(['rev-parse', '--git-dir'])).stderr?.includes('safe.directory') !== true) return null;
    return `git refuses to read ${slashed(this.checkout ?? this.folder)}, because another user owns it. If you trust it, add it with \`git config --global --add safe.directory\`.`;
  }

  /**
   * Runs git with the user's SSH, proxy and credential variables, for up to ten minutes. Throws git's message when it
   * fails.
   */
  async asUser(args: readonly string[], input: string | Buffer = ''): Promise<string> {
    const own = Object.entries(process.env).filter(([name]) =>
      /^GIT_(?:SSH|ASKPASS|SSL|HTTP|PROXY|ALLOW_PROTOCOL)/i.test(name),
    );
    const env = { ...environment(), ...Object.fromEntries(own), GIT_TERMINAL_PROMPT: process.stdin.isTTY ? '1' : '0' };
    const running = promisify(execFile)('git', args, { cwd: this.folder, env, timeout: 600_000, windowsHide: true });
    running.child.stdin?.on('error', () => undefined).end(input);
    try {
      return (await running).stdout.trim();
    } catch (error) {
      const said = String((error as GitOutput).stderr ?? '')
        .replace(/\/\/[^/@\s]*@/g, '//')
        .trim()
        .split('\n');
      throw new Error(`git ${args[0]} failed: ${said.slice(0, 4).join(' ') || 'it gave no cause.'}`, { cause: error });
    }
  }

  /** There is no `stdout` when git fails. */
  private async run(args: readonly string[], input: readonly string[] = []): Promise<GitOutput> {
    if (this.checkout === undefined) return {};
    const fixed = ['--no-optional-locks', '--literal-pathspecs', `--work-tree=${this.checkout}`, ...fixedSettings];
    const options = { cwd: this.folder, env: environment(), maxBuffer: 2 ** 29, timeout: 60_000, windowsHide: true };
    try {
      const running = promisify(execFile)('git', [...fixed, ...args], { ...options, encoding: 'buffer' });
      // A git that ends before it has read its input breaks the pipe. Its exit status already tells of that.
      running.child.stdin?.on('error', () => undefined).end(input.map((line) => `${line}\n`).join(''));
      return await running;
    } catch (error) {
      return { stderr: (error as GitOutput).stderr };
    }
  }
}

type GitOutput = Partial<Record<'stdout' | 'stderr', Buffer>>;

const fixedSettings = [
  'core.quotePath=false',
  'core.fsmonitor=false',
  'core.ignoreCase=false',
  'core.useReplaceRefs=false',
  'log.follow=false',
  'log.showSignature=false',
].flatMap((setting) => ['-c', setting]);

/** Git's variables could point it at another repository, so only those for its settings, its programs and its trace pass. */
function environment(): NodeJS.ProcessEnv {
  const dropped = /^GIT_(?!CONFIG_|EXEC_PATH$|TRACE$)/i;
  return {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !dropped.test(name))),
    // On Windows a bare name is otherwise sought in the working folder first.
    NoDefaultCurrentDirectoryInExePath: '1',
    // A partial clone must not fetch for us.
    GIT_NO_LAZY_FETCH: '1',
    GIT_TERMINAL_PROMPT: '0',
    GIT_GRAFT_FILE: '',
  };
}
