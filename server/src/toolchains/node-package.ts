// What a package.json says: its scripts, its package manager, and where its programs are installed.
import { folderOf, joinPath } from '../base/paths';
import { installAdvice } from '../model/run';
import type { Package } from './package';

export interface Manifest {
  readonly scripts?: Readonly<Record<string, unknown>>;
  readonly dependencies?: object;
  readonly devDependencies?: object;
  readonly packageManager?: unknown;
  readonly bin?: string | Readonly<Record<string, string>>;
}

/** Empty for a text that is not a JSON object. */
export function manifestOf(text: string): Manifest {
  try {
    return (JSON.parse(text) as Manifest | null) ?? {};
  } catch {
    return {};
  }
}

export function dependsOn(home: Package, name: string): boolean {
  const { dependencies, devDependencies } = manifestOf(home.read('package.json'));
  return name in { ...dependencies, ...devDependencies };
}

/** Yarn's Plug'n'Play keeps packages in archives, which only Yarn can start. */
function usesArchives(home: Package): boolean {
  return home.installed('.pnp.cjs') !== null;
}

export function isInstalled(home: Package, name: string): boolean {
  return usesArchives(home)
    ? dependsOn(home, name)
    : home.installed(`node_modules/${name}/package.json`, 'disk') !== null;
}

/** The words that start a package's program. Unlike `npx`, they never fetch anything, and need no shell on Windows. */
export function programOf(home: Package, name: string, program = name): string[] {
  if (usesArchives(home)) return ['yarn', 'run', '--binaries-only', program];
  const manifest = home.installed(`node_modules/${name}/package.json`, 'disk');
  if (manifest === null) return [`node_modules/.bin/${program}`];
  const { bin } = manifestOf(home.machine.readText(home.absolute(manifest)) ?? '');
  return ['node', joinPath(folderOf(manifest), (typeof bin === 'string' ? bin : bin?.[program]) ?? '')];
}

/** Tests may start the package's programs by name, as they can under `npm test`. */
export function programFoldersOf(home: Package): string[] {
  const folder = home.installed('node_modules/.bin');
  return folder === null ? [] : [folder];
}

const managers = [
  { name: 'pnpm', lock: 'pnpm-lock.yaml', add: 'pnpm add --save-dev' },
  { name: 'yarn', lock: 'yarn.lock', add: 'yarn add --dev' },
  { name: 'bun', lock: 'bun.lock', add: 'bun add --dev' },
  { name: 'bun', lock: 'bun.lockb', add: 'bun add --dev' },
];

export function managerOf(home: Package): { readonly name: string; readonly add: string } {
  const { packageManager } = manifestOf(home.read('package.json'));
  const named = managers.find(
    ({ name }) => typeof packageManager === 'string' && packageManager.startsWith(`${name}@`),
  );
  return (
    named ??
    managers.find(({ lock }) => home.installed(lock) !== null) ?? { name: 'npm', add: 'npm install --save-dev' }
  );
}

/** What to say when one of these packages is missing. A name may end in `@` and the version to install. */
export function lacksPackages(home: Package, ...wanted: string[]): string | undefined {
  const nameOf = (one: string): string => one.replace(/(?!^)@.*/, '');
  const missing = wanted.filter((one) => !isInstalled(home, nameOf(one)));
  if (missing.length === 0) return undefined;
  const { name, add } = managerOf(home);
  const undeclared = missing.filter((one) => !dependsOn(home, nameOf(one)));
  const install = undeclared.length === 0 ? `${name} install` : `${add} ${undeclared.join(' ')}`;
  return `${missing.map(nameOf).join(' and ')} ${missing.length > 1 ? 'are' : 'is'} not installed. ${installAdvice(install)}`;
}

/** The commands that a script comes to, each as words, with its `pre` script and the scripts that it calls. */
export function commandsOfScript(home: Package, name: string, callers: readonly string[] = []): string[][] {
  const script = manifestOf(home.read('package.json')).scripts?.[name];
  if (typeof script !== 'string' || callers.includes(name)) return [];
  const commands: string[][] = [[]];
  for (const [word] of script.matchAll(/&&|\|\||[;|]|(?:"[^"]*"|'[^']*'|[^\s"';|&])+/g)) {
    if (/^[&|;]/.test(word)) commands.push([]);
    else commands.at(-1)?.push(word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'));
  }
  const inner = (other: string): string[][] => commandsOfScript(home, other, [...callers, name]);
  const expanded = commands.flatMap((words) => {
    const [, called = '', rest] =
      /^(?:npm|pnpm|yarn|bun) (?:run(?:-script)? )?(?:-s )?([\w:.-]+)( -- .*)?$/.exec(words.join(' ')) ?? [];
    const own = /^(?:build|compile)/.test(called) ? [] : inner(called);
    const added = rest === undefined ? [] : words.slice(words.indexOf('--') + 1);
    return own.length === 0 ? [words] : [...own.slice(0, -1), [...(own.at(-1) ?? []), ...added]];
  });
  return [...inner(`pre${name}`), ...expanded];
}
