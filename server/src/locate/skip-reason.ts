import type { ReportedTest } from '../model/facts';
import { baseName } from '../base/paths';
import { type Cause, coversLine, reasonFits, type TestInFile } from './skip-causes';

/**
 * Go prints a skip's reason like any other log line, and deferred calls and clean-ups may log after it. This drops the
 * lines logged after the last one that came from one of `causes`, and takes that one for the reason.
 */
export function untilTheSkip(test: ReportedTest, { file, text }: TestInFile, causes: readonly Cause[]): ReportedTest {
  if (test.marker !== null || test.reason !== (test.logged.at(-1)?.message ?? null)) return test;
  const at = test.logged.findLastIndex(({ path, line, message }) =>
    causes.some(
      ({ file: home, construct }) =>
        reasonFits(construct.reason, message) ||
        (home === file && baseName(path) === baseName(file) && coversLine(text, construct.range, line)),
    ),
  );
  if (at < 0 || at === test.logged.length - 1) return test;
  return { ...test, logged: test.logged.slice(0, at + 1), reason: test.logged[at]?.message || null };
}
