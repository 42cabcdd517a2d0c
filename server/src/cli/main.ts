import { run } from './dispatch';
import { processTerminal } from './terminal';

// If the process ends before the command resolves, it must not exit with 0, which means that the gate holds.
process.exitCode = 2;
void run(process.argv.slice(2), processTerminal()).then((status) => {
  process.exitCode = status;
});
