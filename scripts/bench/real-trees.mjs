// `check --scan-only` on two large trees that many machines have: Go's standard library and CPython's own tests.
import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { cli } from './processes.mjs';
import { againstReleases, releasedCommand } from './releases.mjs';

const releasedCommit = '6d5f043';

/** The rows, made with the benchmark's own helpers. */
export function realTreeRows({ scratch, runs, inTurn, row, ms, times }) {
  /** Two measurements, to be taken in turn: one with an empty cache, and one with what that left. */
  const coldAndWarm = (command, tree) => {
    let cache;
    const scan = () =>
      timed(process.execPath, [command, 'check', tree, '--scan-only'], { UNPROVEN_CACHE_DIR: cache }, [0, 1]);
    const cold = () => {
      if (cache !== undefined) rmSync(cache, { recursive: true });
      cache = mkdtempSync(join(scratch, 'scan-cache-'));
      return scan();
    };
    return [cold, scan];
  };
  const compare = async (title, tree, [baselineName, baseline], goals) => {
    const [cold, warm, other] = await inTurn(runs, ...coldAndWarm(cli, tree), baseline);
    for (const [index, { wallMs }] of [cold, warm].entries()) {
      const [ratio, goal] = [wallMs / other.wallMs, goals[index]];
      const work = `\`check --scan-only\` on ${title}, ${index === 0 ? 'first run' : 'again'}`;
      row(
        work,
        ms(wallMs),
        `${ms(other.wallMs)} for ${baselineName}`,
        `${times(ratio)} the time`,
        times(goal),
        ratio <= goal,
      );
    }
  };
  const notRun = (title, why) => console.log(`| \`check --scan-only\` on ${title} | | | | | not run: ${why} |`);

  return {
    async 'scan-go'() {
      const title = "Go's standard library";
      const root = spawnSync('go', ['env', 'GOROOT'], { encoding: 'utf8' }).stdout?.trim();
      if (!root || !existsSync(join(root, 'src'))) return notRun(title, '`go env GOROOT` names no folder with `src`');
      const tree = copyOf(join(root, 'src'), join(scratch, 'go-src'));
      const grep = () => timed('grep', ['-rE', String.raw`\.Skip(f|Now)?\(|testing\.Short\(`, tree], {}, [0]);
      await compare(title, tree, ['`grep -r`', grep], [20, 4]);
      await againstReleases(`The scan of ${title} again`, scratch, runs, (command) => {
        const [cold, warm] = coldAndWarm(command, tree);
        cold();
        return () => warm().wallMs;
      });
    },
    async 'scan-python'() {
      const title = "CPython's `Lib/test`";
      const tests = pythonTests();
      if (tests === undefined) return notRun(title, 'no Python under `~/.pyenv/versions` has it');
      const released = releasedCommand(scratch, releasedCommit);
      if (released === null) return notRun(title, `this clone lacks commit ${releasedCommit}`);
      const tree = copyOf(tests, join(scratch, 'python-tests'));
      await compare(title, tree, ['the released command', coldAndWarm(released, tree)[0]], [1 / 3, 1 / 10]);
    },
  };
}

/** The output is read, since grep stops at a file's first match when it writes to the null device. */
function timed(program, args, variables, statuses) {
  const start = performance.now();
  const { status, error } = spawnSync(program, args, { env: { ...process.env, ...variables }, maxBuffer: 2 ** 30 });
  if (!statuses.includes(status)) throw error ?? new Error(`${program} ${args.join(' ')} ended with status ${status}.`);
  return { wallMs: performance.now() - start };
}

/** In place, a tree may lie in a repository, such as pyenv's, whose other files and ignore rules would count. */
function copyOf(tree, copy) {
  if (!existsSync(copy)) cpSync(tree, copy, { recursive: true, filter: (path) => !path.endsWith('__pycache__') });
  return copy;
}

/** Those of the newest version. */
function pythonTests() {
  const versions = join(process.env.PYENV_ROOT ?? join(homedir(), '.pyenv'), 'versions');
  return (existsSync(versions) ? readdirSync(versions) : [])
    .sort((a, b) => b.localeCompare(a, 'en', { numeric: true }))
    .map((version) => join(versions, version, 'lib', `python${/^\d+\.\d+/.exec(version)?.[0]}`, 'test'))
    .find((folder) => existsSync(join(folder, 'test_os.py')));
}
