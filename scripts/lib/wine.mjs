// Windows' own build of Node under Wine, for the tests of what differs on Windows.
import { execFileSync } from 'node:child_process';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { toolCache } from './dependencies.mjs';
import { findProgram, installFromConda, installFromDebian } from './editors.mjs';

const prefix = join(toolCache, 'wine');
const ready = join(prefix, 'ready');

export const windowsNode = join(toolCache, 'windows-node', 'node.exe');
/** The folder that is `C:\`. */
export const driveC = join(prefix, 'drive_c');
/** Without the overrides, Wine offers to download .NET and a browser engine. */
export const wineEnvironment = { WINEPREFIX: prefix, WINEDEBUG: '-all', WINEDLLOVERRIDES: 'mscoree,mshtml=' };

export function hasWine() {
  return findProgram('wine') !== null && existsSync(windowsNode) && existsSync(ready);
}

/** Installs Debian's Wine and conda-forge's Node for Windows, unless they are there. */
export function installWine() {
  if (findProgram('wine') === null) {
    if (findProgram('apt-get') === null) throw new Error('Install Wine, and put `wine` on the PATH.');
    installFromDebian('wine', 'wine64');
  }
  if (!existsSync(windowsNode))
    installFromConda('windows-node', ['--platform', 'win-64', '--no-deps', 'nodejs=20.20.0']);
  if (!existsSync(ready)) {
    const options = { env: { ...process.env, ...wineEnvironment }, stdio: 'ignore' };
    execFileSync('wine', ['wineboot', '--init'], options);
    execFileSync('wine', ['winecfg', '-v', 'win10'], options);
    writeFileSync(ready, '');
  }
  return windowsNode;
}
