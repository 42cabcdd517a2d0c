import { mutantDiff } from '../mutant-diff';
import { findingJson } from '../outputs/json';
import { type Brief, type Briefs, findingsLeftOut, shownLines } from './brief';
import { clippedLine } from './context';
import { adviceOf, whyOf } from './words';

/** The documented JSON of `unproven explain`. Fields may be added, but none may go or change its meaning. */
export function briefsJson({ briefs, more, otherFailures }: Briefs): {
  version: 1;
  more: number;
  gaps: object[];
  otherFailures: readonly string[];
} {
  return { version: 1, more, gaps: briefs.map(gapJson), otherFailures };
}

function gapJson(brief: Brief): object {
  const { gap, facts, entries, nearestTestFile, example } = brief;
  const { text, failing } = facts;
  const shown = shownLines(brief);
  const source = shown.flatMap((line, at) => [
    ...(line > (shown[at - 1] ?? line) + 1 ? ['…'] : []),
    text === null ? '' : clippedLine(text, line),
  ]);
  return {
    file: gap.file,
    function: gap.within?.name ?? null,
    line: shown[0] ?? gap.lines?.first ?? null,
    why: whyOf(gap),
    source: source.join('\n'),
    definitions: text === null ? [] : brief.definitions.map((line) => clippedLine(text, line).trim()),
    findings: entries.flatMap(({ findings, unreached, tests }) =>
      findings.map((finding) => ({
        ...findingJson(finding, failing.has(finding)),
        diff: finding.mutant === undefined ? null : mutantDiff(finding.mutant, text, 12),
        advice: adviceOf(findings[0], unreached),
        coveringTests: tests,
      })),
    ),
    moreFindings: findingsLeftOut(brief),
    nearestTestFile,
    exampleTest: example,
  };
}
