// code-server reads a `.code-workspace` file from its cache and from the disk at once, and drops the disk's answer if
// that comes at the wrong moment. A first visit, with nothing cached, then has no folders. On a second both agree.
import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { patience } from './workbench.mjs';

/** Makes a first `visit`, and resolves once the editor has cached the workspace file. */
export async function fillWorkspaceCache(profile, workspace, visit) {
  const cache = join(profile, 'data', 'User', 'caches', 'CachedConfigurations', 'workspaces');
  const wanted = JSON.stringify({ content: readFileSync(workspace, 'utf8') });
  const holdsIt = (id) => {
    const file = join(cache, id, 'workspace.json');
    return existsSync(file) && readFileSync(file, 'utf8') === wanted;
  };
  rmSync(cache, { recursive: true, force: true });
  await visit();
  const deadline = Date.now() + patience;
  while (!(existsSync(cache) && readdirSync(cache).some(holdsIt))) {
    if (Date.now() > deadline) throw new Error(`The editor did not cache ${workspace} in ${cache}.`);
    await pause(100);
  }
}
