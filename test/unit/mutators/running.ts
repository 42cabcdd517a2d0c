import { existsSync, readFileSync } from 'node:fs';

/** A process that has ended and that nobody has reaped, as happens in a container, is not running. */
export function isRunning(pid: number) {
  try {
    process.kill(pid, 0);
    return !(existsSync('/proc/self') && /\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'latin1')));
  } catch {
    return false;
  }
}
