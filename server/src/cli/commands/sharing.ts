import type { Refusal } from '../../model/plan';
import { plainLines } from '../../present/outputs/plain-text';
import { pull as pullResults } from '../../service/sharing/pull';
import { push as pushResults } from '../../service/sharing/push';
import { artifactFlag, openFolder, tell } from '../open';
import type { Terminal } from '../terminal';
import type { Command, ExitStatus, Flag } from '../usage';

const remote: Flag = { value: 'NAME', help: 'The git remote. The default is origin, or the only one.' };

export const push: Command = {
  name: 'push',
  summary: "Put this commit's coverage and mutation results into a git remote.",
  flags: { remote, artifact: artifactFlag },
  run: async (input, terminal) =>
    said(await pushResults(openFolder(input, terminal).whole(), input.text('remote')), terminal),
};

export const pull: Command = {
  name: 'pull',
  summary: 'Get the results that CI has pushed.',
  flags: { remote },
  run: async (input, terminal) => said(await pullResults(openFolder(input, terminal), input.text('remote')), terminal),
};

function said(outcome: { readonly lines: readonly string[] } | Refusal, terminal: Terminal): ExitStatus {
  if ('refused' in outcome) return tell(outcome, terminal);
  terminal.write(plainLines(outcome.lines));
  return 0;
}
