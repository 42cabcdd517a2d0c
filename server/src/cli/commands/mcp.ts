import { openFolder } from '../open';
import type { Command } from '../usage';
import { version } from '../version';

export const mcp: Command = {
  name: 'mcp',
  summary: 'Serve this folder to a coding agent, by the Model Context Protocol over standard input and output.',
  flags: { 'allow-reviews': { help: 'Also let the agent mark mutants as equivalent and allow skips.' } },
  async run(input, terminal) {
    const { serve } = await import('../../mcp/server');
    await serve(openFolder(input, terminal), { version, allowsReviews: input.has('allow-reviews') });
    return 0;
  },
};
