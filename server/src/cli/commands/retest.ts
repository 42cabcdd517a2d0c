import { plainLines } from '../../present/outputs/plain-text';
import { withFinding } from '../../service/judged';
import { retestFinding } from '../../service/retest';
import { artifactFlag, openFolder, tell } from '../open';
import { ProgressLine } from '../terminal';
import type { Command } from '../usage';

const stopSignals = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

export const retest: Command = {
  name: 'retest',
  summary:
    "Run the project's own mutation tool on one mutant. Exit 0: killed; 1: it still survives; 2: it could not run.",
  operand: 'ID',
  flags: { artifact: artifactFlag },
  async run(input, terminal) {
    const judged = await openFolder(input, terminal).judge();
    const progress = new ProgressLine(terminal);
    const cancellation = new AbortController();
    const cancel = (): void => cancellation.abort();
    for (const signal of stopSignals) process.on(signal, cancel);
    try {
      const show = (line: string): void =>
        terminal.interactive ? progress.show(line) : terminal.writeError(plainLines([line]));
      const result = await withFinding(judged, input.operands[0] ?? '', (finding) =>
        retestFinding(judged, finding, cancellation.signal, show),
      );
      progress.clear();
      if ('refused' in result) return tell(result, terminal);
      const { outcome, message, command } = result;
      const lines = [...message.split('\n'), ...(command === null ? [] : ['To run it yourself:', `  ${command}`])];
      terminal[outcome === 'not-run' ? 'writeError' : 'write'](plainLines(lines));
      return ({ killed: 0, survived: 1, 'not-run': 2 } as const)[outcome];
    } finally {
      for (const signal of stopSignals) process.off(signal, cancel);
    }
  },
};
