import { plainLines } from '../../present/outputs/plain-text';
import { problemLines, retestRows, retestSentences } from '../../present/retest';
import { retest as retestMutants } from '../../service/retest';
import { artifactFlag, changedFlag, openFolder, tell } from '../open';
import type { Command } from '../usage';
import { verboseFlag, watching } from '../watcher';

export const retest: Command = {
  name: 'retest',
  summary: 'Test mutants again. Exit 0: every one is killed; 1: one survives; 2: one has no verdict.',
  operand: '[ID|PATH]...',
  flags: {
    changed: changedFlag('mutants'),
    format: { value: ['text', 'json'], help: 'The output. The default is text.' },
    artifact: artifactFlag,
    verbose: verboseFlag,
  },
  async run(input, terminal) {
    const judged = await openFolder(input, terminal).judge();
    const report = await watching(input, terminal, (watcher) =>
      retestMutants(judged, { ...watcher, targets: input.operands, from: terminal.folder }),
    );
    if ('refused' in report) return tell(report, terminal);
    if (input.text('format') === 'json') terminal.write(`${JSON.stringify({ version: 1, ...report })}\n`);
    else {
      const summary = retestSentences(report);
      terminal.write(plainLines(retestRows(report)));
      terminal[report.outcome === 'not-run' ? 'writeError' : 'write'](plainLines([summary]));
      terminal.writeError(plainLines(report.problems.flatMap((problem) => problemLines(problem, summary))));
    }
    return ({ killed: 0, survived: 1, 'not-run': 2 } as const)[report.outcome];
  },
};
