import type { Refusal } from '../../model/plan';
import { plainLines, table } from '../../present/outputs/plain-text';
import { floorTable, planFloors } from '../../service/floors';
import type { Judged } from '../../service/judged';
import { artifactFlag, openFolder, tell } from '../open';
import type { Command } from '../usage';

export const floors: Command = {
  name: 'floors',
  summary: "Print each package's coverage, its floor and a suggested floor.",
  flags: {
    write: { help: 'Record the suggestions in unproven.toml. No floor is ever lowered.' },
    artifact: artifactFlag,
  },
  async run(input, terminal) {
    const folder = openFolder(input, terminal);
    const print = (judged: Judged): Refusal | null => {
      const rows = floorTable(judged);
      if ('refused' in rows) return rows;
      terminal.write(plainLines(table(rows)));
      return null;
    };
    const outcome = input.has('write')
      ? await folder.edit((judged) => print(judged) ?? planFloors(judged))
      : print(await folder.judge());
    return outcome === null ? 0 : tell(outcome, terminal);
  },
};
