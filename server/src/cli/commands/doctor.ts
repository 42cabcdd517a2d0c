import { plainLines } from '../../present/outputs/plain-text';
import { diagnose } from '../../service/reports';
import { artifactFlag, openFolder } from '../open';
import type { Command } from '../usage';

export const doctor: Command = {
  name: 'doctor',
  summary: 'List each report found and how its paths resolved, and the commands that write the missing ones.',
  operand: '[DIR]',
  flags: { artifact: artifactFlag },
  async run(input, terminal) {
    const judged = await openFolder(input, terminal, input.operands[0]).judge();
    terminal.write(plainLines(diagnose(judged)));
    return judged.verdict.problems.length > 0 ? 2 : 0;
  },
};
