// Prints the check of the demo, and opens a scratch copy of it in an editor with the extension installed.
import { spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startCodeServer, windowUrl } from './lib/code-server.mjs';
import { commitDemo, copyDemo, lendPackages } from './lib/demo.mjs';
import { ensureDependencies, repository } from './lib/dependencies.mjs';
import { findEditor, findUsersCode, hasDisplay, installEditor } from './lib/editors.mjs';
import { runCode, writeSettings } from './lib/profile.mjs';
import { packageExtension } from './lib/vsix.mjs';

ensureDependencies();
// The editor puts a socket in the profile. On macOS its path may have 103 characters, and the user's temporary folder takes 56.
const scratch = realpathSync(mkdtempSync(join(process.platform === 'darwin' ? '/tmp' : tmpdir(), 'unproven-demo-')));
const shop = join(scratch, 'shop');
const profile = join(scratch, 'profile');
const firstFile = join(shop, 'src', 'discount.ts');
const vsix = join(repository, 'unproven.vsix');

console.log('Building the extension…');
packageExtension(vsix);
copyDemo(shop);
commitDemo(shop);
lendPackages(shop);
writeSettings(profile);

console.log('\n$ unproven check\n');
const check = spawnSync(process.execPath, [join(repository, 'dist', 'cli.js'), 'check'], {
  cwd: shop,
  stdio: 'inherit',
});
if (check.status === 1) console.log('\nThe gate fails because the tests of the demo are weak on purpose.\n');

if (!openInUsersCode()) await openInCodeServer();

function openInUsersCode() {
  const code = hasDisplay() && findUsersCode();
  if (!code) return false;
  try {
    runCode(code, profile, ['--install-extension', vsix]);
    runCode(code, profile, ['--new-window', shop, firstFile]);
  } catch {
    console.log(`${code} could not open the demo. Unproven needs VS Code 1.99 or later. Trying code-server.`);
    return false;
  }
  console.log(`Opened ${shop} in VS Code, with a throw-away profile. Its README.md says what to try.`);
  return true;
}

async function openInCodeServer() {
  let program;
  try {
    program = findEditor('code-server') ?? installEditor('code-server');
  } catch (error) {
    console.log(`There is no editor to open the demo in. ${error.message}
Do one of these, and run npm start again:
  - install VS Code (https://code.visualstudio.com) and put its "code" command on the PATH;
  - install code-server (https://coder.com/docs/code-server/install), or micromamba, with which this script fetches it.
To use an editor of your own, install ${vsix} in it and open ${shop}.`);
    return;
  }
  const password = randomBytes(6).toString('hex');
  const { address, stop, exited } = await startCodeServer({ program, profile, vsix, password });
  console.log(`Open the demo in a browser; its README.md says what to try. The password is ${password}

  ${windowUrl(address, shop, firstFile)}

Press Ctrl+C to stop the editor and delete the copy.`);
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => void stop());
  await exited;
  rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
}
