// The package's `test` script says which runner it uses, and with which arguments.
import { isTestCode } from '../languages/code';
import type { Invocation, Step } from '../model/run';
import { commandsOfScript, dependsOn, lacksPackages, programFoldersOf, programOf } from './node-package';
import { ava, jest, mocha, nodeTest, playwright, type Runner, runners, vitest } from './node-runners';
import type { Package } from './package';
import type { TestRequest } from './toolchain';

interface Use {
  readonly runner: Runner;
  /** The script's words before and after the runner's name. */
  readonly before: readonly string[];
  readonly after: readonly string[];
  /** The commands of the script that come first. */
  readonly earlier: readonly (readonly string[])[];
  /** It finds the tests of the packages inside this one. */
  readonly takesInPackages: boolean;
}

/** The runner that the `test` script starts, or else the one that the package depends on or configures. */
export function runnerOf(home: Package): Use | null {
  const commands = commandsOfScript(home, 'test');
  for (const runner of runners) {
    const at = commands.findIndex((words) => words.some((word) => runner.program.test(word)));
    const words = commands[at] ?? [];
    const index = words.findIndex((word) => runner.program.test(word));
    if (index < 0) continue;
    const [before, after] = [words.slice(0, index), words.slice(index + 1)];
    return {
      runner,
      before,
      after,
      earlier: commands.slice(0, at),
      takesInPackages: runner === vitest || runner === jest,
    };
  }
  const isConfigured = (name: string): boolean =>
    home.has(`.${name}rc.json`) ||
    ['js', 'cjs', 'mjs', 'ts', 'mts'].some((end) => home.has(`${name}.config.${end}`) || home.has(`.${name}rc.${end}`));
  const runner = [vitest, jest, mocha, ava].find(({ name }) => dependsOn(home, name) || isConfigured(name));
  return runner === undefined ? null : { runner, before: [], after: [], earlier: [], takesInPackages: false };
}

export function scriptStep(home: Package, request: TestRequest): Step | null {
  const tests = home.files.filter(
    (file) => /\.[cm]?[jt]sx?$/.test(file) && (isTestCode(file) || /(?:^|[/-])tests?\.\w+$/.test(file)),
  );
  if (tests.length === 0) return null;
  const use = runnerOf(home) ?? byImport(home, tests);
  if (use === null) return null;
  const { runner, before, after, earlier } = use;
  const { needs, ...command } = runner.run(
    home,
    withoutReplaced(runner, [...nodeOptions(use), ...after]),
    runner === playwright ? { ...request, coverage: false } : request,
  );
  const variables = before.flatMap((word) =>
    /^[A-Za-z_]\w*=/.test(word) ? [[word.replace(/=.*/s, ''), word.slice(word.indexOf('=') + 1)] as const] : [],
  );
  const flags = runner === nodeTest || before[0] !== 'node' ? [] : before.slice(1);
  const env = {
    ...(flags.length > 0 && { NODE_OPTIONS: flags.join(' ') }),
    ...Object.fromEntries(variables),
    ...command.env,
  };
  return home.step(
    runner.name,
    { coverage: request.coverage && runner !== playwright },
    {
      commands: [...earlier.flatMap((words) => buildOf(home, words)), { ...command, env }],
      programFolders: programFoldersOf(home),
      obstacle: lacksPackages(home, ...needs),
    },
  );
}

/** Node's own runner leaves no trace in a manifest. */
function byImport(home: Package, tests: readonly string[]): Use | null {
  const usesNodeTest = tests.some((file) => /["']node:test["']/.test(home.read(file)));
  return usesNodeTest ? { runner: nodeTest, before: [], after: [], earlier: [], takesInPackages: false } : null;
}

/** What stands between `node` and `--test`, such as a loader. */
function nodeOptions({ runner, before }: Use): string[] {
  const start = before.findIndex((word) => word === 'node' || word === 'tsx');
  if (runner !== nodeTest || start < 0) return [];
  return [...(before[start] === 'tsx' ? ['--import=tsx'] : []), ...before.slice(start + 1)];
}

function withoutReplaced({ replaced: { switches, flags } }: Runner, words: readonly string[]): string[] {
  const isFlag = (word = ''): boolean => flags?.test(word) === true;
  return words.filter(
    (word, at) => !switches.test(word) && !isFlag(word.replace(/=.*/s, '')) && !isFlag(words[at - 1]),
  );
}

/** Of the commands before the runner, a build is run, since the tests may need it. A linter is not. */
function buildOf(home: Package, words: readonly string[]): Invocation[] {
  if (words[0] === 'tsc' && !words.includes('--noEmit'))
    return [{ words: [...programOf(home, 'typescript', 'tsc'), ...words.slice(1)], prepares: true }];
  return /^(?:npm|pnpm|yarn|bun) (?:run )?(?:build|compile)/.test(words.join(' ')) ? [{ words, prepares: true }] : [];
}
