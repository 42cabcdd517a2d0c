import {
  coverageOf,
  type Figure,
  formatPercent,
  isMeasurable,
  mutationOfFiles,
  type PackageFigures,
} from '../analysis/gate/figures';
import type { FloorResult } from '../analysis/gate/floors';
import type { Verdict } from '../analysis/gate/verdict';
import { shortChange } from '../analysis/mutants/mutant-findings';
import { byText, groupBy, remembered, sum } from '../base/collections';
import { folderLabel, relativeTo } from '../base/paths';
import { count, excerpt } from '../base/words';
import type { FileEvidence } from '../model/evidence';
import type { Finding } from '../model/finding';
import { lineCountOf } from '../model/findings';
import { verdictSentence } from '../present/summary';
import type { Kind, TreeNode } from '../protocol';
import type { Folder, Session } from './session';
import { type Key, page, textOfKey } from './tree-keys';

/** The open findings that pass the view's filter. */
interface Shown {
  readonly byFile: ReadonlyMap<string | null, readonly Finding[]>;
  /** Floors, bad runs, faulty entries and what has no place: they belong to no package. */
  readonly general: readonly Finding[];
  readonly total: number;
}

const shownByVerdict = new WeakMap<Verdict, Map<string, Shown>>();

/** How much each kind counts towards "worst first". */
const weights: Readonly<Record<Kind, number>> = {
  run: 1e9,
  floor: 1e8,
  review: 2e3,
  survivor: 1e3,
  skip: 999,
  'uncovered-mutant': 100,
  uncovered: 1,
  'partial-branch': 0.5,
};

/** The view's packages, files and findings, worst first. */
export class FindingNodes {
  private readonly shown: Shown;
  /** With a filter, what has no finding is left out; without one, clean and unmeasured code shows too. */
  private readonly filtered: boolean;

  constructor(
    private readonly session: Session,
    private readonly folder: Folder,
    private readonly verdict: Verdict,
    kinds: readonly Kind[] | null,
  ) {
    this.filtered = kinds !== null || verdict.changed !== null;
    this.shown = remembered(
      remembered(shownByVerdict, verdict, () => new Map<string, Shown>()),
      String(kinds),
      () => {
        const open = verdict.findings.filter(({ state, kind }) => state === 'open' && (kinds?.includes(kind) ?? true));
        const elsewhere = new Set(verdict.evidence.elsewhere);
        const isGeneral = (finding: Finding): boolean => finding.kind === 'floor' || elsewhere.has(finding);
        return {
          byFile: groupBy(
            open.filter((finding) => !isGeneral(finding)),
            ({ file }) => file,
          ),
          general: worstFirst(open.filter(isGeneral)),
          total: open.length,
        };
      },
    );
  }

  section(): TreeNode {
    const { verdict, shown } = this;
    const since = verdict.changed === null ? '' : ` since ${verdict.changed.ref}`;
    const health = verdict.outcome === 'holds' ? 'good' : verdict.outcome === 'fails' ? 'bad' : 'unknown';
    const node = {
      label: 'Findings',
      description: `${count(shown.total, 'open', 'open')}${since}`,
      tooltip: `Findings: ${shown.total} open${since}. ${verdictSentence(verdict)}`,
    };
    return { ...node, key: this.key('findings', ''), type: 'section', health, hasChildren: true, location: null };
  }

  children(key: Key): TreeNode[] {
    const { shown, verdict } = this;
    if (key.level === 'file')
      return page(key, worstFirst(shown.byFile.get(key.name) ?? []), (finding) => this.findingNode(finding));
    if (key.level === 'package') {
      const files = verdict.packages.find(({ folder }) => folder === key.name)?.files ?? [];
      return page(
        key,
        this.ranked(
          files,
          (file) => [file],
          ({ file }) => file,
        ),
        (file) => this.fileNode(file, key.name),
      );
    }
    const packages = this.ranked(
      verdict.packages,
      ({ files }) => files,
      ({ folder }) => folder,
    );
    const urgent = shown.general.filter(({ kind }) => weights[kind] > weights.survivor);
    const items = [...urgent, ...packages, ...shown.general.slice(urgent.length)];
    return page(key, items, (item) => ('kind' in item ? this.findingNode(item) : this.packageNode(item)));
  }

  private ranked<Item>(
    items: readonly Item[],
    filesOf: (item: Item) => readonly FileEvidence[],
    nameOf: (item: Item) => string,
  ): Item[] {
    return items
      .map((item) => ({
        item,
        weight: sum(filesOf(item), ({ file }) => sum(this.shown.byFile.get(file) ?? [], weightOf)),
      }))
      .filter(({ weight }) => weight > 0 || !this.filtered)
      .sort((a, b) => b.weight - a.weight || byText(nameOf(a.item), nameOf(b.item)))
      .map(({ item }) => item);
  }

