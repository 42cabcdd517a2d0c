import { planInit } from '../../service/init/init';
import { artifactFlag, jobFlag, openFolder, tell } from '../open';
import type { Command } from '../usage';

export const init: Command = {
  name: 'init',
  summary: "Set up a gate that holds on today's reports and fails on a step back: write unproven.toml and a baseline.",
  flags: { artifact: artifactFlag, job: jobFlag },
  async run(input, terminal) {
    const outcome = await openFolder(input, terminal).edit(planInit);
    const status = tell(outcome, terminal);
    return 'holds' in outcome && !outcome.holds ? 1 : status;
  },
};
