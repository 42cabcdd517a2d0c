import { plainLines } from '../../present/outputs/plain-text';
import { runLines } from '../../present/steps';
import { ciServices } from '../../present/workflows';
import { firstRun, planInit } from '../../service/init/init';
import { artifactFlag, jobFlag, openFolder, tell } from '../open';
import type { Command } from '../usage';
import { source } from '../version';
import { showingCommands, verboseFlag, watching } from '../watcher';

export const init: Command = {
  name: 'init',
  summary: 'Set up a gate that holds today and fails on a step back: write unproven.toml and a baseline.',
  flags: {
    ci: { value: ciServices, help: 'Also write a workflow for this CI service.' },
    artifact: artifactFlag,
    job: jobFlag,
    verbose: verboseFlag,
  },
  async run(input, terminal) {
    const folder = openFolder(input, terminal);
    const run = input.has('artifact')
      ? null
      : await watching(input, terminal, (watcher) => firstRun(folder, showingCommands(watcher)));
    if (run !== null && 'refused' in run) return tell(run, terminal);
    if (run !== null) terminal.write(plainLines([...runLines(run), '']));
    const service = ciServices.find((name) => name === input.text('ci'));
    const outcome = await folder.edit((judged) => planInit(judged, service && { service, source }));
    const status = tell(outcome, terminal);
    return 'holds' in outcome && !outcome.holds ? 1 : status;
  },
};
