import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { profileFlags } from './profile.mjs';

/**
 * Installs the VSIX in the profile and starts code-server on a free loopback port. With a password it asks for that,
 * since whoever reaches the port gets a terminal.
 */
export async function startCodeServer({ program, profile, vsix, password, env = {} }) {
  const config = join(profile, 'config.yaml');
  writeFileSync(config, password ? `auth: password\npassword: "${password}"\n` : 'auth: none\n', { mode: 0o600 });
  const flags = ['--config', config, ...profileFlags(profile)];
  const environment = {
    ...process.env,
    ...env,
    // conda-forge's code-server needs the Node that comes with it.
    PATH: `${dirname(program)}${delimiter}${process.env.PATH}`,
    EXTENSIONS_GALLERY: '{}',
    XDG_DATA_HOME: join(profile, 'share'),
    // A terminal inside another editor sets these, and they would outrank our own choices.
    VSCODE_IPC_HOOK_CLI: undefined,
    PORT: undefined,
    PASSWORD: undefined,
    HASHED_PASSWORD: undefined,
  };
  execFileSync(program, [...flags, '--install-extension', vsix], { env: environment, stdio: 'pipe' });

  const offline = ['--disable-telemetry', '--disable-update-check', '--disable-proxy'];
  const server = spawn(program, [...flags, ...offline, '--bind-addr', '127.0.0.1:0'], {
    env: environment,
    detached: true,
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const exited = once(server, 'exit');
  const killGroup = () => {
    try {
      process.kill(-Number(server.pid), 'SIGKILL');
    } catch {
      // It has ended already.
    }
  };
  process.once('exit', killGroup);

  let output = '';
  const address = await new Promise((resolve, reject) => {
    const read = (chunk) => {
      output = (output + chunk).slice(-10_000);
      const listening = /HTTP server listening on (http:\/\/127\.0\.0\.1:\d+)\//.exec(output);
      if (listening) resolve(listening[1]);
    };
    server.stdout.on('data', read);
    server.stderr.on('data', read);
    exited.then(() => reject(new Error(`code-server ended before it listened:\n${output}`)), reject);
  });
  const stop = async () => {
    process.off('exit', killGroup);
    killGroup();
    await exited;
  };
  return { address, stop, exited };
}

/** The URL that opens a folder or a `.code-workspace` file, and a file in it. Quick Open would race with start-up. */
export function windowUrl(address, workspace, file) {
  const url = new URL(address);
  url.searchParams.set(workspace.endsWith('.code-workspace') ? 'workspace' : 'folder', workspace);
  const remoteFile = file && `vscode-remote://${url.host}${pathToFileURL(file).pathname}`;
  if (remoteFile) url.searchParams.set('payload', JSON.stringify([['openFile', remoteFile]]));
  return url.href;
}
