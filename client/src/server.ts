import * as vscode from 'vscode';
import {
  CloseAction,
  type ErrorHandler,
  LanguageClient,
  MessageType,
  type RequestParam,
  type RequestType,
  RevealOutputChannelOn,
  ShowMessageNotification,
  State,
  TransportKind,
} from 'vscode-languageclient/node';
import * as protocol from '../../server/src/protocol';
import { inform, warn } from './notifications';
import type { Preferences } from './preferences';
import type { RenameSaver } from './renames';

export type ServerState = 'no-folder' | 'loading' | 'ready' | 'stopped';

/** The language server: its life, its log and the requests of `protocol.ts`. */
export class Server {
  readonly log = vscode.window.createOutputChannel('Unproven', { log: true });
  private readonly changes = new vscode.EventEmitter<void>();
  private readonly retestSteps = new vscode.EventEmitter<string>();
  private readonly runSteps = new vscode.EventEmitter<string>();
  private readonly trialSteps = new vscode.EventEmitter<{ readonly message: string }>();
  /** Anything that the server says may have changed, or its state has. */
  readonly onDidChange = this.changes.event;
  readonly onRetestProgress = this.retestSteps.event;
  readonly onRunProgress = this.runSteps.event;
  readonly onTrialProgress = this.trialSteps.event;
  private readonly client: LanguageClient;
  /** Unset until `start`, so that the editor is told of the first state too. */
  private current: ServerState | undefined;

  constructor(module: string, preferences: Preferences, renames: RenameSaver) {
    this.client = new LanguageClient(
      'unproven',
      'Unproven',
      { module, args: ['lsp'], transport: TransportKind.ipc },
      {
        documentSelector: [{ scheme: 'file' }],
        outputChannel: this.log,
        revealOutputChannelOn: RevealOutputChannelOn.Never,
        // A function, so that a restarted server gets the settings of that moment.
        initializationOptions: (): protocol.InitializationOptions => ({
          richClient: true,
          settings: preferences.forServer(),
        }),
        markdown: { isTrusted: { enabledCommands: protocol.clientCommands } },
        middleware: { workspace: { willRenameFiles: async (event, next) => renames.expect(await next(event)) } },
        errorHandler: this.restartQuietly(),
      },
    );
    const configure = (): void => {
      if (!this.isRunning) return;
      this.client.sendNotification(protocol.configure, preferences.forServer()).catch((error) => this.logError(error));
    };
    preferences.onDidChange(configure);
    this.client.onDidChangeState(({ newState }) => {
      // A dead server's diagnostics would never be taken back.
      if (newState === State.Stopped) this.client.diagnostics?.clear();
      this.enter(newState === State.Stopped || newState === State.StartFailed ? 'stopped' : 'loading');
      if (newState !== State.Running) return;
      this.log.info(`The server runs as process ${this.client.serverProcess?.pid}.`);
      // Trust may have been granted while the server started.
      void this.client.start().then(configure, () => undefined);
    });
    this.client.onNotification(protocol.changed, ({ loading }) => this.enter(loading ? 'loading' : 'ready'));
    this.client.onNotification(protocol.trialProgress, (step) => this.trialSteps.fire(step));
    this.client.onNotification(protocol.retestProgress, (progress) => this.follow(progress, this.retestSteps));
    this.client.onNotification(protocol.runProgress, (progress) => this.follow(progress, this.runSteps));
    // The library's own handler would make links of text from reports.
    this.client.onNotification(ShowMessageNotification.type, ({ type, message }) => {
      void (type === MessageType.Error || type === MessageType.Warning ? warn : inform)(message);
    });
  }

  get state(): ServerState {
    return this.current ?? 'loading';
  }

  get isRunning(): boolean {
    return this.client.state === State.Running;
  }

  async start(): Promise<void> {
    // The editor restarts its extensions when an empty window gets a folder.
    if (!vscode.workspace.workspaceFolders?.length) return this.enter('no-folder');
    try {
      await this.client.start();
    } catch (error) {
      this.logError(error);
      this.enter('stopped');
    }
  }

  async stop(): Promise<void> {
    if (this.isRunning) await this.client.stop();
  }

  /** For what the user asked for. It throws a sentence for the user when there is no server to ask. */
  async request<P, R>(type: RequestType<P, R, void>, params: P, token?: vscode.CancellationToken): Promise<R> {
    if (this.current === 'no-folder') throw new Error('Open a folder first: Unproven reads the reports in it.');
    if (this.current === 'stopped')
      throw new Error('Unproven has stopped. Run "Unproven: Reload Reports" to start it.');
    return await this.client.sendRequest(type, params as RequestParam<P>, token);
  }

  /** For redrawing, which nobody asked for: a failure goes to the log and the answer is undefined. */
  async requestQuietly<P, R>(type: RequestType<P, R, void>, params: P): Promise<R | undefined> {
    if (!this.isRunning) return undefined;
    try {
      return await this.request(type, params);
    } catch (error) {
      this.logError(error);
      return undefined;
    }
  }

  logError(error: unknown): void {
    this.log.error(error instanceof Error ? error : String(error));
  }

  /** A tool's own lines go only to the log. */
  private follow({ message, line }: protocol.Progress, steps: vscode.EventEmitter<string>): void {
    if (line !== undefined) this.log.info(line);
    if (message !== undefined) steps.fire(message);
  }

  private enter(state: ServerState): void {
    if (state !== this.current) void vscode.commands.executeCommand('setContext', 'unproven.state', state);
    this.current = state;
    this.changes.fire();
  }

  /** The library's limit on restarts, with a pop-up only when it gives up. */
  private restartQuietly(): ErrorHandler {
    let standard: ErrorHandler | undefined;
    const handler = (): ErrorHandler => (standard ??= this.client.createDefaultErrorHandler());
    return {
      error: async (...details) => ({ ...(await handler().error(...details)), handled: true }),
      closed: async () => {
        const result = await handler().closed();
        return { ...result, handled: result.action === CloseAction.Restart };
      },
    };
  }
}
