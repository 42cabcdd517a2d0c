import {
  coverageOf,
  type Figure,
  formatPercent,
  mutationOfFiles,
  type PackageFigures,
} from '../../analysis/gate/figures';
import type { FloorResult } from '../../analysis/gate/floors';
import type { Verdict } from '../../analysis/gate/verdict';
import { byText, groupBy, remembered, sum } from '../../base/collections';
import { folderLabel, relativeTo } from '../../base/paths';
import { count } from '../../base/words';
import { isMeasurable } from '../../languages/code';
import type { FileEvidence } from '../../model/evidence';
import type { Finding } from '../../model/finding';
import { type FindingKind, isCodeKind } from '../../model/kinds';
import { weightOf, worstFirst } from '../ranking';
import { verdictSentence } from '../summary';
import { entryRow } from './gap-rows';
import { type Key, keyOf, page, type Row } from './rows';

/** The open findings that pass the view's filter. */
interface Shown {
  readonly byFile: ReadonlyMap<string | null, readonly Finding[]>;
  /** Floors, bad runs, faulty entries and what has no place: they belong to no package. */
  readonly general: readonly Finding[];
  readonly total: number;
  readonly baselined: number;
}

const shownByVerdict = new WeakMap<Verdict, Map<string, Shown>>();

/** The view's packages and files, worst first. */
export class FindingRows {
  private readonly shown: Shown;
  /** With a filter, what has no finding is left out; without one, clean and unmeasured code shows too. */
  private readonly filtered: boolean;

  constructor(
    private readonly folderName: string,
    private readonly verdict: Verdict,
    kinds: readonly FindingKind[] | null,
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
          general: worstFirst(open.filter(isGeneral), new Set(verdict.failing)),
          total: open.length,
          baselined: sum(open, ({ baselined = false }) => Number(baselined)),
        };
      },
    );
  }

  section(): Row {
    const { verdict, shown } = this;
    const since = verdict.changed === null ? '' : ` since ${verdict.changed.ref}`;
    const health = verdict.outcome === 'holds' ? 'good' : verdict.outcome === 'fails' ? 'bad' : 'unknown';
    const known = shown.baselined === 0 ? '' : `, ${count(shown.baselined, 'of them baselined', 'of them baselined')}`;
    const node = {
      label: 'Findings',
      description: `${count(shown.total, 'open', 'open')}${since}${known}`,
      tooltip: `Findings: ${shown.total} open${since}${known}. ${verdictSentence(verdict)}`,
    };
    return { ...node, key: keyOf('findings'), type: 'section', health, hasChildren: true };
  }

  /** The open findings of a file that pass the filter. */
  inFile(file: string): readonly Finding[] {
    return this.shown.byFile.get(file) ?? [];
  }

  /** Under the section, or under a package. */
  children(key: Key): Row[] {
    const { shown, verdict } = this;
    if (key.level === 'package') {
      const files = verdict.packages.find(({ folder }) => folder === key.name)?.files ?? [];
      const ranked = this.ranked(files, (own) => ({ name: own.file, files: [own] }));
      return page(key, ranked, (file) => this.fileRow(file, key.name));
    }
    const packages = this.ranked(verdict.packages, ({ folder, files }) => ({ name: folder, files }));
    const urgent = shown.general.filter(({ kind }) => !isCodeKind(kind));
    const items = [...urgent, ...packages, ...shown.general.filter(({ kind }) => isCodeKind(kind))];
    return page(key, items, (item) =>
      'kind' in item ? entryRow({ findings: [item], unreached: false }, null) : this.packageRow(item),
    );
  }

  private ranked<Item>(
    items: readonly Item[],
    groupOf: (item: Item) => { name: string; files: readonly FileEvidence[] },
  ): Item[] {
    return items
      .map((item) => {
        const { name, files } = groupOf(item);
        return { item, name, weight: sum(files, ({ file }) => sum(this.shown.byFile.get(file) ?? [], weightOf)) };
      })
      .filter(({ weight }) => weight > 0 || !this.filtered)
      .sort((a, b) => b.weight - a.weight || byText(a.name, b.name))
      .map(({ item }) => item);
  }

  private packageRow({ folder, files, coverage, mutation, hasSource }: PackageFigures): Row {
    const label = folder === '' ? (this.verdict.evidence.scope === '' ? this.folderName : '.') : folder;
    const hasChildren = files.length > 0;
    return {
      ...this.describe(label, folderLabel(folder), files, coverage, mutation, hasSource),
      key: keyOf('package', folder),
      type: 'package',
      hasChildren,
    };
  }

  private fileRow(evidence: FileEvidence, packageFolder: string): Row {
    const { file } = evidence;
    const [label, own] = [relativeTo(packageFolder, file), [evidence]];
    return {
      ...this.describe(label, file, own, coverageOf(own), mutationOfFiles(own), isMeasurable(file)),
      key: keyOf('file', file),
      type: 'file',
      hasChildren: this.shown.byFile.has(file),
      opens: { file, at: null },
    };
  }

  private describe(
    label: string,
    floorLabel: string,
    files: readonly FileEvidence[],
    coverage: Figure | null,
    mutation: Figure | null,
    isSource: boolean,
  ): Pick<Row, 'label' | 'description' | 'tooltip' | 'health'> {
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
    const isBreached = floors.some(({ holds, advisory }) => !holds && !advisory);
    return {
      label,
      description: [...(figures.length > 0 ? figures : [count(open, 'finding')]), ...outdated].join(' · '),
      tooltip: `${label}: ${[count(open, 'open finding'), ...figures, ...outdated].join(', ')}`,
      health: isBreached ? 'bad' : open > 0 ? 'warning' : unknown ? 'unknown' : 'good',
    };
  }
}
