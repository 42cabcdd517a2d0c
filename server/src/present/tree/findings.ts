import { coverageOf, mutationOfFiles } from '../../analysis/gate/figures';
import type { Verdict } from '../../analysis/gate/verdict';
import { byText, groupBy, onceForEach, remembered, sum } from '../../base/collections';
import { baseName } from '../../base/paths';
import { excerpt } from '../../base/words';
import { isMeasurable } from '../../languages/code';
import type { Finding } from '../../model/finding';
import { placeOf } from '../../model/findings';
import { type FindingKind, isCodeKind } from '../../model/kinds';
import { weightOf, worstFirst } from '../ranking';
import { figuresOf } from './figures';
import { entryRow, headline } from './gap-rows';
import { folderHints } from './labels';
import { type Key, keyOf, page, type Row } from './rows';

/** The open findings that pass the view's filter. */
interface Shown {
  readonly byFile: ReadonlyMap<string | null, readonly Finding[]>;
  /** Floors, bad runs, faulty entries and what has no place: they are listed by themselves. */
  readonly general: readonly Finding[];
}

const shownByKinds = onceForEach((_verdict: Verdict) => new Map<string, Shown>());

export function shownFindings(verdict: Verdict, kinds: readonly FindingKind[] | null): Shown {
  return remembered(shownByKinds(verdict), String(kinds), () => {
    const open = verdict.findings.filter(({ state, kind }) => state === 'open' && (kinds?.includes(kind) ?? true));
    const elsewhere = new Set(verdict.evidence.elsewhere);
    const isGeneral = (finding: Finding): boolean =>
      finding.kind === 'floor' || finding.file === null || elsewhere.has(finding);
    return {
      byFile: groupBy(
        open.filter((finding) => !isGeneral(finding)),
        ({ file }) => file,
      ),
      general: worstFirst(open.filter(isGeneral), new Set(verdict.failing)),
    };
  });
}

/** The top of the Findings view: why the gate cannot judge, what is wrong with the project, and the files, worst first. */
export function findingRows(key: Key, verdict: Verdict, kinds: readonly FindingKind[] | null): Row[] {
  const { byFile, general } = shownFindings(verdict, kinds);
  const files = [...byFile]
    .map(([file, findings]) => ({ file: file ?? '', findings, weight: sum(findings, weightOf) }))
    .sort((a, b) => b.weight - a.weight || byText(a.file, b.file));
  const hintOf = folderHints(files.map(({ file }) => file));
  const items = [
    ...general.filter(({ kind }) => !isCodeKind(kind)),
    ...files,
    ...general.filter(({ kind }) => isCodeKind(kind)),
  ];
  const rows = page(key, items, (item) =>
    'weight' in item
      ? fileRow(item.file, item.findings, hintOf(item.file), verdict)
      : entryRow({ findings: [item], unreached: false, within: null }, null),
  );
  return key.from === 0 ? [...blockerRows(verdict), ...rows] : rows;
}

const evidenceByFile = onceForEach(({ evidence }: Verdict) => groupBy(evidence.files, ({ file }) => file));

function fileRow(file: string, findings: readonly Finding[], folder: string, verdict: Verdict): Row {
  const own = evidenceByFile(verdict).get(file) ?? [];
  const measures = { coverage: coverageOf(own), mutation: mutationOfFiles(own), hasSource: isMeasurable(file) };
  const { words } = figuresOf(verdict, file, own, measures);
  const { first, all } = headline(findings);
  return {
    key: keyOf('file', file),
    type: 'file',
    label: baseName(file),
    description: [first, ...(folder === '' ? [] : [folder])].join(' · '),
    tooltip: `${baseName(file)}: ${all}. ${[file, ...words].join(', ')}`,
    health: 'warning',
    hasChildren: true,
    opens: { file, at: null },
  };
}

/** A folder in which no tool has run yet has nothing wrong with it, so it gets no row for that. */
function blockerRows({ blockers, problems, evidence }: Verdict): Row[] {
  return (evidence.usable ? blockers : blockers.slice(0, -1)).map((sentence, index) => {
    // The blockers start with the files that cannot be used.
    const problem = problems[index];
    return {
      key: keyOf('leaf', 'problem', index),
      type: 'problem',
      label: problem === undefined ? 'Cannot judge' : baseName(placeOf(problem)),
      description: excerpt(problem?.message ?? sentence, 160),
      tooltip: sentence,
      health: 'bad',
      hasChildren: false,
      opens: problem && { file: problem.file, at: problem.span },
    };
  });
}
