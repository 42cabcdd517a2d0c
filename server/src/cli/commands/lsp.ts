import { type Command, UsageError } from '../usage';
import { version } from '../version';

export const lsp: Command = {
  name: 'lsp',
  summary: 'Run the language server for an editor.',
  flags: {
    stdio: { help: 'Speak over standard input and output.' },
    'node-ipc': { help: "Speak over Node's IPC channel, as the VS Code extension does." },
    clientProcessId: { value: 'PID', help: 'End when this process does.' },
  },
  async run(input) {
    if (!input.has('stdio') && !input.has('node-ipc')) throw new UsageError('--stdio is required.');
    const { serve } = await import('../../lsp/server');
    // The connection reads these flags itself, and ends the process when the client is done.
    serve(version);
    return 0;
  },
};
