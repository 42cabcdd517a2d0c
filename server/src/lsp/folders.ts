import { basename, dirname } from 'node:path';
import {
  type Connection,
  MessageType,
  ShowMessageNotification,
  type WorkspaceFoldersChangeEvent,
} from 'vscode-languageserver/node';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import { URI } from 'vscode-uri';
import type { ReportStatus } from '../model/evidence';
import { LiveFolder } from '../service/live-folder';
import { Diagnostics } from './diagnostics';
import { LoadProgress } from './progress';
import { type Folder, pathOf, type Session } from './session';
import * as protocol from '../protocol';

/** Keeps a `LiveFolder` for each workspace folder, forwards the editor's events to it, and publishes its results. */
export class Folders {
  readonly diagnostics: Diagnostics;
  /** Set when the client can be told to ask for inlay hints again. */
  refreshesHints = false;
  private toldOfPolling = false;
  private typingTimer: NodeJS.Timeout | undefined;

  constructor(
    private readonly connection: Connection,
    private readonly session: Session,
  ) {
    this.diagnostics = new Diagnostics(connection, session);
  }

  add(uri: string, name?: string): void {
    const { session, connection } = this;
    const path = pathOf(uri);
    if (path === null || session.folders.has(uri)) return;
    const progress = new LoadProgress(connection);
    const logged = new Map<string, string>();
    const live = new LiveFolder(path, {
      onAnalysis: () => this.announce('open', true),
      onVerdict: () => {
        this.logReports(live.verdict?.evidence.reports ?? [], logged);
        return this.announce('all', false);
      },
      onProgress: (state) => progress.update(state),
      onPolling: (cause) => this.tellOfPolling(cause),
      onError: (error) => this.logError(error),
    });
    const folder = { uri, name: name ?? basename(path), live };
    session.folders.set(uri, folder);
    this.applySettings(folder);
    for (const [documentPath, document] of session.documents) {
      const file = live.root.relative(documentPath);
      if (file !== null) live.bufferChanged(file, document.getText());
    }
  }

  /** The whole event is applied before anything is awaited, or a later one could overtake it. A renamed folder is in both lists. */
  async change({ added, removed }: WorkspaceFoldersChangeEvent): Promise<void> {
    const { folders } = this.session;
    const gone = removed.flatMap(({ uri }) => folders.get(uri) ?? []);
    for (const { uri } of gone) folders.delete(uri);
    for (const { uri, name } of added) this.add(uri, name);
    await Promise.all([this.announce('all', false), ...gone.map(({ live }) => live.close())]);
  }

  /** An editor with no folder open gets the project that its document lies in. */
  adopt(document: TextDocument): void {
    const path = pathOf(document.uri);
    if (path === null || this.session.placeOf(document.uri) !== null) return;
    const root = LiveFolder.rootAround(dirname(path));
    if (root !== null) this.add(URI.file(root).toString());
  }

  documentChanged(document: TextDocument, isOpen: boolean): void {
    const path = pathOf(document.uri);
    if (path === null) return;
    if (isOpen) this.session.documents.set(path, document);
    else this.session.documents.delete(path);
    for (const { folder, file } of this.session.placesOf(document.uri))
      folder.live.bufferChanged(file, isOpen ? document.getText() : null);
    clearTimeout(this.typingTimer);
    const publish = (): void => void this.diagnostics.publish('open').catch((error: unknown) => this.logError(error));
    // The wait is longer than the gap between keystrokes, since the editor moves the old diagnostics along by itself.
    this.typingTimer = setTimeout(publish, 150);
  }

  fileChanged(uri: string): void {
    const path = pathOf(uri);
    if (path !== null) for (const { live } of this.session.folders.values()) live.fileChanged(path);
  }

  fileRenamed(oldUri: string, newUri: string): void {
    for (const { folder, file } of this.session.placesOf(oldUri)) {
      const to = this.session.placesOf(newUri).find((place) => place.folder === folder);
      if (to !== undefined) folder.live.renamed(file, to.file);
      folder.live.refresh();
    }
  }

  async configure(settings: protocol.Settings): Promise<void> {
    const before = this.session.settings;
    this.session.settings = settings;
    const changesVerdict = (['job', 'changedSince', 'trusted'] as const).some(
      (name) => settings[name] !== before[name],
    );
    for (const folder of changesVerdict ? this.session.folders.values() : []) {
      this.applySettings(folder);
      folder.live.refresh(settings.trusted !== before.trusted);
    }
    await this.announce('all', changesVerdict);
  }

  logError(error: unknown): void {
    this.connection.console.error(error instanceof Error ? (error.stack ?? error.message) : String(error));
  }

  private applySettings({ live }: Folder): void {
    const { job, changedSince, trusted } = this.session.settings;
    live.configure({ job, changedSince, trusted });
  }

  private async announce(scope: 'open' | 'all', loading: boolean): Promise<void> {
    const { connection, session } = this;
    const waiting = [...session.folders.values()].some(({ live }) => live.verdict === null);
    await this.diagnostics.publish(scope);
    if (session.richClient) await connection.sendNotification(protocol.changed, { loading: loading || waiting });
    const hasFloors = [...session.folders.values()].some(({ live }) => (live.verdict?.floors.length ?? 0) > 0);
    if (scope === 'all' && this.refreshesHints && hasFloors)
      connection.languages.inlayHint.refresh().catch(() => undefined);
  }

  private logReports(reports: readonly ReportStatus[], logged: Map<string, string>): void {
    for (const { path, format, status, message, writtenAt } of reports) {
      const line = `${path} (${format ?? 'unknown format'}): ${status}${message === null ? '' : `. ${message}`}`;
      if (logged.get(path) !== line + writtenAt) this.connection.console.info(line);
      logged.set(path, line + writtenAt);
    }
  }

  private tellOfPolling(cause: string): void {
    if (this.toldOfPolling) return;
    this.toldOfPolling = true;
    this.connection.console.warn(`Files cannot be watched: ${cause}`);
    const message =
      'Unproven cannot watch files here, so it looks for new reports every two seconds instead. Its log has the cause.';
    void this.connection.sendNotification(ShowMessageNotification.type, { type: MessageType.Info, message });
  }
}
