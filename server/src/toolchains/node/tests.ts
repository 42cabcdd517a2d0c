// A package's tests are its `test` script, whole. The observers see which runners that starts.
import { commandLine } from '../../base/command-line';
import { isTestCode } from '../../languages/code';
import type { Invocation, Step } from '../../model/run';
import type { Package } from '../package';
import type { TestRequest } from '../toolchain';
import {
  dependsOn,
  installAdviceFor,
  lacksPackages,
  managerOf,
  manifestOf,
  programFoldersOf,
  programOf,
} from './manifest';

const runners = ['vitest', 'jest', 'mocha', 'ava'];

export function holdsTests(file: string): boolean {
  return /\.[cm]?[jt]sx?$/.test(file) && (isTestCode(file) || /(?:^|[/-])tests?\.\w+$/.test(file));
}

/** Null for a package without a `test` script, or with the placeholder that `npm init` writes. */
function testScript(home: Package): string | null {
  const script = manifestOf(home.read('package.json')).scripts?.test;
  return typeof script === 'string' && !/no test specified|^\s*$/.test(script) ? script : null;
}

/** The runner that the package depends on or configures. Of several, the one that its `test` script mentions. */
export function runnerOf(home: Package): string | undefined {
  const isConfigured = (name: string): boolean =>
    home.has(`.${name}rc.json`) ||
    ['js', 'cjs', 'mjs', 'ts', 'mts'].some((end) => home.has(`${name}.config.${end}`) || home.has(`.${name}rc.${end}`));
  const mentioned = runners.find((name) => new RegExp(`\\b${name}\\b`).test(testScript(home) ?? ''));
  return mentioned ?? runners.find((name) => dependsOn(home, name) || isConfigured(name));
}

export function hasTestCommand(home: Package): boolean {
  return testScript(home) !== null || runnerOf(home) !== undefined;
}

export function testStep(home: Package, request: TestRequest): Step | null {
  const { coverage, trial = false } = request;
  const start = commandOf(home);
  if (start === null) return null;
  const links = `${request.into}/scratch/bin`;
  const unlinked = unlinkedRunner(home);
  return home.step(start.tool, request, {
    commands: [{ words: start.words }],
    ...(unlinked && { inputs: { [`${links}/${unlinked.name}`]: `#!/bin/sh\nexec ${unlinked.command} "$@"\n` } }),
    obstacle: start.obstacle,
    observation: { of: ['node'], reports: true, coverage, trial },
    adviceFor: (missing) => installAdviceFor(home, [missing], 'workspace'),
    programFolders: [...programFoldersOf(home), ...(unlinked ? [links] : [])],
  });
}

/** A runner that is installed without `node_modules/.bin`, as by `--no-bin-links`, so that no script could find it. */
function unlinkedRunner(home: Package): { name: string; command: string } | null {
  const name = programFoldersOf(home).length === 0 ? runnerOf(home) : undefined;
  const [program, path = ''] = name === undefined ? [] : programOf(home, name);
  return name !== undefined && program === 'node'
    ? { name, command: commandLine([program, home.absolute(path)]) }
    : null;
}

/** Without a script, the runner is started as the package's contributors would have to. */
function commandOf(home: Package): (Invocation & Pick<Step, 'tool' | 'obstacle'>) | null {
  const runner = runnerOf(home);
  const isImported = (name: string): boolean =>
    home.files.some((file) => holdsTests(file) && new RegExp(`["']${name}["']`).test(home.read(file)));
  if (testScript(home) !== null) {
    const { name, start, obstacle } = managerOf(home);
    // `bun test` is Bun's own runner, and not the script.
    const words = [...start, ...(name === 'bun' ? ['run'] : []), 'test'];
    const isDeclared = runner !== undefined && dependsOn(home, runner);
    return {
      tool: `${name} test`,
      words,
      obstacle: obstacle ?? (isDeclared ? lacksPackages(home, runner) : undefined),
    };
  }
  if (runner !== undefined)
    return { tool: runner, words: programOf(home, runner), obstacle: lacksPackages(home, runner) };
  if (isImported('node:test')) return { tool: 'node:test', words: ['node', '--test'] };
  const isInstalled = home.installed('node_modules/vitest/package.json') !== null;
  return isInstalled && isImported('vitest') ? { tool: 'vitest', words: programOf(home, 'vitest') } : null;
}
