// The two routes to a real editor with the packaged extension in it: desktop VS Code, and code-server in a browser.
import { mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { downloadAndUnzipVSCode, resolveCliPathFromVSCodeExecutablePath } from '@vscode/test-electron';
import { _electron as electron, chromium } from 'playwright-core';
import { startCodeServer, windowUrl } from '../../../scripts/lib/code-server.mjs';
import { toolCache } from '../../../scripts/lib/dependencies.mjs';
import { findBrowser, findEditor, hasDisplay } from '../../../scripts/lib/editors.mjs';
import { profileFlags, runCode, writeSettings } from '../../../scripts/lib/profile.mjs';
import { packageExtension } from '../../../scripts/lib/vsix.mjs';
import { patience, Workbench } from './workbench.mjs';
import { fillWorkspaceCache } from './workspace-cache.mjs';

/** The page object's selectors are this version's. */
const desktopVersion = '1.114.0';

/** They leave the screen to us: no other extension's problems or hovers, and nothing that moves by itself. */
const steadySettings = {
  'typescript.validate.enable': false,
  'javascript.validate.enable': false,
  'typescript.tsserver.useSyntaxServer': 'always',
  'typescript.updateImportsOnFileMove.enabled': 'never',
  'git.enabled': false,
  'editor.quickSuggestions': { other: 'off', comments: 'off', strings: 'off' },
  'editor.suggestOnTriggerCharacters': false,
  'editor.parameterHints.enabled': false,
  'editor.occurrencesHighlight': 'off',
  'editor.lightbulb.enabled': 'off',
  'editor.minimap.enabled': false,
  'editor.scrollBeyondLastLine': false,
  'editor.stickyScroll.enabled': false,
  'editor.cursorBlinking': 'solid',
  'editor.editContext': false,
  'files.hotExit': 'off',
  'window.menuStyle': 'custom',
  'window.dialogStyle': 'custom',
  'workbench.reduceMotion': 'on',
  'workbench.tree.enableStickyScroll': false,
};

/**
 * Packages the extension and installs it in a fresh profile. `editor` is plain data for `openWindow`, and null when
 * there is no editor. `UNPROVEN_EDITOR` (`desktop` or `code-server`) allows only that route, and `code-server-oldest`
 * takes the oldest release that the manifest admits.
 */
export async function startEditor() {
  const wanted = process.env.UNPROVEN_EDITOR;
  const executable = !wanted?.startsWith('code-server') && hasDisplay() ? await downloadDesktop() : null;
  const program = wanted === 'desktop' ? null : findEditor(wanted ?? 'code-server');
  const browser = findBrowser();
  if (!executable && !(program && browser)) return { editor: null, stop: async () => {} };

  const profile = realpathSync(mkdtempSync(join(tmpdir(), 'unproven-editor-')));
  const remove = () => rmSync(profile, { recursive: true, force: true, maxRetries: 5 });
  const vsix = join(profile, 'unproven.vsix');
  const env = { UNPROVEN_CACHE_DIR: join(profile, 'cache'), NODE_EXTRA_CA_CERTS: '' };
  mkdirSync(env.UNPROVEN_CACHE_DIR);
  packageExtension(vsix);
  writeSettings(profile);
  if (executable) {
    runCode(resolveCliPathFromVSCodeExecutablePath(executable), profile, ['--install-extension', vsix]);
    return { editor: { profile, executable, env }, stop: async () => remove() };
  }
  const server = await startCodeServer({ program, profile, vsix, env });
  return { editor: { profile, browser, address: server.address }, stop: () => server.stop().then(remove) };
}

/**
 * Opens a folder or a `.code-workspace` file, and waits for the extension's first result unless the workspace is
 * `empty`. Windows share the profile's settings, so open one at a time.
 */
export async function openWindow(editor, options) {
  const { workspace, file, empty = false, settings = {}, size = { width: 1500, height: 1200 } } = options;
  writeSettings(editor.profile, { ...steadySettings, ...settings });
  const { page, close } = await (editor.executable ? openDesktop : openInBrowser)(editor, workspace, file, size);
  page.setDefaultTimeout(patience);
  const workbench = new Workbench(page, workspace.endsWith('.code-workspace') ? dirname(workspace) : workspace, close);
  try {
    await (empty ? workbench.viewIcon.waitFor() : workbench.waitUntilStarted());
  } catch (error) {
    const shown = await workbench.surroundings();
    await close();
    throw new Error(`The window did not get ready. It shows: ${shown}`, { cause: error });
  }
  return workbench;
}

async function downloadDesktop() {
  try {
    return await downloadAndUnzipVSCode({ version: desktopVersion, cachePath: join(toolCache, 'vscode') });
  } catch (error) {
    console.warn(`Desktop VS Code could not be downloaded: ${error.message}`);
    return null;
  }
}

async function openDesktop({ executable, profile, env }, workspace, file, size) {
  // A terminal inside VS Code sets variables that would make Electron act as Node, or join the running editor.
  const inherited = Object.entries(process.env).filter(([name]) => !/^(?:ELECTRON|VSCODE)_/.test(name));
  const flags = ['--new-window', '--disable-updates', '--skip-welcome', '--skip-release-notes', '--disable-gpu'];
  const app = await electron.launch({
    executablePath: executable,
    args: [...flags, ...profileFlags(profile), workspace, ...(file ? [file] : [])],
    env: { ...Object.fromEntries(inherited), ...env },
    timeout: patience,
  });
  const page = await app.firstWindow();
  await page.setViewportSize(size);
  // A plain close would wait on the question about unsaved files.
  const close = () => Promise.allSettled([app.waitForEvent('close'), app.evaluate((main) => main.app.exit())]);
  return { page, close };
}

async function openInBrowser({ browser: executablePath, address, profile }, workspace, file, size) {
  // Each window has fresh storage. They share a cache, since fetching and compiling the editor's scripts takes seconds.
  const browser = await chromium.launchPersistentContext('', {
    executablePath,
    viewport: size,
    permissions: ['clipboard-read', 'clipboard-write'],
    // No name resolves, so neither the browser nor the page can reach beyond the loopback address.
    args: [
      `--disk-cache-dir=${join(profile, 'browser-cache')}`,
      '--disable-gpu',
      '--disable-quic',
      '--disable-lcd-text',
      '--no-proxy-server',
      '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
    ],
  });
  const [page] = browser.pages();
  page.on('dialog', (dialog) => void dialog.accept());
  const visit = () => page.goto(windowUrl(address, workspace, file), { timeout: patience });
  if (workspace.endsWith('.code-workspace')) await fillWorkspaceCache(profile, workspace, visit);
  await visit();
  const close = async () => {
    // Leaving the page ends its extension host, which would otherwise wait hours for the window to come back.
    await page.goto('about:blank').catch(() => undefined);
    await browser.close();
  };
  return { page, close };
}
