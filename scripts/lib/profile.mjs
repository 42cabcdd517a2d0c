import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** They keep the editor off the network and out of the way. */
const quietSettings = {
  'telemetry.telemetryLevel': 'off',
  'update.mode': 'none',
  'extensions.autoCheckUpdates': false,
  'extensions.ignoreRecommendations': true,
  'json.schemaDownload.enable': false,
  'npm.fetchOnlinePackageInfo': false,
  'typescript.disableAutomaticTypeAcquisition': true,
  'workbench.enableExperiments': false,
  'workbench.settings.enableNaturalLanguageSearch': false,
  'workbench.startupEditor': 'none',
  'workbench.tips.enabled': false,
  'workbench.welcomePage.walkthroughs.openOnInstall': false,
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'chat.disableAIFeatures': true,
  'security.workspace.trust.enabled': false,
  // The browser's default would save behind the user's back, which the desktop editor does not.
  'files.autoSave': 'off',
};

/** The flags that make VS Code or code-server use the throw-away profile in `folder`. */
export function profileFlags(folder) {
  return ['--user-data-dir', join(folder, 'data'), '--extensions-dir', join(folder, 'extensions')];
}

/** Replaces the profile's settings. A window reads them when it opens. */
export function writeSettings(folder, settings = {}) {
  // code-server's built-in extensions read the machine's settings, which must not hide the user's.
  const files = { User: { ...quietSettings, ...settings }, Machine: { 'telemetry.telemetryLevel': 'off' } };
  for (const [scope, values] of Object.entries(files)) {
    mkdirSync(join(folder, 'data', scope), { recursive: true });
    writeFileSync(join(folder, 'data', scope, 'settings.json'), JSON.stringify(values, null, 2));
  }
}

/** Runs desktop VS Code's `code` command with the profile, and waits for it. */
export function runCode(code, folder, args) {
  const all = [...profileFlags(folder), ...args];
  const options = { stdio: ['ignore', 'ignore', 'inherit'] };
  // On Windows the command is a batch file, which only a shell can run.
  if (process.platform !== 'win32') execFileSync(code, all, options);
  else execFileSync([code, ...all].map((part) => `"${part}"`).join(' '), { ...options, shell: true });
}
