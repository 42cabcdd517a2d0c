// Finds and installs the editors and the browser that the demo, the tests and the screenshots use.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { toolCache } from './dependencies.mjs';

const condaPackages = {
  'code-server': 'code-server>=4.106',
  'code-server-oldest': 'code-server=4.99',
  nvim: 'nvim>=0.11',
};

/** `code-server-oldest` is the oldest release of VS Code that the manifest admits. */
const programIn = (name) => join(toolCache, name, 'bin', name.replace('-oldest', ''));

/** The path of `code-server` or `nvim`, from the tool cache or else the PATH; null when there is none. */
export function findEditor(name) {
  return existsSync(programIn(name)) ? programIn(name) : findProgram(name);
}

/** The `code` command of the user's own VS Code, or null. */
export function findUsersCode() {
  const usual = [
    '/Applications/Visual Studio Code.app/Contents/Resources/app/bin/code',
    join(homedir(), 'AppData/Local/Programs/Microsoft VS Code/bin/code.cmd'),
  ];
  const found = [...['code', 'code-insiders', 'codium'].map(findProgram), ...usual.filter(existsSync)];
  // In a remote window's terminal, `code` only talks to that window and cannot start a profile of its own.
  return found.find((path) => path && !path.includes('remote-cli')) ?? null;
}

export function findBrowser() {
  const usual = ['/Applications/Google Chrome.app/Contents/MacOS/Google Chrome'];
  const found = [...['chromium', 'chromium-browser', 'google-chrome'].map(findProgram), ...usual.filter(existsSync)];
  return process.env.UNPROVEN_BROWSER ?? found.find(Boolean) ?? null;
}

export function hasDisplay() {
  return process.platform !== 'linux' || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);
}

/** Installs `code-server` or `nvim` from conda-forge into the tool cache, unless it is there. Returns its path. */
export function installEditor(name) {
  const program = programIn(name);
  if (!existsSync(program)) installFromConda(name, [condaPackages[name]]);
  return program;
}

/** Makes a folder of the tool cache anew, from conda-forge. */
export function installFromConda(name, args) {
  const folder = join(toolCache, name);
  const conda = ['micromamba', 'mamba', 'conda'].map(findProgram).find(Boolean);
  if (!conda) throw new Error(`${name} comes from conda-forge, and neither micromamba nor conda is on the PATH.`);
  console.error(`Installing ${name} into ${folder}`);
  mkdirSync(toolCache, { recursive: true });
  rmSync(folder, { recursive: true, force: true });
  try {
    run(conda, ['create', '-q', '-y', '-p', folder, '--override-channels', '-c', 'conda-forge', ...args]);
  } catch (error) {
    // Half an installation would pass for a whole one next time.
    rmSync(folder, { recursive: true, force: true });
    throw error;
  }
}

/** Installs Debian's Chromium unless there is a browser. Returns its path. */
export function installBrowser() {
  const present = findBrowser();
  if (present) return present;
  if (!findProgram('apt-get')) throw new Error('Install Chromium or Chrome, or name one in UNPROVEN_BROWSER.');
  installFromDebian('chromium', 'fonts-dejavu-core', 'fonts-liberation');
  return findBrowser();
}

export function installFromDebian(...packages) {
  console.error(`Installing ${packages.join(', ')}`);
  const apt = (...args) => {
    const command = ['env', 'DEBIAN_FRONTEND=noninteractive', 'apt-get', '-qq', ...args];
    const [program, ...rest] = process.getuid() === 0 ? command : ['sudo', ...command];
    run(program, rest);
  };
  apt('update');
  apt('install', '-y', '--no-install-recommends', ...packages);
}

export function findProgram(name) {
  const names = process.platform === 'win32' ? [`${name}.exe`, `${name}.cmd`] : [name];
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  return folders.flatMap((folder) => names.map((file) => join(folder, file))).find(existsSync) ?? null;
}

function run(program, args) {
  execFileSync(program, args, { stdio: ['ignore', 2, 2] });
}