  private packageNode({ folder, files, coverage, mutation, hasSource }: PackageFigures): TreeNode {
    const label = folder === '' ? (this.folder.live.project.root.scope === '' ? this.folder.name : '.') : folder;
    const hasChildren = files.length > 0;
    return {
      ...this.describe(label, folderLabel(folder), files, coverage, mutation, hasSource),
      key: this.key('package', folder),
      type: 'package',
      hasChildren,
      location: null,
    };
  }

  private fileNode(evidence: FileEvidence, packageFolder: string): TreeNode {
    const { file } = evidence;
    return {
      ...this.describe(
        relativeTo(packageFolder, file),
        file,
        [evidence],
        coverageOf([evidence]),
        mutationOfFiles([evidence]),
        isMeasurable(file),
      ),
      key: this.key('file', file),
      type: 'file',
      hasChildren: this.shown.byFile.has(file),
      location: this.session.locationOf(this.folder, file, null),
    };
  }

  private describe(
    label: string,
    floorLabel: string,
    files: readonly FileEvidence[],
    coverage: Figure | null,
    mutation: Figure | null,
    isSource: boolean,
  ): Pick<TreeNode, 'label' | 'description' | 'tooltip' | 'health'> {
    const floors = this.verdict.floors.filter((floor) => floor.label === floorLabel);
    const figure = (measure: FloorResult['measure'], value: Figure | null, word: string, missing: string): string[] => {
      const floor = floors.find((candidate) => candidate.measure === measure);
      if (value === null) return isSource ? [missing] : [];
      return [
        `${formatPercent(value, floor?.percent)} ${word}${floor === undefined ? '' : ` (floor ${floor.percent}%)`}`,
      ];
    };
    const open = sum(files, ({ file }) => this.shown.byFile.get(file)?.length ?? 0);
    const figures = [
      ...figure('coverage', coverage, 'covered', 'no coverage data'),
      ...figure('mutation', mutation, 'killed', 'not mutation-tested'),
    ];
    const outdated = files.some(({ outdatedReports }) => outdatedReports.length > 0) ? ['outdated'] : [];
    const unknown = outdated.length > 0 || (isSource && (coverage === null || mutation === null));
    return {
      label,
      description: [...(figures.length > 0 ? figures : [count(open, 'finding')]), ...outdated].join(' · '),
      tooltip: `${label}: ${[count(open, 'open finding'), ...figures, ...outdated].join(', ')}`,
      health: floors.some(({ holds, advisory }) => !holds && !advisory)
        ? 'bad'
        : open > 0
          ? 'warning'
          : unknown
            ? 'unknown'
            : 'good',
    };
  }

  private findingNode(finding: Finding): TreeNode {
    const item = this.session.itemOf(this.folder, finding);
    const { span, outdated, kind, message, report } = finding;
    const lines =
      span === null
        ? []
        : [
            lineCountOf(finding) > 1 && kind === 'uncovered'
              ? `lines ${span.start.line}-${span.end.line}`
              : `line ${span.start.line}`,
          ];
    const label = labelOf(finding);
    // The view is narrow, so the change comes first and the code around it after.
    const code = excerpt(finding.mutant?.original ?? '', 60);
    const around = label.includes(code.slice(0, 30)) ? [] : [`in ${code}`];
    return {
      key: this.key('leaf', finding.id),
      type: 'finding',
      label,
      description: [
        ...lines,
        ...(kind === 'uncovered-mutant' ? ['not reached'] : []),
        ...(outdated ? ['outdated'] : []),
        ...around,
      ].join(', '),
      tooltip: item.place === '' ? message : `${message} At ${item.place}.`,
      health: kind === 'floor' || kind === 'run' ? 'bad' : outdated ? 'unknown' : 'warning',
      hasChildren: false,
      location: item.location ?? (report === null ? null : this.session.locationOf(this.folder, report, null)),
      finding: item,
    };
  }

  private key(level: Key['level'], name: string): string {
    return textOfKey({ folder: this.folder.uri, level, name, from: 0 });
  }
}

function weightOf(finding: Finding): number {
  return weights[finding.kind] * (finding.kind === 'uncovered' ? lineCountOf(finding) : 1);
}

/** By kind, and within a kind in source order, which is the order to work in. */
function worstFirst(findings: readonly Finding[]): Finding[] {
  return findings.toSorted((a, b) => weights[b.kind] - weights[a.kind]);
}

function labelOf(finding: Finding): string {
  const { kind, mutant, skip, file, message } = finding;
  if (mutant !== undefined) return shortChange(mutant, 0);
  if (skip !== undefined)
    return excerpt(skip.test.slice(file === null ? 0 : `${file}::`.length) || 'The whole file', 80);
  if (kind === 'uncovered') return `${count(lineCountOf(finding), 'line')} never ran`;
  return kind === 'partial-branch' ? 'A branch never ran' : excerpt(message, 160);
}
