import * as vscode from 'vscode';

const languagesByPathEnd: Readonly<Record<string, string>> = {
  '/skip-allowlist.toml': 'unproven-allow-list',
  '/equivalent-mutants.toml': 'unproven-ledger',
  '/faults.toml': 'unproven-toml',
  '/unproven.toml': 'unproven-config',
  '/.cargo/mutants.toml': 'unproven-toml',
};

/**
 * Gives our TOML files our grammars when no other extension has claimed them. Naming the files in the manifest would
 * take them away from the user's TOML extension.
 */
export function highlightOurFiles(): vscode.Disposable {
  // A change of language opens the document again, and a user who goes back to plain text means it.
  const seen = new WeakSet<vscode.TextDocument>();
  const highlight = (document: vscode.TextDocument): void => {
    if (seen.has(document)) return;
    seen.add(document);
    const language = Object.entries(languagesByPathEnd).find(([end]) => document.uri.path.endsWith(end))?.[1];
    if (language && document.languageId === 'plaintext')
      void vscode.languages.setTextDocumentLanguage(document, language);
  };
  for (const document of vscode.workspace.textDocuments) highlight(document);
  return vscode.workspace.onDidOpenTextDocument(highlight);
}
