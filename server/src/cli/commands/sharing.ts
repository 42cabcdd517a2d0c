import { pull as pullResults } from '../../service/sharing/pull';
import { push as pushResults } from '../../service/sharing/push';
import { artifactFlag, openFolder, tell } from '../open';
import type { Command, Flag } from '../usage';

const remote: Flag = { value: 'NAME', help: 'The git remote. The default is origin, or the only one.' };

export const push: Command = {
  name: 'push',
  summary: "Put this commit's coverage and mutation results into a git remote.",
  flags: { remote, artifact: artifactFlag },
  run: async (input, terminal) =>
    tell(await pushResults(openFolder(input, terminal).whole(), input.text('remote')), terminal),
};

export const pull: Command = {
  name: 'pull',
  summary: 'Get the results that CI has pushed.',
  flags: { remote },
  run: async (input, terminal) => tell(await pullResults(openFolder(input, terminal), input.text('remote')), terminal),
};
