import { append, doubled } from '../../base/collections';
import { mix } from '../../base/hash';
import { ANONYMOUS_BRANCHES, type CoverageFacts, type CoverageTotals, type FileCoverage } from '../../model/facts';
import { ReportError } from '../format';
import { checkedLine } from '../limits';

export const maximumHits = 2 ** 32 - 1;
const plainName = /^(?!anonymous|default$|exports$)[a-z]\w*$(?<!\d)/;

/** Gathers one file's records at a time, in any order, into the sorted typed arrays of `FileCoverage`. */
export class CoverageBuilder {
  private readonly byPath = new Map<string, FileCoverage[]>();
  private lines: Uint32Array = new Uint32Array(1024);
  private hits: Uint32Array = new Uint32Array(1024);
  private branches: Uint32Array = new Uint32Array(1024);
  private branchLength = 0;
  private functions: { name: string; line: number }[] = [];
  /** Whether any function that starts on a line was called. */
  private readonly calls = new Map<number, boolean>();
  private slab = new Uint32Array(0);
  private slabUsed = 0;
  /** How many line records the open file has had, repeats included, and how many of them were missed. */
  lineRecords = 0;
  missedRecords = 0;

  /** Line 0 is where compilers put generated code; its records are dropped. */
  addLine(line: number, hits: number): void {
    if (checkedLine(line) === 0) return;
    if (this.lineRecords === this.lines.length) {
      this.lines = doubled(this.lines);
      this.hits = doubled(this.hits);
    }
    this.lines[this.lineRecords] = line;
    this.hits[this.lineRecords++] = hits > maximumHits ? maximumHits : hits;
    if (hits === 0) this.missedRecords++;
  }

  addBranches(line: number, key: number, taken: number, total: number): void {
    if (checkedLine(line) === 0 || total === 0) return;
    if (this.branchLength === this.branches.length) this.branches = doubled(this.branches);
    const { branches } = this;
    const arms = Math.min(total, maximumHits);
    branches[this.branchLength++] = line;
    branches[this.branchLength++] = key;
    branches[this.branchLength++] = Math.min(taken, arms);
    branches[this.branchLength++] = arms;
  }

  /**
   * Keeps only names that the source spells on that line. Mangled, numbered and made-up names are left out, and so
   * are capitalised ones, since V8 calls a constructor by its class.
   */
  addFunction(qualifiedName: string, line: number): void {
    const name = qualifiedName.includes('.') ? qualifiedName.slice(qualifiedName.lastIndexOf('.') + 1) : qualifiedName;
    if (checkedLine(line) > 0 && plainName.test(name)) this.functions.push({ name, line });
  }

  addCalls(line: number, calls: number): void {
    this.calls.set(line, calls > 0 || this.calls.get(line) === true);
  }

  /** Without `totals`, the file's lines are counted. */
  endFile(path: string, totals?: CoverageTotals): void {
    append(this.byPath, path, this.takeFile(path, totals));
  }

  discardFile(): void {
    this.lineRecords = 0;
    this.missedRecords = 0;
    this.branchLength = 0;
    if (this.functions.length > 0) this.functions = [];
    if (this.calls.size > 0) this.calls.clear();
  }

  /** Repeats of a path are merged: a line or an arm that any of them covers is covered. */
  files(): FileCoverage[] {
    this.discardFile();
    return Array.from(this.byPath, ([path, parts]) =>
      parts.length === 1 && parts[0] ? parts[0] : this.merge(path, parts),
    );
  }

  private merge(path: string, parts: readonly FileCoverage[]): FileCoverage {
    for (const { lines, hits, branches, functions } of parts) {
      lines.forEach((line, index) => this.addLine(line, hits[index] ?? 0));
      for (let at = 0; at < branches.length; at += 4) {
        this.addBranches(branches[at] ?? 0, branches[at + 1] ?? 0, branches[at + 2] ?? 0, branches[at + 3] ?? 0);
      }
      if (this.functions.length === 0) this.functions = [...(functions ?? [])];
    }
    for (const line of uncalledInAll(parts)) this.addCalls(line, 0);
    // Totals without line records cannot be merged, so the one with the most covered is used.
    const best = parts.reduce((a, b) => (b.totals.covered > a.totals.covered ? b : a));
    return this.takeFile(path, this.lineRecords === 0 ? best.totals : undefined);
  }

