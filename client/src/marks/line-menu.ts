import * as vscode from 'vscode';
import type { Mark } from '../../../server/src/protocol';

const kindsByContextKey: Readonly<Record<string, readonly Mark['kind'][]>> = {
  'unproven.mutantLines': ['survivor', 'uncovered-mutant'],
  'unproven.skipLines': ['skip'],
  'unproven.reviewedLines': ['reviewed'],
};

/** Tells the line-number context menu which lines have actions. */
export class LineMenu {
  private readonly sent = new Map<string, string>();

  /** Context keys belong to the window, so these are the marks of every visible editor together. */
  offerFor(marks: readonly Mark[]): void {
    for (const [key, kinds] of Object.entries(kindsByContextKey)) {
      const lines = [
        ...new Set(marks.filter(({ kind }) => kinds.includes(kind)).map(({ range }) => range.start.line + 1)),
      ];
      const signature = lines.join();
      if (this.sent.get(key) === signature) continue;
      this.sent.set(key, signature);
      void vscode.commands.executeCommand('setContext', key, lines);
    }
  }
}
