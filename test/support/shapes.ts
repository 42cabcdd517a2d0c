// One small program in five languages, to be renamed, laid out and moved, with a baseline of some of its mutants.
import { SourceText } from '../../server/src/base/source-text';
import { ownMutants } from '../../server/src/mutators/own/mutants';
import { Baseline } from '../../server/src/reviews/baseline/baseline';
import { type BaselineText, readBaseline } from '../../server/src/reviews/baseline/baseline-text';
import { entriesFor } from '../../server/src/service/baseline/survey';
import { syntax } from '../unit/mutators/support';
import { memoryFiles } from './memory-files';

/** `A`, `B` and `C` are locals. A line may be broken at `·`, and `‹…›` is what a formatter may leave out. */
export const programs: Record<string, { head?: string; foot?: string; functions: string[] }> = {
  'fee.js': {
    functions: [
      'export function fee(A, B)·{\n  const C = A + 1‹;›\n  if (A > B &&·C > 9) ‹{›·return { A: 0, text: `${B}` }‹;›·‹}›\n  if (C > B) track("big",·C)‹;›\n  return C - 2‹;›\n}',
      'export const tax = (A) => A.map(‹(›B‹)› =>·B * 3 > A.length)‹;›',
      'export function cap(A, B) {\n  if (A < B) log(1)‹;›\n  if (B < A) log(1)‹;›\n  return A % 4‹;›\n}',
    ].map((code) => code.replace('A: 0', 'total: A')),
  },
  'fee.py': {
    functions: [
      'def fee(A, B):\n    C = A + 1\n    if (A > B and·C > 9):\n        return make(total=A,·text=f"{B}"‹,›)\n    track("big",·C)\n    return ‹(›C - 2‹)›',
      'def tax(A):\n    return [B * 3·for B in A·if B > 7]',
    ],
  },
  'fee.go': {
    head: 'package fee',
    functions: [
      'func Fee(A, B int) Bill {\n\tC := A + 1\n\tif A > B &&·C > 9 {·return Bill{total: A}·}\n\ttrack("big",·C)\n\treturn Bill{total: ‹(›C - 2‹)›}\n}',
      'func Tax(A []int) bool {·return len(A)*3 >·7·}',
    ],
  },
  'fee.rs': {
    functions: [
      'pub fn fee(A: u32, B: u32) -> u32 {\n    let C = A + 1;\n    if A > B·&& C > 9 {·return 0;·}\n    track(format!("{B}"),·C > 3‹,›);\n    C - 2\n}',
      'pub fn tax(A: &[u32]) -> bool {·A.iter()·.any(|B| ‹{›·B * 3 > 7·‹}›)·}',
    ],
  },
  'Fee.java': {
    head: 'class Fee {',
    foot: '}',
    functions: [
      'int fee(int A, int B)·{\n  int C = A + 1;\n  if (A > B·&& C > 9) ‹{›·return this.total;·‹}›\n  track("big",·C);\n  return C - 2;\n}',
      'boolean tax(int[] A) {·return A.length * 3 > 7;·}',
    ],
  },
};

export const plainStyle = { names: ['total', 'limit', 'sum'], breaks: [false], isTerse: false, order: 0 };

export function written(file: string, { names, breaks, isTerse, order }: typeof plainStyle) {
  const { head = '', foot = '', functions } = programs[file];
  let turn = 0;
  const code = [...functions.slice(order % functions.length), ...functions.slice(0, order % functions.length)]
    .join('\n\n')
    .replace(/\b[ABC]\b/g, (local) => names['ABC'.indexOf(local)])
    .replace(/·/g, () => (breaks[turn++ % breaks.length] ? '\n      ' : ' '))
    .replace(/‹(.)›/g, isTerse ? '' : '$1');
  return `${head}\n${isTerse && /js|py/.test(file) ? code.replaceAll('"', "'") : code}\n${foot}\n`;
}

/** Our own mutants as survivors, each with a name that no spelling changes: its function, and its turn there. */
async function survivorsIn(file: string, source: string) {
  const text = new SourceText(source);
  const { units } = await syntax.digests(file, text);
  const turns = {};
  const findings = ownMutants({ file, text, units }, await syntax.plainTree(file, text), 1).map((own) => {
    const { name } = units.find(({ end }) => own.range.end <= end);
    const mutant = { ...own, original: text.slice(own.range) };
    const kind = `${name} ${own.mutator}`;
    return { kind: 'survivor', state: 'open', id: `${kind} ${(turns[kind] = (turns[kind] ?? 0) + 1)}`, mutant };
  });
  return { file, text, findings, allMutants: findings.map(({ mutant }) => mutant) };
}

/** The survivors of `before` that are recorded, and those of `after` that their baseline tolerates. */
export async function carried(
  [file, before]: [string, string],
  [newFile, after]: [string, string],
  isRecorded: (turn: number) => boolean,
) {
  const old = await survivorsIn(file, before);
  const recorded = old.findings.filter((_, turn) => isRecorded(turn));
  const entries = await entriesFor({ ...old, findings: recorded }, { project: { syntax } });
  const lines = ['version = 2', `["${file}".in.any]`, ...entries.map(({ spelling }) => `${spelling} = "survives"`)];
  const baseline = new Baseline([readBaseline(new SourceText(lines.join('\n'))) as BaselineText]);
  const now = await survivorsIn(newFile, after);
  // Only what survived then survives now, and a mutant that is killed is no finding.
  const findings = now.findings.filter(({ id }) => recorded.some((one) => one.id === id));
  const sources = { files: memoryFiles({ [newFile]: after }), syntax };
  const ids = (some) => [...some].map(({ id }) => id).sort((a, b) => a.localeCompare(b));
  return {
    recorded: ids(recorded),
    tolerated: ids((await baseline.match({ ...now, findings }, sources, new Map())).keys()),
  };
}
