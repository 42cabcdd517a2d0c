import type { LocatedTest } from '../../analysis/mutants/covering-tests';
import { numbersFrom, remembered, sum } from '../../base/collections';
import type { SourceText } from '../../base/source-text';
import { firstLineOf } from '../../model/line-finding';
import { documentationLines } from './context';
import type { FileFacts } from './file-facts';
import type { GapEntry, Gap } from './gaps';

/** A gap with all that is needed to close it. */
export interface Brief {
  readonly gap: Gap;
  readonly facts: FileFacts;
  /** The gap's entries, or only the highest-ranked when the brief is shortened. */
  readonly entries: readonly BriefEntry[];
  /** How much code to show around each entry. Null shows the function whole, unless it is long. */
  readonly linesAround: number | null;
  /** Where a new test belongs, when no report names a test that runs the code. */
  readonly nearestTestFile: string | null;
  /** The lines that define the constants which the function uses. */
  readonly definitions: readonly number[];
  /** A test to model the new one on, and what its file imports. */
  readonly example: {
    readonly file: string;
    readonly line: number;
    readonly source: string;
    readonly imports: string;
  } | null;
}

export interface BriefEntry extends GapEntry {
  /** The likeliest few of the tests that ran its mutant, and how many did. */
  readonly tests: readonly LocatedTest[];
  readonly testCount: number;
}

/** What `unproven explain` answers. */
export interface Briefs {
  readonly briefs: readonly Brief[];
  /** How many gaps rank below these. */
  readonly more: number;
  /** Why the gate fails besides any gap, as for a floor or a failed test. */
  readonly otherFailures: readonly string[];
}

const longestWhole = 80;
const headLines = 3;

/** The lines to show: a short function whole, and of a long one its head and the code around each entry. */
export function shownLines({ gap: { lines, within }, entries, facts: { file, text }, linesAround }: Brief): number[] {
  if (lines === null || file === null || text === null || entries[0]?.concern === 'project') return [];
  const margin = within === null ? 2 : 0;
  const [first, last] = [Math.max(lines.first - margin, 1), Math.min(lines.last + margin, text.lineCount)];
  const documentation = remembered(documentationByText, text, () => documentationLines(file, text));
  const centres = entries.map(({ findings: [lead] }) => firstLineOf(lead));
  const all = numbersFrom(first, last).filter((line) => !documentation.has(line) || centres.includes(line));
  if (linesAround === null && all.length <= longestWhole) return all;
  const around = linesAround ?? 8;
  return all.filter(
    (line) =>
      line < first + headLines || centres.some((centre) => line >= centre - 2 * around && line <= centre + around),
  );
}

const documentationByText = new WeakMap<SourceText, Set<number>>();

/** How many of a gap's findings its brief leaves out. */
export function findingsLeftOut({ gap, entries }: Brief): number {
  const amountIn = (some: readonly GapEntry[]): number => sum(some, ({ findings }) => findings.length);
  return amountIn(gap.entries) - amountIn(entries);
}
