import { run } from './dispatch';
import { compileQuickly, growYoungHeapQuickly } from './heap';
import { processTerminal } from './terminal';

growYoungHeapQuickly();
if (process.argv.includes('--scan-only')) compileQuickly();

// If the process ends before the command resolves, it must not exit with 0, which means that the gate holds.
process.exitCode = 2;
void run(process.argv.slice(2), processTerminal()).then((status) => {
  process.exitCode = status;
});
