import * as vscode from 'vscode';
import * as protocol from '../../server/src/protocol';
import type { Server } from './server';

/** Hands the merged coverage to the editor's own Test Coverage view. */
export class TestCoverage implements vscode.Disposable {
  /** Made on first use, since a test controller puts the Testing icon in every window's activity bar. */
  private testing: { readonly controller: vscode.TestController; readonly profile: vscode.TestRunProfile } | undefined;

  constructor(private readonly server: Server) {}

  async show(): Promise<void> {
    const files = await this.server.request(protocol.coverageFiles, null);
    if (files.length === 0) {
      throw new Error('There is no coverage report. "Unproven: Run Doctor" gives the command that writes one.');
    }
    const { controller, profile } = (this.testing ??= this.createController());
    const run = controller.createTestRun(new vscode.TestRunRequest([], [], profile), 'Coverage from reports', false);
    for (const { uri, covered, total } of files) {
      run.addCoverage(new vscode.FileCoverage(vscode.Uri.parse(uri), new vscode.TestCoverageCount(covered, total)));
    }
    run.end();
    await vscode.commands.executeCommand('testing.openCoverage');
  }

  dispose(): void {
    this.testing?.controller.dispose();
  }

  private createController(): { controller: vscode.TestController; profile: vscode.TestRunProfile } {
    const controller = vscode.tests.createTestController('unproven', 'Unproven');
    const profile = controller.createRunProfile('Reports', vscode.TestRunProfileKind.Coverage, () => this.show());
    profile.loadDetailedCoverage = async (_run, file) => {
      const lines = await this.server.request(protocol.coverageLines, { uri: file.uri.toString() });
      return lines.map(({ line, hits, partial }) => {
        const position = new vscode.Position(line, 0);
        // Only that some branch did not run is known here, and one of each makes the editor draw the line as partial.
        const branches = partial
          ? [
              new vscode.BranchCoverage(true, undefined, 'some of this line'),
              new vscode.BranchCoverage(false, undefined, 'a branch on this line'),
            ]
          : [];
        return new vscode.StatementCoverage(hits, position, branches);
      });
    };
    return { controller, profile };
  }
}
