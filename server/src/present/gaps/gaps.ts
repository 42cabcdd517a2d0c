import { groupBy, sum } from '../../base/collections';
import { type Enclosing, enclosingLine, enclosingRange } from '../../languages/enclosing';
import type { Finding } from '../../model/finding';
import { isCoverageFinding, lineCountOf } from '../../model/findings';
import { isCodeKind } from '../../model/kinds';
import { firstLineOf, lastLineOf } from '../../model/line-finding';
import type { Outline } from '../../model/outline';
import type { LineRange } from '../../model/run';
import { byRank, type Ranked } from '../ranking';
import { concernOf } from './concern';
import { causeRange, type SameThing, sayOnce } from './entries';
import { type FileFacts, isUnreached } from './file-facts';

/** One item of a gap: a finding, or several that are shown as one. */
export interface GapEntry extends Ranked {
  readonly findings: SameThing;
  /** It is a mutant that no test reaches, according to the mutation tool or to coverage. */
  readonly unreached: boolean;
  readonly within: Enclosing | null;
}

/** The findings of one function or test: one test to write. It ranks as its first entry does. */
export interface Gap extends Ranked {
  readonly file: string | null;
  /** Null for code outside any function, and for what has no place. */
  readonly within: Enclosing | null;
  /** The function's lines, or outside a function those that the findings span. */
  readonly lines: LineRange | null;
  /** The best first. */
  readonly entries: readonly [GapEntry, ...GapEntry[]];
}

/** One file's findings, given in source order, as entries in that order. Without an outline none lies in a function. */
export function entriesOf(findings: readonly Finding[], facts: FileFacts, outline: Outline | null): GapEntry[] {
  return sayOnce(findings, facts).map((same) => {
    const [lead] = same;
    const within = outline === null ? null : enclosingOf(same, facts, outline);
    return {
      findings: same,
      within,
      unreached: isUnreached(lead, facts),
      concern: concernOf(lead, facts, within),
      known:
        lead.state === 'reviewed' ||
        lead.baselined === true ||
        (facts.hasBaseline && isCoverageFinding(lead) && !isChanged(lead, facts)),
      changed: isChanged(lead, facts),
      fails: facts.failing.has(lead),
      outdated: lead.outdated,
      size: lead.kind === 'uncovered' ? lineCountOf(lead) : 1,
    };
  });
}

/** Outside functions, findings this far apart are about different things. */
const mostLinesApart = 10;

/** One file's findings, given in source order, as gaps, the best first. */
export function gapsOf(findings: readonly Finding[], facts: FileFacts, outline: Outline | null): Gap[] {
  let stretch = { last: -Infinity };
  const groups = groupBy(entriesOf(findings, facts, outline), (entry) => {
    const [lead] = entry.findings;
    if (lead.span === null || !isCodeKind(lead.kind)) return entry;
    if (entry.within !== null) return `${entry.within.range.start} ${entry.within.range.end}`;
    if (lead.kind === 'skip') return entry;
    if (firstLineOf(lead) > stretch.last + mostLinesApart) stretch = { last: 0 };
    stretch.last = Math.max(stretch.last, lastLineOf(lead));
    return stretch;
  });
  return [...groups.values()].map((entries) => gapOf(facts.file, entries)).sort(byRank);
}

/** Whether a new test is what closes it. */
export function needsTest({ file, concern }: Gap): boolean {
  return file !== null && concern !== 'skip' && concern !== 'idle-test' && concern !== 'project';
}

export function findingsOf({ entries }: Gap): Finding[] {
  return entries.flatMap(({ findings }) => findings);
}

function gapOf(file: string | null, inSourceOrder: readonly GapEntry[]): Gap {
  const entries = inSourceOrder.toSorted(byRank) as [GapEntry, ...GapEntry[]];
  const [best] = entries;
  const leads = inSourceOrder.map(({ findings: [lead] }) => lead).filter(({ span }) => span !== null);
  const last = leads.reduce((most, lead) => Math.max(most, lastLineOf(lead)), 0);
  const { within, known, changed, fails, outdated, concern } = best;
  return {
    file,
    within,
    lines: within ?? (leads[0] === undefined ? null : { first: firstLineOf(leads[0]), last }),
    entries,
    known,
    changed,
    fails,
    outdated,
    concern,
    size: sum(entries, (entry) => (entry.concern === concern ? entry.size : 0)),
  };
}

function enclosingOf(same: SameThing, { text }: FileFacts, outline: Outline): Enclosing | null {
  const [lead] = same;
  if (text === null || lead.span === null || !isCodeKind(lead.kind)) return null;
  if (isCoverageFinding(lead)) {
    // Uncovered lines may start at the imports above the first function that they include.
    for (let line = firstLineOf(lead); line <= lastLineOf(lead); line++) {
      const found = enclosingLine(outline, text, line);
      if (found !== null) return found;
    }
    return null;
  }
  const range = (same.length > 1 ? causeRange(lead) : null) ?? text.rangeOf(lead.span);
  const found = enclosingRange(outline, text, range);
  // If the tool gives only a line, the span may start before the function does, so look it up by line.
  return found ?? (lead.mutant?.replacement === null ? enclosingLine(outline, text, lead.span.start.line) : null);
}

function isChanged(finding: Finding, { change }: FileFacts): boolean {
  if (change === null || change.isNew) return change !== null;
  for (let line = firstLineOf(finding); line <= lastLineOf(finding); line++) if (change.affected.has(line)) return true;
  return false;
}