  private takeFile(path: string, totals: CoverageTotals | undefined): FileCoverage {
    if (!isAscending(this.lines, this.lineRecords)) this.sortLines();
    if (!areBranchesInOrder(this.branches, this.branchLength)) this.sortBranches();
    const total = this.lineRecords;
    const file: FileCoverage = {
      path,
      totals: totals ?? { covered: total - this.missedRecords, total, unit: 'lines' },
      lines: this.keep(this.lines, total),
      hits: this.keep(this.hits, total),
      branches: this.keep(this.branches, this.branchLength),
      functions: this.functions.length > 0 ? this.functions : undefined,
      uncalled: this.calls.size > 0 ? [...this.calls.keys()].filter((line) => !this.calls.get(line)) : undefined,
    };
    this.discardFile();
    return file;
  }

  private sortLines(): void {
    const sums = new Map<number, number>();
    for (let index = 0; index < this.lineRecords; index++) {
      const line = this.lines[index] ?? 0;
      sums.set(line, (sums.get(line) ?? 0) + (this.hits[index] ?? 0));
    }
    this.lineRecords = 0;
    this.missedRecords = 0;
    for (const line of Uint32Array.from(sums.keys()).sort()) this.addLine(line, sums.get(line) ?? 0);
  }

  private sortBranches(): void {
    const records = this.branches.slice(0, this.branchLength);
    const field = (at: number): number => records[at] ?? 0;
    const order = Array.from({ length: records.length / 4 }, (_, index) => 4 * index);
    order.sort((a, b) => field(a) - field(b) || field(a + 1) - field(b + 1));
    this.branchLength = 0;
    let previous = -1;
    for (const at of order) {
      if (previous >= 0 && field(at) === field(previous) && field(at + 1) === field(previous + 1)) {
        this.branchLength -= 4;
        records[at + 2] = Math.max(field(at + 2), field(previous + 2));
        records[at + 3] = Math.max(field(at + 3), field(previous + 3));
      }
      this.addBranches(field(at), field(at + 1), field(at + 2), field(at + 3));
      previous = at;
    }
  }

  /**
   * Copies the values into a buffer that files share, since thousands of small buffers cost more than their contents.
   */
  private keep(values: Uint32Array, length: number): Uint32Array {
    if (this.slabUsed + length > this.slab.length) {
      this.slab = new Uint32Array(Math.max(length, Math.min(4 * this.slab.length + 1024, 1 << 18)));
      this.slabUsed = 0;
    }
    const kept = this.slab.subarray(this.slabUsed, this.slabUsed + length);
    for (let index = 0; index < length; index++) kept[index] = values[index] ?? 0;
    this.slabUsed += length;
    return kept;
  }
}

/** The start lines of the functions that every measurement of a file reports as never called. */
export function uncalledInAll(parts: readonly FileCoverage[]): readonly number[] {
  if (parts.length === 1) return parts[0]?.uncalled ?? [];
  const [first = [], ...others] = parts.flatMap(({ uncalled }) => (uncalled === undefined ? [] : [uncalled]));
  return first.filter((line) => others.every((uncalled) => uncalled.includes(line)));
}

/** The key of one arm of a branch, from the numbers that name it in its format. */
export function armKey(...parts: readonly number[]): number {
  return finishKey(parts.reduce(mix, 1));
}

/** Cuts a key to 30 bits, so that V8 stores it unboxed, and avoids the reserved key `ANONYMOUS_BRANCHES`. */
export function finishKey(key: number): number {
  return key >>> 2 === ANONYMOUS_BRANCHES ? 1 : key >>> 2;
}

/** Fills in defaults. Throws for a report without files, which is useless and may have been truncated. */
export function coverageFacts(
  facts: Pick<CoverageFacts, 'files' | 'fidelity'> & Partial<CoverageFacts>,
  /** The report is truncated but otherwise valid, so it counts as partial even when none of its files is complete. */
  isCut = false,
): CoverageFacts {
  if (facts.files.length === 0 && !(isCut && facts.partial))
    throw new ReportError(facts.partial ?? 'it names no source file');
  return { kind: 'coverage', roots: [], pathStyle: 'file', partial: null, failures: [], ...facts };
}

function isAscending(lines: Uint32Array, length: number): boolean {
  for (let index = 1; index < length; index++) if ((lines[index] ?? 0) <= (lines[index - 1] ?? 0)) return false;
  return true;
}

/** Ascending by line, with no key twice on a line. A line with many arms is left to the sort. */
function areBranchesInOrder(branches: Uint32Array, length: number): boolean {
  let lineStart = 0;
  for (let at = 4; at < length; at += 4) {
    const step = (branches[at] ?? 0) - (branches[at - 4] ?? 0);
    if (step > 0) lineStart = at;
    else if (step < 0 || at - lineStart > 64) return false;
    for (let other = lineStart; other < at; other += 4) if (branches[other + 1] === branches[at + 1]) return false;
  }
  return true;
}
