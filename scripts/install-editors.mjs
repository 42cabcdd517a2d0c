// Installs what the editor tests need and is missing: code-server and Neovim in the tool cache, and Debian's Chromium.
import { installBrowser, installEditor } from './lib/editors.mjs';

try {
  console.log(`code-server: ${installEditor('code-server')}`);
  console.log(`nvim: ${installEditor('nvim')}`);
  console.log(`browser: ${installBrowser()}`);
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
