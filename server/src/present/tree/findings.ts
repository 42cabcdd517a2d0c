import { coverageOf, formatPercent, mutationOfFiles } from '../../analysis/gate/figures';
import { floorFindings } from '../../analysis/gate/floors';
import { hasBadRun, type Verdict } from '../../analysis/gate/verdict';
import { byText, groupBy, onceForEach, remembered, sum } from '../../base/collections';
import { baseName } from '../../base/paths';
import { count, excerpt } from '../../base/words';
import { isMeasurable } from '../../languages/code';
import type { Finding } from '../../model/finding';
import { placeOf } from '../../model/findings';
import { type FindingKind, isCodeKind, kinds as allKinds, urgentKinds } from '../../model/kinds';
import { weightOf, worstFirst } from '../ranking';
import { figuresOf } from './figures';
import { entryRow, headline } from './gap-rows';
import { folderHints, labelRoom } from './labels';
import { type Key, keyOf, page, parentRow, type Row } from './rows';

/** The open findings that pass the view's filter. */
interface Shown {
  readonly byFile: ReadonlyMap<string | null, readonly Finding[]>;
  /** Floors, bad runs, faulty entries and what has no place: they are listed by themselves. */
  readonly general: readonly Finding[];
}

/** The verdict as the view lists it while baselined findings are hidden. */
export const withoutBaselined = onceForEach(
  (verdict: Verdict): Verdict => ({
    ...verdict,
    findings: verdict.findings.filter(({ baselined }) => baselined !== true),
  }),
);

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
    ...grouped(general.filter(({ kind }) => !isCodeKind(kind))),
    ...files,
    ...grouped(general.filter(({ kind }) => isCodeKind(kind))),
  ];
  const rows = page(key, items, (item) => {
    if ('weight' in item) return fileRow(item.file, item.findings, hintOf(item.file), verdict);
    return 'kind' in item ? generalRow(item, verdict) : groupRow(item);
  });
  return key.from === 0 ? [...blockerRows(verdict), ...rows] : rows;
}

/** More findings of one kind would push the files out of sight, so they share a row. */
const mostUngrouped = 3;

function grouped(findings: readonly Finding[]): (Finding | Finding[])[] {
  return [...groupBy(findings, ({ kind }) => kind).values()].flatMap((alike): (Finding | Finding[])[] =>
    alike.length > mostUngrouped ? [alike] : alike,
  );
}

function groupRow(findings: readonly Finding[]): Row {
  const { kind } = findings[0] as Finding;
  const label = count(findings.length, '', allKinds[kind].failure?.[1] ?? allKinds[kind].plural);
  const description = isCodeKind(kind) ? 'in no known file' : '';
  const health = urgentKinds.includes(kind) ? 'bad' : 'warning';
  return { ...parentRow(keyOf('kind', kind), 'group', label, health), description };
}

/** The findings under a row of one kind. */
export function kindRows(key: Key, verdict: Verdict): Row[] {
  const { general } = shownFindings(verdict, [key.name as FindingKind]);
  return page(key, general, (finding) => generalRow(finding, verdict));
}

const floorsById = onceForEach(({ floors }: Verdict) => {
  const breached = floors.filter(({ holds }) => !holds);
  return new Map(floorFindings(breached).map(({ id }, index) => [id, breached[index]]));
});

/** The messages of all floor findings start with the same words, so their rows show the folder and the figure instead. */
function generalRow(finding: Finding, verdict: Verdict): Row {
  const row = entryRow({ findings: [finding], unreached: false, within: null }, null);
  const floor = floorsById(verdict).get(finding.id);
  if (floor === undefined) return row;
  const { label, figure, percent, measure } = floor;
  const today = figure === null ? 'no data' : formatPercent(figure, percent);
  const name = label === '.' ? 'The project' : baseName(label);
  return { ...row, label: excerpt(name, labelRoom), description: `${today}, floor ${percent}% · ${measure}` };
}

const evidenceByFile = onceForEach(({ evidence }: Verdict) => groupBy(evidence.files, ({ file }) => file));

function fileRow(file: string, findings: readonly Finding[], folder: string, verdict: Verdict): Row {
  const own = evidenceByFile(verdict).get(file) ?? [];
  const measures = { coverage: coverageOf(own), mutation: mutationOfFiles(own), hasSource: isMeasurable(file) };
  const { words } = figuresOf(verdict, file, own, measures);
  const { first, all } = headline(findings);
  return {
    ...parentRow(keyOf('file', file), 'file', baseName(file), 'warning'),
    description: [first, ...(folder === '' ? [] : [folder])].join(' · '),
    tooltip: `${baseName(file)}: ${all}. ${[file, ...words].join(', ')}`,
    opens: { file, at: null },
  };
}

/** If no tool has run yet, the last blocker only says so. That is not an error, and gets no row. */
function blockerRows({ blockers, problems, evidence }: Verdict): Row[] {
  return (evidence.usable || hasBadRun(evidence) ? blockers : blockers.slice(0, -1)).map((sentence, index) => {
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
