import { excerpt } from '../../base/words';
import type { CoverageFacts, FileCoverage } from '../../model/facts';
import type { Format } from '../format';
import { readLines } from '../input/lines';
import { detached } from '../input/utf8';
import { checkedLine } from '../limits';
import { armKey, CoverageBuilder, coverageFacts, maximumHits } from './coverage-builder';
import { SpanBudget } from './redundancy';

/** The profile of `go test -coverprofile`. It counts statements, in blocks that span lines. */
export const goProfile: Format<CoverageFacts> = {
  id: 'go-profile',
  kind: 'coverage',
  foundAs: /^(?:(?:cover.*|c)\.out|cover(?:age)?\.txt|(?:profile|coverage)\.cov)$|\.coverprofile$/,
  names: /^(?:cover.*|c)\.out$/,
  foundAmongReports: /\.out$/,
  recognises: (head) => /^\s*mode: (?:set|count|atomic)\s/.test(head) || /^m(?:o|od|ode|ode:|ode: \w*)?$/.test(head),
  async read(source) {
    const blocksByPath = new Map<string, number[]>();
    let onlySet = true;
    let partial: string | null = null;
    await readLines(source, (line, number, ended) => {
      // Profiles joined with `cat` repeat the first line.
      if (/^\s*mode: (?:set|count|atomic)$/.test(line)) onlySet &&= line.endsWith('set');
      else if (!addBlock(line.trimStart(), blocksByPath)) {
        partial ??= `line ${number}: "${excerpt(line)}" is not a block${ended ? '' : ', so the report was cut short'}`;
      }
    });

    const builder = new CoverageBuilder();
    const budget = new SpanBudget(source.size);
    const merged = new Map<string, Uint32Array>();
    let sinceTurn = 0;
    for (const [path, listed] of blocksByPath) {
      const blocks = mergeRepeats(listed, onlySet);
      merged.set(path, blocks);
      builder.endFile(path, addLines(blocks, builder, budget));
      // This loop awaits no I/O, so it must yield to the event loop itself.
      sinceTurn += listed.length;
      if (sinceTurn < 10_000 * blockLength) continue;
      sinceTurn = 0;
      await new Promise((resolve) => setTimeout(resolve));
    }
    const files = builder.files().map((file) => ({ ...file, blocks: merged.get(file.path) }));
    return coverageFacts({ files, fidelity: 'native', pathStyle: 'go-import', partial });
  },
};

const blockLength = 6;
const blockPattern = /:(\d+)\.(\d{1,9}),(\d+)\.(\d{1,9}) (\d{1,9}) (\d+)$/y;

function addBlock(line: string, blocksByPath: Map<string, number[]>): boolean {
  blockPattern.lastIndex = Math.max(line.lastIndexOf(':'), 0);
  const match = blockPattern.exec(line);
  const path = line.slice(0, match?.index);
  // A path with a block inside it is two lines run together.
  if (!match || path === '' || /\0|:\d+\.\d/.test(path)) return false;
  const [startLine, endLine] = [checkedLine(Number(match[1])), checkedLine(Number(match[3]))];
  let blocks = blocksByPath.get(path);
  if (!blocks) blocksByPath.set(detached(path), (blocks = []));
  blocks.push(startLine, Number(match[2]), endLine, Number(match[4]), Number(match[5]), Number(match[6]));
  return true;
}

/** `-coverpkg` lists a block once for each test binary. */
function mergeRepeats(listed: readonly number[], onlySet: boolean): Uint32Array {
  const compare = (a: number, b: number): number => {
    for (let field = 0; field < 4; field++) {
      const difference = (listed[a + field] ?? 0) - (listed[b + field] ?? 0);
      if (difference !== 0) return difference;
    }
    return 0;
  };
  const order = Array.from({ length: listed.length / blockLength }, (_, index) => index * blockLength).sort(compare);
  const blocks = new Uint32Array(listed.length);
  let length = 0;
  let previous = -1;
  for (const at of order) {
    if (previous < 0 || compare(previous, at) !== 0) {
      for (let field = 0; field < blockLength - 1; field++) blocks[length + field] = listed[at + field] ?? 0;
      length += blockLength;
    }
    blocks[length - 1] = Math.min((blocks[length - 1] ?? 0) + (listed[at + 5] ?? 0), onlySet ? 1 : maximumHits);
    previous = at;
  }
  return blocks.slice(0, length);
}

/** A line ran if any block on it did. A block that starts on a line which it shares is an arm of a branch there. */
function addLines(blocks: Uint32Array, builder: CoverageBuilder, budget: SpanBudget): FileCoverage['totals'] {
  const hitsByLine = new Map<number, number>();
  let covered = 0;
  let total = 0;
  for (let at = 0; at < blocks.length; at += blockLength) {
    const field = (index: number): number => blocks[at + index] ?? 0;
    const [first, statements, hits] = [field(0), field(4), field(5)];
    if (statements === 0) continue;
    total += statements;
    if (hits > 0) covered += statements;
    // The end is exclusive, so a block that ends at column 1 has nothing on that line.
    const last = Math.max(field(3) <= 1 ? field(2) - 1 : field(2), first);
    budget.spend(last - first + 1);
    if (hitsByLine.has(first)) builder.addBranches(first, armKey(field(1)), Math.sign(hits), 1);
    for (let line = first; line <= last; line++) hitsByLine.set(line, Math.max(hitsByLine.get(line) ?? 0, hits));
  }
  for (const [line, hits] of hitsByLine) builder.addLine(line, hits);
  return { covered, total, unit: 'statements' };
}
