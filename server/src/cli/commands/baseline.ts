import { count } from '../../base/words';
import { plainLines } from '../../present/outputs/plain-text';
import { baselineFile, planBaseline } from '../../service/baseline/baseline';
import { artifactFlag, jobFlag, openFolder, tell } from '../open';
import type { Command } from '../usage';

const mostListed = 200;

export const baseline: Command = {
  name: 'baseline',
  summary: `Show the survivors, unreached mutants and skips that ${baselineFile} would tolerate from now on.`,
  flags: {
    write: { help: 'Record them, and remove the entries that are gone.' },
    artifact: artifactFlag,
    job: jobFlag,
  },
  async run(input, terminal) {
    const folder = openFolder(input, terminal);
    if (input.has('write')) return tell(await folder.edit(planBaseline), terminal);
    const plan = await planBaseline(await folder.judge());
    if ('refused' in plan) return tell(plan, terminal);
    const { changes, intent, details, edits } = plan;
    const leftOut = changes.length - mostListed;
    terminal.write(
      plainLines([
        ...changes.slice(0, mostListed),
        ...(leftOut > 0 ? [`and ${count(leftOut, 'more', 'more')}`] : []),
        intent,
        ...details,
        ...(edits.length === 0 ? [] : ['Run `unproven baseline --write` to do so.']),
      ]),
    );
    return 0;
  },
};
