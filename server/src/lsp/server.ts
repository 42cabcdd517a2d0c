import {
  CodeActionKind,
  type Connection,
  createConnection,
  DidChangeWatchedFilesNotification,
  type InitializeParams,
  type ServerCapabilities,
  TextDocumentSyncKind,
  TextDocuments,
} from 'vscode-languageserver/node';
import { TextDocument } from 'vscode-languageserver-textdocument';
import * as protocol from '../protocol';
import { codeActions } from './code-actions';
import { completions, inlayHints } from './config-help';
import { Folders } from './folders';
import { hover } from './hover';
import { Jobs } from './jobs';
import { handleMutantRequests } from './mutant-requests';
import { definitions } from './navigation';
import { renameEdit } from './renames';
import { handleGateRequests } from './gate-requests';
import { handleReviewRequests } from './review-requests';
import { handleRunRequests } from './run-requests';
import { Session } from './session';
import { withDefaults } from './settings';
import { handleTestRequests } from './test-requests';
import { handleTrialRequests } from './trial-requests';
import { handleViewRequests } from './view-requests';

const anyFile = { filters: [{ scheme: 'file', pattern: { glob: '**/*' } }] };
const capabilities: ServerCapabilities = {
  textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental, save: true },
  hoverProvider: true,
  codeActionProvider: { codeActionKinds: [CodeActionKind.QuickFix] },
  completionProvider: {},
  definitionProvider: true,
  inlayHintProvider: true,
  workspace: {
    workspaceFolders: { supported: true, changeNotifications: true },
    fileOperations: { willRename: anyFile, didRename: anyFile },
  },
};

/** Runs the language server on the transport that the command line names. */
export function serve(version: string): void {
  const folders = serveOn(createConnection(), version);
  // An error in one file must not crash the server, which would remove the marks of every file.
  process.on('unhandledRejection', (error) => folders.logError(error));
}

export function serveOn(connection: Connection, version: string): Folders {
  const session = new Session();
  const folders = new Folders(connection, session);
  let client: InitializeParams | undefined;

  connection.onInitialize((params) => {
    client = params;
    const options = (params.initializationOptions ?? {}) as protocol.InitializationOptions;
    session.richClient = options.richClient === true;
    session.takesDocumentChanges = params.capabilities.workspace?.workspaceEdit?.documentChanges === true;
    session.settings = withDefaults(options.settings);
    folders.refreshesHints = params.capabilities.workspace?.inlayHint?.refreshSupport === true;
    return { capabilities, serverInfo: { name: 'unproven', version } };
  });
  connection.onInitialized(() => {
    if (client !== undefined) followWorkspace(connection, client, folders);
  });
  connection.onNotification(protocol.configure, (settings) => folders.configure(withDefaults(settings)));
  const jobs = new Jobs();
  const onSave = (uri: string): void => {
    const [place, { proveOnSave, trusted }] = [session.placeOf(uri), session.settings];
    if (place !== null && proveOnSave && trusted)
      void jobs.afterSave(place.folder, place.file, proveOnSave.base, (line) => connection.console.info(line));
  };
  followDocuments(connection, folders, () => workspaceOf(client).length === 0 && !session.richClient, onSave);

  connection.onHover((params) => hover(session, params));
  connection.onCodeAction((params) => codeActions(session, params));
  connection.onCompletion(({ textDocument, position }) => completions(session, textDocument.uri, position));
  connection.onDefinition(({ textDocument, position }) => definitions(session, textDocument.uri, position));
  connection.languages.inlayHint.on(({ textDocument }) => inlayHints(session, textDocument.uri));
  connection.workspace.onWillRenameFiles(({ files }) => renameEdit(session, files));
  handleViewRequests(connection, session, folders.diagnostics);
  handleTestRequests(connection, session);
  handleReviewRequests(connection, session);
  handleGateRequests(connection, session);
  handleTrialRequests(connection, session, jobs);
  handleMutantRequests(connection, session, jobs);
  const stopRun = handleRunRequests(connection, session);

  connection.onShutdown(async () => {
    await Promise.all([stopRun(), jobs.stop()]);
    await Promise.all([...session.folders.values()].map(({ live }) => live.close()));
  });
  connection.listen();
  return folders;
}

function workspaceOf(
  client: InitializeParams | undefined,
): readonly { readonly uri: string; readonly name?: string }[] {
  const rootUri = client?.rootUri ?? null;
  const folders = client?.workspaceFolders ?? [];
  return folders.length > 0 || rootUri === null ? folders : [{ uri: rootUri }];
}

function followWorkspace(connection: Connection, client: InitializeParams, folders: Folders): void {
  const { workspace } = client.capabilities;
  for (const { uri, name } of workspaceOf(client)) folders.add(uri, name);
  if (workspace?.workspaceFolders === true) {
    connection.workspace.onDidChangeWorkspaceFolders((event) => folders.change(event));
  }
  // An editor that watches the tree anyway tells us of the folders that we do not watch ourselves.
  if (workspace?.didChangeWatchedFiles?.dynamicRegistration === true) {
    connection.client
      .register(DidChangeWatchedFilesNotification.type, { watchers: [{ globPattern: '**/*' }] })
      .catch((error: unknown) => folders.logError(error));
  }
  connection.onDidChangeWatchedFiles(({ changes }) => {
    for (const { uri } of changes) folders.fileChanged(uri);
  });
  connection.workspace.onDidRenameFiles(({ files }) => {
    for (const { oldUri, newUri } of files) folders.fileRenamed(oldUri, newUri);
  });
}

function followDocuments(
  connection: Connection,
  folders: Folders,
  hasNoWorkspace: () => boolean,
  onSave: (uri: string) => void,
): void {
  const documents = new TextDocuments(TextDocument);
  documents.onDidOpen(({ document }) => {
    if (hasNoWorkspace()) folders.adopt(document);
    folders.fileChanged(document.uri);
  });
  documents.onDidChangeContent(({ document }) => folders.documentChanged(document, true));
  documents.onDidSave(({ document }) => {
    folders.fileChanged(document.uri);
    onSave(document.uri);
  });
  documents.onDidClose(({ document }) => folders.documentChanged(document, false));
  documents.listen(connection);
}
