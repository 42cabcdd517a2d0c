import type { Refusal } from '../../model/plan';
import { plainLines, table } from '../../present/outputs/plain-text';
import { floorTables, planFloors } from '../../service/floors';
import type { Judged } from '../../service/judged';
import { artifactFlag, openFolder, tell } from '../open';
import { type Command, UsageError } from '../usage';

const mutationNote =
  'Under a mutation floor the score decides instead of each survivor, so it is recorded only by --write --mutation.';

export const floors: Command = {
  name: 'floors',
  summary: "Print each package's coverage and mutation score, its floors and suggested floors.",
  flags: {
    write: { help: 'Record the suggested coverage floors in unproven.toml. No floor is ever lowered.' },
    mutation: { help: 'With --write, record the suggested mutation floors instead.' },
    artifact: artifactFlag,
  },
  async run(input, terminal) {
    if (input.has('mutation') && !input.has('write')) throw new UsageError('--mutation needs --write.');
    const folder = openFolder(input, terminal);
    const print = (judged: Judged): Refusal | null => {
      const tables = floorTables(judged);
      if ('refused' in tables) return tables;
      const texts = tables.map(({ measure, rows }) =>
        plainLines([...table(rows), ...(measure === 'mutation' && !input.has('mutation') ? [mutationNote] : [])]),
      );
      terminal.write(texts.join('\n'));
      return null;
    };
    const outcome = input.has('write')
      ? await folder.edit(
          (judged) => print(judged) ?? planFloors(judged, input.has('mutation') ? 'mutation' : 'coverage'),
        )
      : print(await folder.judge());
    return outcome === null ? 0 : tell(outcome, terminal);
  },
};
