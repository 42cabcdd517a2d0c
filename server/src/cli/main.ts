import { setFlagsFromString } from 'node:v8';
import { run } from './run';
import { processTerminal } from './terminal';

// Most of what is read from a report is kept, and copying it through a young heap that grows slowly is a tenth of a run.
setFlagsFromString('--semi-space-growth-factor=16');

// Should the process end without an answer, that must not look like a gate that holds.
process.exitCode = 2;
void run(process.argv.slice(2), processTerminal()).then((status) => {
  process.exitCode = status;
});
