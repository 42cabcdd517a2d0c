import type { MutantStatus } from '../../model/facts';
import { captured, type Finished } from '../retest';

export interface GoRun {
  /** `survived` when the tests pass. */
  readonly status: MutantStatus;
  readonly failed: readonly string[];
  /** Of the slowest package. */
  readonly seconds: number;
  readonly output: Finished;
}

/** Reads what `go test` or a test binary printed. */
export function readGoRun(output: Finished): GoRun {
  const lines = [...output.stdout, ...output.stderr];
  const printed = (pattern: RegExp): boolean => lines.some((line) => pattern.test(line));
  const status = (): MutantStatus => {
    if (output.exitCode === 0) return 'survived';
    if (printed(/^FAIL\s.*\[(?:build|setup) failed\]$/)) return 'invalid';
    if (printed(/^panic: test timed out/)) return 'timeout';
    return printed(/^(?:FAIL|--- FAIL|panic:|fatal error:)/) ? 'killed' : 'pending';
  };
  return {
    status: status(),
    failed: captured(lines, /^--- FAIL: (\S+)/),
    seconds: Math.max(0, ...captured(lines, /^ok\s+\S+\s+([\d.]+)s/).map(Number)),
    output,
  };
}
