// What a package.json says: its scripts, its package manager, and where its programs are installed.
import { folderOf, joinPath, relativeTo } from '../../base/paths';
import { glob } from '../../base/wildcard';
import { installAdvice } from '../../model/run';
import type { Package } from '../package';

export interface PackageJson {
  readonly scripts?: Readonly<Record<string, unknown>>;
  readonly dependencies?: object;
  readonly devDependencies?: object;
  readonly packageManager?: unknown;
  readonly workspaces?: readonly string[] | { readonly packages?: readonly string[] };
  readonly bin?: string | Readonly<Record<string, string>>;
}

/** Empty for a text that is not a JSON object. */
export function manifestOf(text: string): PackageJson {
  try {
    return (JSON.parse(text) as PackageJson | null) ?? {};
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

const locks = {
  'pnpm-lock.yaml': 'pnpm',
  'yarn.lock': 'yarn',
  'bun.lock': 'bun',
  'bun.lockb': 'bun',
  'package-lock.json': 'npm',
};

interface Manager {
  readonly name: string;
  /** The words that start it. */
  readonly start: readonly string[];
  readonly obstacle?: string;
  /** The folder of its lock file, from the package's. */
  readonly top: string;
}

/** The package manager that `packageManager` names, else that of the nearest lock file, else npm. */
export function managerOf(home: Package): Manager {
  const nearest = Object.entries(locks)
    .flatMap(([lock, name]) => {
      const found = home.installed(lock);
      return found === null ? [] : { name, top: folderOf(home.absolute(found)) };
    })
    .sort((a, b) => b.top.length - a.top.length)[0];
  const { packageManager, scripts } = manifestOf(home.read('package.json'));
  const name = /^(?:npm|pnpm|yarn|bun)(?=@)/.exec(String(packageManager))?.[0] ?? nearest?.name ?? 'npm';
  const depth = relativeTo(nearest?.top ?? home.absolute(''), home.absolute(''))
    .split('/')
    .filter(Boolean).length;
  const manager = { name, start: [name], top: '../'.repeat(depth) };
  if (home.hasProgram(name)) return manager;
  // npm can run the script in place of a missing manager, unless the project uses Plug'n'Play or the script calls that
  // manager.
  const script = JSON.stringify(scripts?.test ?? '');
  if (name !== 'npm' && !usesArchives(home) && !script.includes(name) && home.installed('node_modules') !== null)
    return { ...manager, start: ['npm'] };
  const obstacle =
    name === 'npm'
      ? 'npm is not on the PATH. Install it with Node.'
      : `${name} is not installed. ${installAdvice(`npm install --global ${name}`)}`;
  return { ...manager, obstacle };
}

export function isWorkspaceMember(outer: Package, inner: Package): boolean {
  if (outer.has('pnpm-workspace.yaml')) {
    const listing = outer.ask('pnpm', 'list', '--recursive', '--depth=-1', '--parseable') ?? '';
    return listing.replaceAll('\\', '/').split(/\r?\n/).includes(inner.absolute(''));
  }
  const { workspaces = [] } = manifestOf(outer.read('package.json'));
  const patterns = [Array.isArray(workspaces) ? workspaces : (workspaces as { packages?: unknown }).packages].flat();
  const path = relativeTo(outer.folder, inner.folder);
  return patterns.some((pattern) => typeof pattern === 'string' && glob(joinPath(pattern))(path));
}

/** What to say when one of these packages is missing. A name may end in `@` and the version to install. */
export function lacksPackages(home: Package, ...wanted: string[]): string | undefined {
  const missing = wanted.filter((one) => !isInstalled(home, withoutVersion(one)));
  return missing.length === 0 ? undefined : installAdviceFor(home, missing, 'package');
}

/** With `workspace`, the advice is to install at the workspace root, which serves all of its packages. */
export function installAdviceFor(home: Package, missing: readonly string[], where: 'package' | 'workspace'): string {
  const { name, top } = managerOf(home);
  const folder = where === 'workspace' ? top : '';
  const undeclared = missing.filter((one) => !dependsOn(home, withoutVersion(one)));
  const isTop = (file: string): boolean => home.machine.exists(home.absolute(folder + file));
  const hasWorkspaces =
    manifestOf(home.machine.readText(home.absolute(`${folder}package.json`)) ?? '').workspaces !== undefined;
  const add = {
    pnpm: `pnpm add --save-dev${isTop('pnpm-workspace.yaml') ? ' --workspace-root' : ''}`,
    // `.yarnrc.yml` means Yarn 2 or later, which does not know `-W`.
    yarn: `yarn add --dev${hasWorkspaces && !isTop('.yarnrc.yml') ? ' -W' : ''}`,
    bun: 'bun add --dev',
  }[name];
  const command =
    undeclared.length === 0
      ? home.typed(`${name} install`, top)
      : home.typed(`${add ?? 'npm install --save-dev'} ${undeclared.join(' ')}`, folder);
  return `${missing.map(withoutVersion).join(' and ')} ${missing.length > 1 ? 'are' : 'is'} not installed. ${installAdvice(command)}`;
}

function withoutVersion(name: string): string {
  return name.replace(/(?!^)@.*/, '');
}
