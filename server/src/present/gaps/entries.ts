import type { Range } from '../../base/source-text';
import type { Finding } from '../../model/finding';
import { firstLineOf, lastLineOf, LineFinding } from '../../model/line-finding';
import type { FileFacts } from './file-facts';

/** Findings that are shown as one: the tests that one construct skips, or uncovered lines and the branch that leads to them. */
export type SameThing = readonly [lead: Finding, ...others: Finding[]];

/** Groups one file's findings, given in source order, so that each problem is reported once. */
export function sayOnce(findings: readonly Finding[], facts: FileFacts): SameThing[] {
  const runs = new Map<number, Finding>();
  for (const finding of findings) if (finding.kind === 'uncovered') runs.set(firstLineOf(finding), finding);
  const things: [Finding, ...Finding[]][] = [];
  // This may run over every finding of a project, so for speed only those with a group key are put in the map.
  const keys = findings.map((finding) => runBelow(finding, runs, facts) ?? skipKey(finding, facts));
  const shared = new Map<Finding | string | null, [Finding, ...Finding[]] | null>();
  for (const key of keys) if (key !== null) shared.set(key, null);
  findings.forEach((finding, at) => {
    const key = keys[at] ?? finding;
    let thing = shared.get(key);
    if (thing === undefined || thing === null) {
      const isShared = thing === null;
      things.push((thing = [typeof key === 'string' ? finding : key]));
      if (isShared) shared.set(key, thing);
    }
    if (thing[0] !== finding) thing.push(finding);
  });
  return things;
}

/** Where the construct that causes a skip stands, when that is in the skip's own file. */
export function causeRange({ skip, file }: Finding): Range | null {
  const cause = skip?.constructs[0];
  return cause?.file === file ? cause.construct.range : null;
}

/** The key by which skips are grouped. It includes their gate status, so that a passing skip never hides a failing one. */
function skipKey(finding: Finding, { failing }: FileFacts): string | null {
  // Test `skip` first: coverage findings compute `span` lazily, and reading it is costly.
  if (finding.skip === undefined || finding.span === null) return null;
  const { skip, span, state, baselined = false, outdated } = finding;
  const [cause] = skip.constructs;
  const place = cause === undefined ? [span.start.line, span.start.column] : [cause.file, cause.construct.range.start];
  return JSON.stringify([
    place,
    skip.marker?.component,
    skip.reason,
    skip.jobs,
    state,
    baselined,
    outdated,
    failing.has(finding),
  ]);
}

const withoutCode = /^\s*(?:\{?\s*$|\/\/|\/\*|\*|#(?!\[))/;

/** The uncovered lines that are the only missed arm of a partial branch, if there are any. */
function runBelow(finding: Finding, runs: ReadonlyMap<number, Finding>, { text }: FileFacts): Finding | null {
  if (!(finding instanceof LineFinding) || finding.arms === null || text === null) return null;
  // Go counts the condition of an `else if` that never ran as a branch, so there both are missed.
  const { taken, total } = finding.arms;
  if (taken > 0 && total - taken > 1) return null;
  const line = lastLineOf(finding);
  let below = line + 1;
  while (!runs.has(below) && below < text.lineCount && withoutCode.test(text.lineText(below))) below++;
  const run = runs.get(below);
  if (run === undefined || run.outdated !== finding.outdated) return null;
  const indentOf = (at: number): number => text.trimmedLine(at).start - text.lineStart(at);
  // Only deeper-indented code belongs to the branch. The exception is a guard, `if (…) return;`, which decides the next line.
  const isInside = indentOf(below) > indentOf(line) || text.lineText(below).trim() === '';
  const isGuard =
    indentOf(below) === indentOf(line) &&
    /^\s*if\b.*\b(?:return|throw|raise|break|continue)\b/.test(text.lineText(line));
  return isInside || isGuard ? run : null;
}
