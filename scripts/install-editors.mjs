// Installs what the editor and Windows tests need and is missing: two releases of code-server, Neovim and Windows' Node in
// the tool cache, and Debian's Chromium and Wine.
import { installBrowser, installEditor } from './lib/editors.mjs';
import { installWine } from './lib/wine.mjs';

try {
  for (const name of ['code-server', 'code-server-oldest', 'nvim']) console.log(`${name}: ${installEditor(name)}`);
  console.log(`browser: ${installBrowser()}`);
  if (process.platform === 'linux') console.log(`Node for Windows: ${installWine()}`);
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
