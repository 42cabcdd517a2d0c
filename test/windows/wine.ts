import { spawnSync } from 'node:child_process';
import { closeSync, mkdtempSync, openSync, readFileSync, rmSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import type { TestContext } from 'vitest';
import { driveC, hasWine, windowsNode, wineEnvironment } from '../../scripts/lib/wine.mjs';
import { needComponent } from '../support/components';
import { cli } from '../support/language-client';
import { scratch, setAge, write } from '../support/scratch';

/** Wine shows this machine's root as `Z:`, so the command and the project are on different drives. */
export const onWindows = (path: string) =>
  (path.startsWith(driveC) ? `C:/${relative(driveC, path)}` : `Z:${path}`).replaceAll('/', '\\');

/** A project on `C:` with a space in its name and CRLF in its files, as a default clone has. */
export function windowsProject(context: TestContext, filesIn: (root: string) => Record<string, string>) {
  needComponent(context, 'wine', hasWine(), 'no Wine: run node scripts/install-editors.mjs');
  const folder = mkdtempSync(join(driveC, 'My Shop '));
  context.onTestFinished(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  const files = Object.entries(filesIn(onWindows(folder)));
  write(folder, Object.fromEntries(files.map(([file, text]) => [file, text.replace(/\r?\n/g, '\r\n')])));
  for (const [file] of files) setAge(join(folder, file), /\.(?:info|xml|json)$/.test(file) ? 5 : 10);
  const own = scratch();
  const env = {
    ...process.env,
    ...wineEnvironment,
    WINEPATH: onWindows(dirname(windowsNode)),
    UNPROVEN_CACHE_DIR: onWindows(join(own, 'cache')),
  };

  /** Windows' Node cannot write to a pipe of this system, so its output goes through files. */
  const node = (script: string, ...args: string[]) => {
    const outputs = ['stdout', 'stderr'].map((name) => join(own, name));
    const stdio = [openSync('/dev/null', 'r'), ...outputs.map((path) => openSync(path, 'w'))];
    const { status } = spawnSync('wine', [windowsNode, onWindows(script), ...args], {
      cwd: folder,
      env,
      stdio,
      timeout: 150_000,
    });
    stdio.forEach((file) => closeSync(file));
    const [stdout = '', stderr = ''] = outputs.map((path) => readFileSync(path, 'utf8'));
    return { status, stdout, stderr };
  };
  const unproven = (...args: string[]) => node(cli, ...args);
  const check = (...args: string[]) => {
    const { status, stdout, stderr } = unproven('check', '--format', 'json', ...args);
    if (stdout === '') throw new Error(stderr);
    return { status, ...JSON.parse(stdout) };
  };
  return { folder, node, unproven, check };
}
