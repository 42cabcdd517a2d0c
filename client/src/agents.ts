import * as vscode from 'vscode';
import type { Preferences } from './preferences';

/** The part of the API that is newer than the oldest editor that we support. */
interface McpApi {
  readonly lm?: { readonly registerMcpServerDefinitionProvider?: (id: string, provider: object) => vscode.Disposable };
  readonly McpStdioServerDefinition?: new (
    label: string,
    command: string,
    args: string[],
    env: Record<string, string>,
    version: string,
  ) => object;
}

/** Offers `unproven mcp` to the editor's agents, once for each folder. It runs the project's tools, so it needs trust. */
export function offerToAgents(context: vscode.ExtensionContext, preferences: Preferences): vscode.Disposable {
  const { lm, McpStdioServerDefinition: Definition } = vscode as McpApi;
  // In 1.100 the function exists, and throws for an extension that is not one of the editor's own.
  if (
    lm?.registerMcpServerDefinitionProvider === undefined ||
    Definition === undefined ||
    vscode.version.startsWith('1.100.')
  )
    return vscode.Disposable.from();
  const changes = new vscode.EventEmitter<void>();
  const { version } = context.extension.packageJSON as { version: string };
  const provideMcpServerDefinitions = (): object[] => {
    const folders =
      vscode.workspace.isTrusted && preferences.servesAgents ? (vscode.workspace.workspaceFolders ?? []) : [];
    return folders
      .filter(({ uri }) => uri.scheme === 'file')
      .map(({ name, uri }) => {
        const label = folders.length === 1 ? 'Unproven' : `Unproven (${name})`;
        const args = [context.asAbsolutePath('dist/cli.js'), 'mcp'];
        return Object.assign(new Definition(label, process.execPath, args, { ELECTRON_RUN_AS_NODE: '1' }, version), {
          cwd: uri,
        });
      });
  };
  return vscode.Disposable.from(
    changes,
    preferences.onDidChange(() => changes.fire()),
    vscode.workspace.onDidGrantWorkspaceTrust(() => changes.fire()),
    vscode.workspace.onDidChangeWorkspaceFolders(() => changes.fire()),
    lm.registerMcpServerDefinitionProvider('unproven', {
      onDidChangeMcpServerDefinitions: changes.event,
      provideMcpServerDefinitions,
    }),
  );
}
