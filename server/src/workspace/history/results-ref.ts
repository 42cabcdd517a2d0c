// The ref in a remote that holds results. It is one commit without a parent, which each push replaces.
// Only loose objects are written here: no ref, no index and no file of the checkout.
import { brotliCompressSync, brotliDecompressSync, constants } from 'node:zlib';
import { stableHash } from '../../base/hash';
import { resultsRef } from '../../model/shared';
import type { Git } from './git';

const mostBytes = { stored: 32 * 2 ** 20, unpacked: 256 * 2 ** 20 };

export interface RefState {
  /** Null when the remote has no such ref. */
  readonly commit: string | null;
  /** The `ls-tree` entries of the other projects, since a repository may hold several. */
  readonly others: readonly string[];
  readonly blob: string | null;
}

export class ResultsRef {
  private readonly name: string;

  /** `prefix` is where the project lies in its repository. */
  constructor(
    private readonly git: Git,
    private readonly remote: string,
    prefix: string,
  ) {
    this.name = prefix === '' ? 'results.json.br' : `results-${stableHash(prefix)}.json.br`;
  }

  /** Throws what git says when the remote cannot be reached. */
  async fetch(): Promise<RefState> {
    for (let attempt = 0; attempt < 5; attempt++) {
      const listed = await this.git.asUser(['ls-remote', '--', this.remote, resultsRef]);
      const commit = listed
        .split('\n')
        .find((line) => line.endsWith(`\t${resultsRef}`))
        ?.split('\t')[0];
      if (commit === undefined) return { commit: null, others: [], blob: null };
      const flags = [
        '--quiet',
        '--no-tags',
        '--no-write-fetch-head',
        '--no-recurse-submodules',
        '--no-auto-gc',
        '--refmap=',
      ];
      await this.git.asUser(['fetch', ...flags, '--', this.remote, resultsRef]);
      // A push between `ls-remote` and `fetch` leaves us without this commit, so try again.
      const entries = await this.git.list(['ls-tree', '--full-tree', '-z', commit]);
      if (entries === null) continue;
      const own = entries.find((entry) => entry.endsWith(`\t${this.name}`));
      const others = entries.filter(
        (entry) => entry !== own && /^100644 blob \w+\tresults[\w-]*\.json\.br$/.test(entry),
      );
      return { commit, others, blob: own?.split(/\s/)[2] ?? null };
    }
    throw new Error(`${resultsRef} of ${this.remote} keeps changing, or is no commit.`);
  }

  /** Throws for what is too large or damaged. */
  async read(blob: string): Promise<string> {
    if (Number(await this.git.line('cat-file', '-s', blob)) > mostBytes.stored)
      throw new Error(`it is larger than ${mostBytes.stored / 2 ** 20} MB`);
    const bytes = (await this.git.bytesOf([blob])).get(blob) ?? Buffer.alloc(0);
    return brotliDecompressSync(bytes, { maxOutputLength: mostBytes.unpacked }).toString();
  }

  /** False when another push came first. Then nothing has changed. */
  async replace({ commit, others }: RefState, text: string): Promise<boolean> {
    const params = { [constants.BROTLI_PARAM_QUALITY]: 6, [constants.BROTLI_PARAM_LGWIN]: 24 };
    const bytes = brotliCompressSync(text, { params });
    if (bytes.length > mostBytes.stored)
      throw new Error(`The results take more than ${mostBytes.stored / 2 ** 20} MB.`);
    const blob = await this.git.asUser(['hash-object', '-w', '--no-filters', '--stdin'], bytes);
    const lines = [...others, `100644 blob ${blob}\t${this.name}`].map((line) => `${line}\n`);
    const tree = await this.git.asUser(['mktree', '--missing'], lines.join(''));
    // The commit object is written by hand, since `commit-tree` would take the author from the user's settings or the
    // environment.
    const author = `Unproven <unproven@invalid> ${Math.floor(Date.now() / 1000)} +0000`;
    const body = `tree ${tree}\nauthor ${author}\ncommitter ${author}\n\nResults\n`;
    const fresh = await this.git.asUser(['hash-object', '-w', '-t', 'commit', '--stdin'], body);
    // Hooks before a push expect a branch, and often run all the tests.
    const flags = ['--quiet', '--no-verify', '--no-follow-tags', '--recurse-submodules=no'];
    const lease = `--force-with-lease=${resultsRef}:${commit ?? ''}`;
    try {
      await this.git.asUser(['push', ...flags, lease, '--', this.remote, `${fresh}:${resultsRef}`]);
      return true;
    } catch (error) {
      if ((await this.fetch()).commit === commit && !/lock|stale info/.test(String(error))) throw error;
      return false;
    }
  }
}
