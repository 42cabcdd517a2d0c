import * as vscode from 'vscode';
import { fromLinkArgument } from '../../../server/src/protocol';
import { warn } from '../notifications';
import { allowSkip } from './allow-skip';
import type { Command, Services } from './command';
import { markEquivalent } from './mark-equivalent';
import { copyTestBrief, goToCoveringTest, showMutantDiff } from './mutant';
import { goToNeighbour, openGivenLocation } from './navigate';
import { getResultsFromCi } from './pull';
import { recordFloors } from './record-floors';
import { retestFile, retestRow } from './retest-many';
import { reopen } from './reopen';
import { copyReportCommand, ignoreReport, reload, runDoctor } from './reports';
import { retestMutant } from './retest';
import { runCommand } from './run';
import { recordBaseline, setUpGate } from './set-up-gate';
import { showTests } from './show-tests';
import { filterFindings, openWalkthrough, showActions, toggleChangedLines, toggleMarks } from './switches';
import { replayFault, saveFault, tryFault, tryRevert } from './try';

const commands: Readonly<Record<string, Command>> = {
  'unproven.markEquivalent': markEquivalent,
  'unproven.allowSkip': allowSkip,
  'unproven.reopen': reopen,
  'unproven.showMutantDiff': showMutantDiff,
  'unproven.goToCoveringTest': goToCoveringTest,
  'unproven.showTests': showTests,
  'unproven.copyTestBrief': copyTestBrief,
  'unproven.retestMutant': retestMutant,
  'unproven.retestFile': retestFile,
  'unproven.retestRow': retestRow,
  'unproven.tryFault': tryFault,
  'unproven.saveFault': saveFault,
  'unproven.replayFault': replayFault,
  'unproven.tryRevert': tryRevert,
  'unproven.nextFinding': ({ server }) => goToNeighbour(server, 'next'),
  'unproven.previousFinding': ({ server }) => goToNeighbour(server, 'previous'),
  'unproven.openLocation': openGivenLocation,
  'unproven.toggleMarks': toggleMarks,
  'unproven.toggleChangedLines': toggleChangedLines,
  'unproven.showActions': showActions,
  'unproven.filterFindings': filterFindings,
  'unproven.showTestCoverage': ({ testCoverage }) => testCoverage.show(),
  'unproven.setUpGate': setUpGate,
  'unproven.recordBaseline': recordBaseline,
  'unproven.recordFloors': recordFloors,
  'unproven.ignoreReport': ignoreReport,
  'unproven.copyReportCommand': copyReportCommand,
  'unproven.prove': runCommand('prove'),
  'unproven.pull': getResultsFromCi,
  'unproven.runTests': runCommand('tests'),
  'unproven.mutateFunction': runCommand('function'),
  'unproven.mutateFile': runCommand('file'),
  'unproven.mutateChangedLines': runCommand('changed'),
  'unproven.mutateEverything': runCommand('mutation'),
  'unproven.getStarted': openWalkthrough,
  'unproven.reload': reload,
  'unproven.doctor': runDoctor,
  'unproven.showLog': ({ server }) => server.log.show(true),
};

export function registerCommands(services: Services): vscode.Disposable {
  return vscode.Disposable.from(
    ...Object.entries(commands).map(([name, command]) =>
      vscode.commands.registerCommand(name, async (...given: unknown[]) => {
        try {
          await command(services, ...given.map(fromLinkArgument));
        } catch (error) {
          // Left to the editor, the message would be shown with any link in it live.
          const message = error instanceof Error ? error.message : String(error);
          services.server.log.warn(`${name}: ${message}`);
          void warn(message);
        }
      }),
    ),
  );
}
