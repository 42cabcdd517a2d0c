import { IdSource } from '../../base/hash';
import type { SourceText } from '../../base/source-text';
import { count, excerpt, sentence } from '../../base/words';
import type { Policy } from '../../config/policy';
import { type CoverageIgnore, coverageIgnores } from '../../languages/ignores/ignores';
import { isTestLine } from '../../languages/test-code';
import type { Finding } from '../../model/finding';
import { newFinding } from '../../model/findings';
import { isRealReason, minimumReasonLength } from '../../model/reason';
import { unscoredTestLines } from './scored';

/** A finding for each comment that hides code from coverage. One with a reason is reviewed. */
export function ignoredFindings(file: string, text: SourceText, policy: Policy): Finding[] {
  const ids = new IdSource();
  return scoredIgnores(file, text, policy).map((ignore) => {
    const { label, range, reason } = ignore;
    const span = text.spanOf(range);
    const isExplained = isRealReason(reason);
    const why = isExplained
      ? `: ${sentence(excerpt(reason, 200))}`
      : reason === ''
        ? ', and gives no reason.'
        : `, and its reason, "${reason}", is under ${minimumReasonLength} characters.`;
    return newFinding({
      id: ids.next('ignored', file, label, hiddenWords(ignore, text).slice(0, 80)),
      kind: 'ignored',
      file,
      span,
      message: whatItHides(ignore, text) + why,
      review: isExplained
        ? { source: 'tool', reason, owner: null, runsForReal: null, file, line: span.start.line }
        : undefined,
    });
  });
}

/** The coverage-ignore comments outside the files and test code that the policy excludes. */
export function scoredIgnores(file: string, text: SourceText, policy: Policy): CoverageIgnore[] {
  return coverageIgnores(file, text).filter(
    ({ range }) =>
      !policy.excludes(file) && !isTestLine(unscoredTestLines(file, text, policy), text.lineAt(range.start)),
  );
}

/** `` `c8 ignore next` hides 3 lines from coverage``. */
export function whatItHides({ label, hides, onlyBranches }: CoverageIgnore, text: SourceText): string {
  const lines = text.lineAt(hides.end) - text.lineAt(hides.start) + 1;
  const isWholeFile = hides.start === 0 && hides.end === text.text.length;
  const what = onlyBranches ? 'branches' : isWholeFile ? 'this file' : lines === 1 ? 'a line' : count(lines, 'line');
  return `\`${excerpt(label)}\` hides ${what} from coverage`;
}

function hiddenWords({ hides, range }: CoverageIgnore, { text }: SourceText): string {
  const end = Math.min(hides.end, hides.start + 2000);
  const around =
    text.slice(hides.start, Math.min(range.start, end)) + text.slice(Math.max(range.end, hides.start), end);
  return around.replace(/\W+/g, '');
}
