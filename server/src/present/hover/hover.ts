import { ranElsewhere } from '../../analysis/skips/jobs';
import { groupBy, indexInSorted } from '../../base/collections';
import { codeSpan, plainMarkdown, sentenceMarkdown } from '../../base/markdown';
import type { Position, SourceText, Span } from '../../base/source-text';
import { count } from '../../base/words';
import type { Display } from '../../model/display';
import type { Finding } from '../../model/finding';
import { isCoverageFinding, isMutantFinding, touchesLine } from '../../model/findings';
import { isCodeKind } from '../../model/kinds';
import { keyHover } from '../../reviews/key-help';
import { baselinedNote } from '../baseline-words';
import type { FileView } from '../file-view';
import { faultSections } from './faults';
import { ignoredSection } from './ignored';
import { mutantSection } from './mutants';
import { HoverParts, type Links } from './parts';

/** More spans than this under one pointer are named, not explained. */
const mostSpans = 3;

export interface Hover {
  readonly markdown: string;
  /** Where it stays open, when that is more than the word under the pointer. */
  readonly span: Span | null;
}

export async function hoverAt(
  view: FileView,
  position: Position,
  { show }: Display,
  links: Links,
): Promise<Hover | null> {
  const { file, text } = view.result;
  const { line } = position;
  const offset = text.offsetAt(position);
  const key = keyHover(file, text, offset);
  if (key !== null) return { markdown: key.markdown, span: text.spanOf(key.range) };

  const parts = new HoverParts(view, links);
  const onLine = view.findings.filter((finding) => touchesLine(finding, line));
  const shown = onLine.filter(({ kind }) => isCodeKind(kind) && show[kind]);
  const spans = mutantSpans(shown.filter(isMutantFinding), text, offset, line);
  const sections: string[] = [];
  for (const findings of spans.slice(0, mostSpans)) sections.push(await mutantSection(findings, text, parts));
  if (spans.length > mostSpans)
    sections.push(`And ${count(spans.slice(mostSpans).flat().length, 'more mutant')} around this code.`);
  if (show.survivor) sections.push(...faultSections(line, parts));
  const skips = shown.filter(({ kind }) => kind === 'skip');
  if (skips.length > 0) sections.push(skipSection(skips, parts));
  sections.push(...shown.filter(({ kind }) => kind === 'ignored').map(ignoredSection));
  const coverage = coverageSection(shown.find(isCoverageFinding), line, parts, show.covered);
  if (coverage !== null) sections.push(coverage);
  if (sections.length === 0) return null;
  // A hover stays open over all of its range, so it must not span code that has another hover of its own.
  const innermost = spans[0]?.[0]?.span;
  const isAlone =
    innermost && innermost.start.line === innermost.end.line && spans.length === 1 && !hasInner(onLine, innermost);
  return { markdown: sections.join('\n\n---\n\n'), span: isAlone ? innermost : null };
}

/**
 * The mutants under the pointer, grouped by span, the innermost first. A span that starts further up answers only
 * where nothing else does. Unreached mutants have no squiggle of their own, so they answer for their whole line.
 */
function mutantSpans(findings: readonly Finding[], text: SourceText, offset: number, line: number): Finding[][] {
  const placed = findings.flatMap((finding) =>
    finding.span === null
      ? []
      : [{ finding, range: text.rangeOf(finding.span), startsHere: finding.span.start.line === line }],
  );
  const under = placed.filter(({ range }) => range.start <= offset && offset <= range.end);
  const choices = [
    under.filter(({ startsHere }) => startsHere),
    placed.filter(({ finding, startsHere }) => startsHere && finding.kind === 'uncovered-mutant'),
    under,
  ];
  const shown = (choices.find((choice) => choice.length > 0) ?? []).sort(
    (a, b) => a.range.end - a.range.start - (b.range.end - b.range.start),
  );
  return [...groupBy(shown, ({ range }) => `${range.start} ${range.end}`).values()].map((group) =>
    group.map(({ finding }) => finding),
  );
}

function hasInner(findings: readonly Finding[], outer: Span): boolean {
  return findings.some(
    (finding) =>
      isMutantFinding(finding) &&
      finding.span !== null &&
      (finding.span.start.column > outer.start.column || finding.span.end.column < outer.end.column),
  );
}

function skipSection(skips: readonly Finding[], parts: HoverParts): string {
  const most = 8;
  const entries = skips.slice(0, most).map((finding) => {
    const { skip, review, advisory } = finding;
    const title = review !== undefined ? 'Reviewed skip' : skip?.reported === true ? 'Skipped test' : 'Can skip a test';
    const cause = skip?.reported === true ? skip.constructs[0] : undefined;
    return [
      `**${title}.** ${sentenceMarkdown(finding.message)}`,
      ...(cause === undefined
        ? []
        : [
            `It is skipped by ${codeSpan(cause.construct.label)}${cause.file === finding.file ? '' : ` in ${plainMarkdown(cause.file)}`}.`,
          ]),
      ...(finding.baselined === true ? [baselinedNote] : []),
      ...(advisory && review === undefined ? [whyHarmless(finding)] : []),
      review === undefined
        ? parts.actions(finding, [['Add to allow-list', 'allowSkip']])
        : parts.review(finding, review),
    ].join('\n\n');
  });
  const more = skips.length > most ? [`And ${count(skips.length - most, 'more skipped test')} here.`] : [];
  return [...entries, ...more, parts.source(skips)].filter((part) => part !== '').join('\n\n');
}

function coverageSection(
  finding: Finding | undefined,
  line: number,
  parts: HoverParts,
  showsCovered: boolean,
): string | null {
  const { coverage, reports } = parts.view.result;
  const hits = coverage?.hits[indexInSorted(coverage.lines, line)] ?? 0;
  const ran = hits === 1 ? 'Tests ran this line once.' : `Tests ran this line ${count(hits, 'time')}.`;
  if (finding === undefined) {
    const report = reports.find(({ kind }) => kind === 'coverage');
    if (!showsCovered || report === undefined) return null;
    if (hits > 0) return `**Covered.** ${ran}\n\n${parts.source([{ report: report.path, outdated: false }])}`;
    const isUnknown = indexInSorted(coverage?.unknownLines ?? [], line) >= 0;
    return isUnknown
      ? `**Not measured.** This line may have changed since the tests ran.\n\n${parts.source([{ report: report.path, outdated: false }])}`
      : null;
  }
  const advice =
    finding.kind === 'uncovered'
      ? 'Add a test that reaches it, or remove the code.'
      : 'Add a test in which the condition goes the other way.';
  const title = finding.kind === 'uncovered' ? 'Not covered' : 'Partly covered';
  return `**${title}.** ${sentenceMarkdown(finding.message)} ${advice}\n\n${parts.source([finding])}`;
}

function whyHarmless({ skip }: Finding): string {
  if (skip?.reported === true) return 'It needs no review, since it passed in another job.';
  return skip !== undefined && ranElsewhere(skip)
    ? 'It does not fail the gate. Once the project has a skip allow-list, it needs a review or `ran_elsewhere`.'
    : 'It fails the gate only once the project has a skip allow-list.';
}
