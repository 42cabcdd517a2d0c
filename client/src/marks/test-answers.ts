import * as vscode from 'vscode';
import type { TestAnswer } from '../../../server/src/protocol';

const colours: Readonly<Record<TestAnswer['outcome'], string>> = {
  red: 'unproven.covered',
  unloadable: 'unproven.note',
  green: 'unproven.survivor',
  'not-run': 'unproven.note',
};

/** Says beside each new test how it fared on the old code, until its file is edited or the question is asked again. */
export class TestAnswers implements vscode.Disposable {
  private answers: readonly TestAnswer[] = [];
  /** The files that were edited since the trial began. */
  private edited = new Set<string>();
  private readonly style = vscode.window.createTextEditorDecorationType({
    after: { fontStyle: 'italic', margin: '0 0 0 3ch' },
  });
  private readonly subscriptions = vscode.Disposable.from(
    this.style,
    vscode.window.onDidChangeVisibleTextEditors(() => this.draw()),
    vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
      if (contentChanges.length === 0 || this.edited.has(document.uri.toString())) return;
      this.edited.add(document.uri.toString());
      this.draw();
    }),
  );

  /** Takes the last answers away. The function returned shows the new ones. */
  start(): (answers: readonly TestAnswer[]) => void {
    const edited = (this.edited = new Set());
    this.answers = [];
    this.draw();
    return (answers) => {
      if (this.edited !== edited) return;
      this.answers = answers;
      this.draw();
    };
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private draw(): void {
    for (const editor of vscode.window.visibleTextEditors) {
      const { document } = editor;
      const uri = document.uri.toString();
      const isHere = ({ location }: TestAnswer): boolean =>
        vscode.Uri.parse(location.uri).toString() === uri && location.range.start.line < document.lineCount;
      const notes = (this.edited.has(uri) ? [] : this.answers.filter(isHere)).map(({ location, outcome, note }) => {
        const { end } = document.lineAt(location.range.start.line).range;
        const after = { contentText: note, color: new vscode.ThemeColor(colours[outcome]) };
        return { range: new vscode.Range(end, end), renderOptions: { after } };
      });
      editor.setDecorations(this.style, notes);
    }
  }
}
