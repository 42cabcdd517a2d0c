import { groupBy, indexInSorted } from '../../base/collections';
import type { Position, SourceText, Span } from '../../base/source-text';
import { count } from '../../base/words';
import type { Display } from '../../model/display';
import type { Finding } from '../../model/finding';
import { isCoverageFinding, isMutantFinding, touchesLine } from '../../model/findings';
import { isCodeKind, kinds } from '../../model/kinds';
import { keyHover } from '../../reviews/key-help';
import type { FileView } from '../file-view';
import { entriesOf, squiggleOf } from '../problems';
import { dueSections } from './due';
import { faultSections } from './faults';
import { mutantSection } from './mutants';
import { HoverParts, type Links } from './parts';
import { skipSection } from './skips';

/** At most this many spans under the pointer are explained. The mutants of the others are only counted. */
const mostSpans = 3;

export interface Hover {
  readonly markdown: string;
  /** The range over which the hover stays open. Null leaves that to the editor, which uses the word under the pointer. */
  readonly span: Span | null;
}

export async function hoverAt(
  view: FileView,
  position: Position,
  display: Display,
  links: Links,
): Promise<Hover | null> {
  const { file, text } = view.result;
  const { show } = display;
  const { line } = position;
  const offset = text.offsetAt(position);
  const key = keyHover(file, text, offset);
  if (key !== null) return { markdown: key.markdown, span: text.spanOf(key.range) };

  const onLine = view.findings.filter((finding) => touchesLine(finding, line));
  const isUnderPointer = (span: Span | null): boolean =>
    span !== null &&
    span.start.line === line &&
    span.start.column <= position.column &&
    position.column <= span.end.column;
  const problems = links.showsProblems ? entriesOf(onLine, display, true).map(({ finding }) => finding) : [];
  const parts = new HoverParts(view, links, new Set(problems.filter((finding) => isUnderPointer(squiggleOf(finding)))));
  const shown = onLine.filter(({ kind }) => isCodeKind(kind) && show[kind]);
  const spans = mutantSpans(shown.filter(isMutantFinding), text, offset, line);
  const sections: string[] = [];
  for (const findings of spans.slice(0, mostSpans)) sections.push(await mutantSection(findings, parts));
  if (spans.length > mostSpans)
    sections.push(`And ${count(spans.slice(mostSpans).flat().length, 'more mutant')} around this code.`);
  if (show.survivor) sections.push(...dueSections(line, parts), ...faultSections(line, parts));
  const skips = shown.filter(({ kind }) => kind === 'skip');
  if (skips.length > 0) sections.push(skipSection(skips, parts));
  sections.push(...shown.filter(({ kind }) => kind === 'ignored').map((finding) => ignoredSection(finding, parts)));
  for (const finding of shown.filter(({ kind }) => kind === 'idle-test'))
    sections.push(`${parts.heading('Idle test', finding)}\n\n${kinds['idle-test'].remedy}`);
  const uncovered = shown.find(isCoverageFinding);
  const coverage = coverageSection(uncovered, line, parts, show.covered);
  // A mutant's card has named the tests already.
  const tests = coverage === null || spans.length > 0 ? '' : await parts.testLinks([], text.trimmedLine(line));
  if (coverage !== null) sections.push(tests === '' ? coverage : `${coverage}\n\n${tests}`);
  if (sections.length === 0) return null;
  // A hover stays open over all of its range, so it must not span code that has another hover of its own.
  const innermost = spans[0]?.[0]?.span;
  const isAlone =
    innermost && innermost.start.line === innermost.end.line && spans.length === 1 && !hasInner(onLine, innermost);
  return { markdown: sections.join('\n\n---\n\n'), span: isAlone ? innermost : null };
}

/**
 * The mutants under the pointer, grouped by span, the innermost first. A span that starts further up answers only
 * where nothing else does. Unreached mutants seldom have a squiggle of their own, so they answer for their whole line.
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

function ignoredSection(finding: Finding, parts: HoverParts): string {
  const advice = 'Test the code and remove this, or say here why no test can run it.';
  const heading = parts.heading('Hidden from coverage', finding);
  return finding.review === undefined ? `${heading}\n\n${advice}` : heading;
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
    const source = (): string => parts.source([{ report: report.path, outdated: false }]);
    if (hits > 0) return `**Covered.** ${ran}\n\n${source()}`;
    const isUnknown = indexInSorted(coverage?.unknownLines ?? [], line) >= 0;
    return isUnknown ? `**Not measured.** This line may have changed since the tests ran.\n\n${source()}` : null;
  }
  const advice =
    finding.kind === 'uncovered'
      ? 'Add a test that reaches it, or remove the code.'
      : 'Add a test in which the condition goes the other way.';
  const title = finding.kind === 'uncovered' ? 'Not covered' : 'Partly covered';
  return `${parts.heading(title, finding)}\n\n${advice}\n\n${parts.source([finding])}`;
}
