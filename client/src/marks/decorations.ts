import * as vscode from 'vscode';
import * as protocol from '../../../server/src/protocol';
import { coalesce } from '../coalesce';
import { toRange } from '../locations';
import type { Preferences } from '../preferences';
import type { Server } from '../server';
import { Debugging } from './debugging';
import type { MarkIcons } from './icons';
import { layOut } from './layout';
import { LineMenu } from './line-menu';
import { noteStyle, styleOf } from './styles';
import { type Lines, nearsEdge, wantedLines } from './wanted-lines';

/** Draws the server's marks in the visible editors. Between answers, the editor moves them with the text. */
export class Decorations implements vscode.Disposable {
  private readonly types = new Map<string, vscode.TextEditorDecorationType>();
  private readonly noteType = vscode.window.createTextEditorDecorationType(noteStyle);
  private readonly lineMenu = new LineMenu();
  private readonly askedLines = new WeakMap<vscode.TextDocument, Lines | undefined>();
  private readonly debugging: Debugging;
  private readonly subscriptions: vscode.Disposable;

  constructor(
    private readonly server: Server,
    private readonly preferences: Preferences,
    private readonly icons: MarkIcons,
  ) {
    const refresh = coalesce(
      30,
      () => this.refresh(),
      (error) => server.logError(error),
    );
    this.debugging = new Debugging(vscode.debug, refresh);
    this.subscriptions = vscode.Disposable.from(
      this.noteType,
      this.debugging,
      server.onDidChange(refresh),
      preferences.onDidChange(refresh),
      icons.onDidChange(() => {
        this.disposeTypes();
        refresh();
      }),
      vscode.window.onDidChangeVisibleTextEditors(refresh),
      vscode.window.onDidChangeTextEditorVisibleRanges(({ textEditor: { document } }) => {
        const asked = this.askedLines.get(document);
        if (asked && nearsEdge(asked, linesOnScreen(document))) refresh();
      }),
      vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
        if (contentChanges.length > 0 && visibleFiles().has(document)) refresh();
      }),
    );
    refresh();
  }

  dispose(): void {
    this.subscriptions.dispose();
    this.disposeTypes();
  }

  private async refresh(): Promise<void> {
    const answers = await Promise.all(
      [...visibleFiles()].map(async (document) => {
        const { version } = document;
        const lines = wantedLines(document.lineCount, linesOnScreen(document));
        this.askedLines.set(document, lines);
        const answer = await this.server.requestQuietly(protocol.marks, { uri: document.uri.toString(), lines });
        const marks = answer?.marks ?? [];
        // Marks for older text would land on the wrong lines. The edit that made it older has asked for new ones.
        const current = !answer || (answer.version === null ? !document.isDirty : answer.version === version);
        if (current && version === document.version) this.draw(document, marks);
        return marks;
      }),
    );
    this.lineMenu.offerFor(answers.flat());
  }

  private draw(document: vscode.TextDocument, marks: readonly protocol.Mark[]): void {
    const looks = this.preferences.looks();
    // A line with a gutter icon ignores the click that sets a breakpoint.
    const { groups, notes } = layOut(marks, this.debugging.isOn() ? { ...looks, gutterIcons: 'nowhere' } : looks);
    for (const [key, group] of groups) {
      if (!this.types.has(key)) {
        this.types.set(key, vscode.window.createTextEditorDecorationType(styleOf(group, this.icons)));
      }
    }
    const noteOptions = notes
      .filter(({ line }) => line < document.lineCount)
      .map(({ line, text }) => {
        const { end } = document.lineAt(line).range;
        return { range: new vscode.Range(end, end), renderOptions: { after: { contentText: text } } };
      });
    for (const editor of vscode.window.visibleTextEditors) {
      if (editor.document !== document) continue;
      for (const [key, type] of this.types) editor.setDecorations(type, groups.get(key)?.ranges.map(toRange) ?? []);
      editor.setDecorations(this.noteType, noteOptions);
    }
  }

  private disposeTypes(): void {
    for (const type of this.types.values()) type.dispose();
    this.types.clear();
  }
}

function linesOnScreen(document: vscode.TextDocument): Lines[] {
  return vscode.window.visibleTextEditors
    .flatMap((editor) => (editor.document === document ? editor.visibleRanges : []))
    .map(({ start, end }) => ({ first: start.line, last: end.line }));
}

function visibleFiles(): Set<vscode.TextDocument> {
  return new Set(
    vscode.window.visibleTextEditors.map(({ document }) => document).filter(({ uri }) => uri.scheme === 'file'),
  );
}
