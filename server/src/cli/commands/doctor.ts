import { doctorLines } from '../../present/doctor';
import { artifactFlag, judgeProject, openProject } from '../open';
import { plainLines } from '../terminal';
import type { Command } from '../usage';

export const doctor: Command = {
  name: 'doctor',
  summary: 'List each report found and how its paths resolved, and the commands that write the missing ones.',
  operand: '[DIR]',
  flags: { artifact: artifactFlag },
  async run(input, terminal) {
    const project = openProject(input, terminal, input.operands[0]);
    const verdict = await judgeProject(project, input, terminal);
    terminal.write(plainLines(doctorLines(verdict, project.files, project.root.path, Date.now())));
    return verdict.problems.length > 0 ? 2 : 0;
  },
};
