import { run } from './dispatch';
import { compileQuickly, growYoungHeapQuickly } from './heap';
import { processTerminal } from './terminal';

growYoungHeapQuickly();
if (process.argv.includes('--scan-only')) compileQuickly();

// Should the process end without an answer, that must not look like a gate that holds.
process.exitCode = 2;
void run(process.argv.slice(2), processTerminal()).then((status) => {
  process.exitCode = status;
});
