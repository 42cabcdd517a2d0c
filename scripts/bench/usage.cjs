// Preloaded into each measured process. It tells the benchmark what the process has used, when asked and at its end.
const { writeSync } = require('node:fs');

function usage() {
  const { maxRSS, userCPUTime, systemCPUTime } = process.resourceUsage();
  return { peakMb: maxRSS / 1024, cpuMs: (userCPUTime + systemCPUTime) / 1000 };
}

if (process.send === undefined) {
  process.on('exit', () => writeSync(3, JSON.stringify(usage())));
} else {
  process.on('message', (wanted) => {
    if (wanted === 'retained') for (const _ of [1, 2]) globalThis.gc();
    const { heapUsed, external } = process.memoryUsage();
    process.send({ ...usage(), retainedMb: (heapUsed + external) / 2 ** 20 });
  });
}
