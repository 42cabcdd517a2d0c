import * as vscode from 'vscode';
import * as protocol from '../../server/src/protocol';
import { plainText } from './plain-text';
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
    const testsOf = await this.listTests(controller);
    for (const { uri, covered, total } of files) {
      const count = new vscode.TestCoverageCount(covered, total);
      run.addCoverage(new vscode.FileCoverage(vscode.Uri.parse(uri), count, undefined, undefined, testsOf.get(uri)));
    }
    // The editor's filter offers only the tests that are a part of the run.
    controller.items.forEach((item) => run.enqueued(item));
    run.end();
    await vscode.commands.executeCommand('testing.openCoverage');
  }

  dispose(): void {
    this.testing?.controller.dispose();
  }

  /** Makes an item of each traced test. Gives those that ran each file, by its URI. */
  private async listTests(controller: vscode.TestController): Promise<Map<string, vscode.TestItem[]>> {
    const byFile = new Map<string, vscode.TestItem[]>();
    const items = (await this.server.request(protocol.tracedTests, null)).map(({ id, name, location, files }) => {
      const item = controller.createTestItem(`${location.uri} ${id}`, plainText(name), vscode.Uri.parse(location.uri));
      for (const uri of files)
        byFile
          .set(uri, byFile.get(uri) ?? [])
          .get(uri)
          ?.push(item);
      return item;
    });
    controller.items.replace(items);
    return byFile;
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
    profile.loadDetailedCoverageForTest = async (_run, file, test) => {
      const id = test.id.slice(test.id.indexOf(' ') + 1);
      const { functions, lines } = await this.server.request(protocol.testCoverage, { uri: file.uri.toString(), id });
      return [
        ...functions.map(
          ({ name, line, ran }) => new vscode.DeclarationCoverage(name, ran, new vscode.Position(line, 0)),
        ),
        ...lines.map(({ line, ran }) => new vscode.StatementCoverage(ran, new vscode.Position(line, 0))),
      ];
    };
    return { controller, profile };
  }
}
