import { formatPercent } from '../../analysis/gate/figures';
import type { Verdict } from '../../analysis/gate/verdict';
import { folderLabel } from '../../base/paths';
import { planFloors, suggestFloors } from '../../service/floors';
import { editProject } from '../edit';
import { artifactFlag, judgeProject, openProject } from '../open';
import { plainLines, table, type Terminal } from '../terminal';
import type { Command } from '../usage';

export const floors: Command = {
  name: 'floors',
  summary: "Print each package's coverage, its floor and a suggested floor.",
  flags: {
    write: { help: 'Record the suggestions in unproven.toml. No floor is ever lowered.' },
    artifact: artifactFlag,
  },
  async run(input, terminal) {
    const project = openProject(input, terminal);
    if (!input.has('write')) {
      printFloors(await judgeProject(project, input, terminal), terminal);
      return 0;
    }
    return editProject(project, input, terminal, (verdict) => {
      printFloors(verdict, terminal);
      return planFloors(verdict, project.files);
    });
  },
};

function printFloors(verdict: Verdict, terminal: Terminal): void {
  const suggestions = suggestFloors(verdict);
  if (verdict.blockers.length > 0) throw new Error(verdict.blockers.join(' '));
  if (suggestions.length === 0)
    throw new Error('No report measures coverage. Run `unproven doctor` for the command that writes one.');
  const rows = suggestions.map(({ folder, figure, current, suggested }) => [
    folderLabel(folder),
    `${figure.reached}/${figure.total} ${figure.unit}`,
    formatPercent(figure, current?.percent),
    current === undefined ? '-' : String(current.percent),
    String(suggested),
  ]);
  terminal.write(plainLines(table([['Package', 'Covered', 'Coverage', 'Floor', 'Suggested'], ...rows])));
}
