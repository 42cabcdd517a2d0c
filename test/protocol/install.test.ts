import { execFileSync, execSync, spawnSync } from 'node:child_process';
import { cpSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, it } from 'vitest';
import manifest from '../../package.json';
import { scratch, scratchFixture } from '../support/scratch';

const repository = join(import.meta.dirname, '../..');
const windows = process.platform === 'win32';

/** Packing builds, and must not rewrite the `dist` that other tests are running. */
function copyOfSources() {
  const folder = scratch();
  const files = ['package.json', 'package-lock.json', 'tsconfig.json', '.npmignore', '.gitignore', 'LICENSE'];
  for (const part of [...files, 'client', 'page', 'server', 'scripts', 'media']) {
    cpSync(join(repository, part), join(folder, part), { recursive: true });
  }
  return folder;
}

/** Runs npm as from a user's shell, without what an outer `npm test` hands down. */
function npm(folder, command) {
  const handedDown = /^npm_(?:package|lifecycle|config_(?:local_)?prefix)/;
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !handedDown.test(name)));
  env.NODE_EXTRA_CA_CERTS = env.INSTALL_CA_CERTS;
  execSync(`npm ${command} --prefer-offline --no-audit --no-fund`, { cwd: folder, env, stdio: 'pipe' });
}

function checkInstalledCommand(prefix) {
  const command = windows ? `"${join(prefix, 'unproven.cmd')}"` : join(prefix, 'bin', 'unproven');
  const run = (...args) => spawnSync(command, args, { cwd: scratchFixture('shop'), encoding: 'utf8', shell: windows });
  expect(run('--version').stdout).toContain(manifest.version);

  const check = run('check', '--format', 'json');
  expect(check.status, check.stderr).toBe(1);
  const { findings, mutation } = JSON.parse(check.stdout);
  expect(mutation).toMatchObject({ survived: 30, score: 63.71 });
  // Placing a skip takes the grammars, which lie beside the bundle.
  expect(findings.filter(({ kind, line }) => kind === 'skip' && line > 0)).toHaveLength(7);
}

describe('the unproven command, installed elsewhere', { timeout: 600_000 }, () => {
  it("works from npm pack's tarball, which holds the command and the licences of what is in it", () => {
    const sources = copyOfSources();
    symlinkSync(join(repository, 'node_modules'), join(sources, 'node_modules'), 'junction');
    const prefix = scratch();
    npm(sources, `pack --pack-destination "${prefix}"`);
    npm(prefix, `install --global --prefix "${prefix}" ./unproven-${manifest.version}.tgz`);

    checkInstalledCommand(prefix);
    const installed = join(prefix, windows ? '' : 'lib', 'node_modules', 'unproven');
    expect(readdirSync(installed).sort()).toEqual(['LICENSE', 'dist', 'package.json']);
    expect(readFileSync(join(installed, 'dist/THIRD-PARTY-NOTICES.txt'), 'utf8')).toMatch(/^chokidar \d.*\(MIT\)$/m);
  });

  it('works from a git URL', () => {
    const sources = copyOfSources();
    const author = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', '-c', 'commit.gpgsign=false'];
    for (const args of [['init'], ['add', '.'], ['commit', '-m', 'Sources']]) {
      execFileSync('git', [...author, ...args], { cwd: sources, stdio: 'pipe' });
    }
    const prefix = scratch();
    npm(prefix, `install --global --prefix "${prefix}" "git+${pathToFileURL(sources).href}"`);

    checkInstalledCommand(prefix);
  });
});
