import type { Verdict } from '../../analysis/gate/verdict';
import { indexInSorted, onceForEach, remembered } from '../../base/collections';
import type { SourceText } from '../../base/source-text';
import { statementsOf } from '../../languages/code';
import type { FileChange } from '../../locate/file-change';
import type { MeasuredFile } from '../../model/evidence';
import type { Finding } from '../../model/finding';
import { firstLineOf, lastLineOf } from '../../model/line-finding';
import type { ProjectFiles } from '../../model/project-files';

/** What grouping and ranking need to know of the file that some findings lie in. */
export interface FileFacts {
  readonly file: string | null;
  readonly text: SourceText | null;
  readonly coverage: MeasuredFile | null;
  /** How it differs from the base branch. Null when it does not, or that is not known. */
  readonly change: FileChange | null;
  readonly failing: ReadonlySet<Finding>;
  /** A baseline does not list uncovered lines. If there is one, those in unchanged code are ranked as already known. */
  readonly hasBaseline: boolean;
}

/** Leaves `change` null, since that needs git. */
export function factsOf(verdict: Verdict, files: ProjectFiles, file: string | null): FileFacts {
  const { coverages, failing } = indexOf(verdict);
  const text = file === null ? null : files.text(file);
  return {
    file,
    text,
    coverage: coverages.get(file) ?? null,
    change: null,
    failing,
    hasBaseline: verdict.evidence.baseline !== null,
  };
}

const indexOf = onceForEach(({ evidence, failing }: Verdict) => ({
  coverages: new Map<string | null, MeasuredFile | null>(evidence.files.map(({ file, coverage }) => [file, coverage])),
  failing: new Set(failing),
}));

/** Whether no test runs a mutant. Some tools report such a mutant as a survivor, so coverage is checked too. */
export function isUnreached(finding: Finding, facts: Pick<FileFacts, 'file' | 'text' | 'coverage'>): boolean {
  if (finding.kind !== 'survivor') return finding.kind === 'uncovered-mutant';
  if (finding.outdated || finding.span === null || facts.coverage === null) return false;
  const first = firstLineOf(finding);
  const own = hitsIn(facts.coverage, first, lastLineOf(finding));
  // Most tools measure a statement of several lines by its first.
  const hits = own.length > 0 ? own : hitsIn(facts.coverage, statementStart(facts, first), first);
  return hits.length > 0 && hits.every((amount) => amount === 0);
}

/** The hit counts of the measured lines among these. */
export function hitsIn({ lines, hits }: MeasuredFile, first: number, last: number): number[] {
  const found: number[] = [];
  for (let line = first; line <= last; line++) {
    const amount = hits[indexInSorted(lines, line)];
    if (amount !== undefined) found.push(amount);
  }
  return found;
}

const starts = new WeakMap<SourceText, Map<number, number>>();

/** The first line of the statement that a line is part of. */
export function statementStart({ file, text }: Pick<FileFacts, 'file' | 'text'>, line: number): number {
  if (file === null || text === null) return line;
  const byLine = remembered(starts, text, () => {
    const found = new Map<number, number>();
    for (const { lines } of statementsOf(file, text))
      for (const own of lines) found.set(own, Math.max(found.get(own) ?? 0, lines[0] ?? own));
    return found;
  });
  return byLine.get(line) ?? line;
}
