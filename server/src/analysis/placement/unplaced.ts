import { append, onceForEach } from '../../base/collections';
import { baseName, isAbsolutePath, isWithin, leavesRoot, normalisePath } from '../../base/paths';
import { SourceText } from '../../base/source-text';
import { isMeasurable } from '../../languages/code';
import { sourceTwinsOf } from '../../languages/javascript/javascript';
import type { Evidence, MutantTally } from '../../model/evidence';
import type { FileCoverage, MutatedFile } from '../../model/facts';
import type { Finding } from '../../model/finding';
import { newFinding } from '../../model/findings';
import type { Report } from '../../model/report';
import { isDependency, looksGenerated } from '../../toolchains/layout';
import { type AccountEntry, type Fate, newsOf } from '../account';
import { mutantFindings, tallyMutants } from '../mutants/mutant-findings';
import { DescribedMutants } from '../mutants/mutants';
import { deletedSince, isGoneForGood } from './gone';
import type { PlacedReport } from './placed-report';
import type { Placement } from './placement';
import { type Described, embeddedText, type MutationMention } from './report-index';
import { RunOrder } from './run-order';
import { mayBeInScope, unmatchedByPath } from './scope';

type UnclearKind = keyof Evidence['unclear'];

/** What the coverage and mutation reports say about paths that name no one file of the opened folder. */
export class Unplaced {
  readonly findings: Finding[] = [];
  readonly tallies: MutantTally[] = [];
  readonly entries: AccountEntry[] = [];
  /** The reports in which some such path still counts. */
  readonly reports = new Set<Report>();
  /** Those in which a newer run has replaced one. */
  readonly replaced = new Set<Report>();
  /** Those that a newer run has not replaced, though git shows that one of their files was deleted since. */
  readonly outdated = new Set<Report>();
  readonly unclear = { coverage: new Map<string, string>(), mutation: new Map<string, string>() };
  missedLines = 0;

  /** `inStore` are the paths of the reports whose mutants the store of results has. */
  constructor(
    private readonly placement: Placement,
    private readonly inStore: ReadonlySet<string> | null,
  ) {
    const mutated = new Map<string, Described<MutationMention>[]>();
    for (const placed of placement.placed.values()) {
      if (placed.is('coverage')) {
        for (const data of placed.facts.files) {
          if (!this.counts(placed, 'coverage', data)) continue;
          this.missedLines += newsOf(data).count;
          this.entries.push({ report: placed.report, path: data.path, fate: 'counted', ...newsOf(data) });
        }
      } else if (placed.is('mutation')) {
        for (const data of placed.facts.files) {
          if (!this.counts(placed, 'mutation', data)) continue;
          const described = { text: embeddedText(data) ?? new SourceText(''), certain: true };
          append(mutated, data.path, { placed, data, reportedAs: data.path, described });
        }
      }
    }
    for (const [path, mentions] of mutated) this.addMutants(path, mentions);
  }

  /** Two reports with one such path may mean two files, so neither overrules the other. */
  private addMutants(path: string, mentions: readonly Described<MutationMention>[]): void {
    const described = new DescribedMutants(null, mentions, new RunOrder(Infinity, true));
    const { mutants } = described.place(null);
    for (const { id, kind, report, mutant, message } of mutantFindings(mutants, new Map(), new Set(), null))
      this.findings.push(
        newFinding({ id, kind, report, mutant, file: null, span: null, message: `${path}: ${message}` }),
      );
    this.tallies.push(...tallyMutants(mutants, new Map()));
    this.entries.push(...described.entries(mutants, () => false));
  }

  /** Whether a path is unresolved and still counts. One that is set aside is added to `entries`. */
  private counts(placed: PlacedReport, measure: UnclearKind, data: FileCoverage | MutatedFile): boolean {
    const { report, resolution } = placed;
    const file = resolution.files.get(data.path);
    const isInScope = file !== undefined && isWithin(this.placement.surroundings.scope, placed.todaysNameOf(file));
    if (isInScope && !this.placement.index.replaced.has(data)) return false;
    const fate = file === undefined ? this.fateOf(placed, measure, data) : isInScope ? 'newer-run' : 'other-package';
    if (fate === 'newer-run') this.replaced.add(report);
    if (fate === 'counted') this.reports.add(report);
    else this.entries.push({ report, path: file ?? data.path, fate, ...newsOf(data) });
    return fate === 'counted';
  }

  private fateOf(placed: PlacedReport, measure: UnclearKind, data: FileCoverage | MutatedFile): Fate {
    const { history, scope } = this.placement.surroundings;
    const path = normalisePath(data.path);
    const candidates = unmatchedByPath(placed).get(data.path)?.candidates ?? [];
    if (!mayBeInScope(placed, data.path, scope)) return 'other-package';
    if (this.isReplaced(placed, measure, candidates)) return 'newer-run';
    // A local run's paths resolved when it ran, so this file has gone since, as after a branch switch.
    const isOurs = placed.is('mutation') && placed.facts.corrects === true;
    if (placed.report.stamp?.local && (isOurs || this.inStore?.has(placed.report.path))) return 'gone';
    if (placed.resolution.generated.has(data.path)) return 'generated';
    if (candidates.length > 0) {
      this.noteUnclear(candidates, placed, measure, data.path);
      return 'counted';
    }
    const revision = history.revisionOf(placed.report);
    const isDeleted = deletedSince(revision, path);
    if (isDeleted) this.outdated.add(placed.report);
    // What git shows depends on the report's time, and times are ignored for reports that the user named together.
    const wasDeleted = isDeleted && !this.placement.index.order.isSet;
    if (wasDeleted && isGoneForGood(revision, path)) return 'gone';

    const isExcluded = endingsOf(path).some((ending) => this.placement.policy.excludes(ending));
    const mayHaveNamesakes = !isExcluded && !isDependency(path) && newsOf(data).count > 0;
    // A package's name ends in its folder, which tells namesakes apart.
    const namesakes = (mayHaveNamesakes ? this.namesakesOf(path) : []).filter(
      (file) => placed.facts.pathStyle === 'file' || wasDeleted || folderName(file) === folderName(path),
    );
    const unclear = this.noteUnclear(namesakes, placed, measure, data.path);

    // A survivor counts wherever its code is, so it is set aside only when git shows that its file was deleted.
    if (measure === 'mutation' || unclear.length > 0) return 'counted';
    if (isExcluded) return 'exclude';
    if (isDependency(path)) return 'dependency';
    const [example] = placed.resolution.files;
    if (example === undefined) return 'counted';
    if (placed.facts.pathStyle === 'package') return wasDeleted ? 'gone' : 'generated';
    if (!startsLike(example, path)) return namesakes.length > 0 ? 'counted' : 'dependency';
    return !wasDeleted && looksGenerated(path) ? 'generated' : 'gone';
  }

  /** Notes and returns the unmeasured ones among the files that a path may mean. */
  private noteUnclear(files: readonly string[], placed: PlacedReport, measure: UnclearKind, path: string): string[] {
    const unclear = files.filter((file) => !this.isMeasured(file, measure, placed));
    for (const file of unclear) this.unclear[measure].set(file, `${path} in ${placed.report.path}`);
    return unclear;
  }

  private namesakesOf(path: string): string[] {
    const name = baseName(path);
    return [name, ...sourceTwinsOf(name)]
      .flatMap((one) => this.placement.surroundings.files.named(one))
      .filter(isMeasurable);
  }

  /** Whether this run or a later one has other data on a file. The path could then only add to it. */
  private isMeasured(file: string, measure: UnclearKind, { report }: PlacedReport): boolean {
    const { index } = this.placement;
    return (index[measure].get(file) ?? []).some(({ placed }) => !index.order.replaces(report, placed.report));
  }

  /**
   * An unresolved path is superseded once later runs cover all of its report's resolved files. If there are none, a
   * later run over one of its candidates will do, and without candidates any later run.
   */
  private isReplaced(placed: PlacedReport, measure: UnclearKind, candidates: readonly string[]): boolean {
    if (placed.resolution.files.size > 0) return this.hasLaterRunOverEachFile(placed);
    if (candidates.length > 0) return candidates.some((file) => this.hasLaterRun(file, measure, placed.report));
    const { index, reports } = this.placement;
    return reports.some((other) => other.facts?.kind === measure && index.order.replaces(other, placed.report));
  }

  private readonly hasLaterRunOverEachFile = onceForEach((placed: PlacedReport) =>
    [...placed.resolution.files.values()].every((file) =>
      this.hasLaterRun(placed.todaysNameOf(file), placed.is('coverage') ? 'coverage' : 'mutation', placed.report),
    ),
  );

  private hasLaterRun(file: string, measure: UnclearKind, report: Report): boolean {
    const { index } = this.placement;
    return (index[measure].get(file) ?? []).some(
      ({ placed }) =>
        index.order.replaces(placed.report, report) &&
        placed.facts.partial === null &&
        !(placed.is('mutation') && (placed.facts.subset || placed.facts.mayBePart === true)),
    );
  }
}

function folderName(path: string): string | undefined {
  return path.split('/').at(-2);
}

/** The path without its first folder, without its first two, and so on, since nobody knows where the root lies in it. */
function endingsOf(path: string): string[] {
  const segments = path.split('/');
  return isAbsolutePath(path) ? segments.map((_, at) => segments.slice(at).join('/')) : [path];
}

/** Whether a path is under the project's root as the report spells it, inferred from one resolved path and its file. */
function startsLike([reported, file]: readonly [string, string], path: string): boolean {
  const start = normalisePath(reported).split('/');
  const own = file.split('/');
  while (own.length > 0 && start.at(-1) === own.at(-1)) for (const segments of [start, own]) segments.pop();
  return start.length === 0 ? !leavesRoot(path) : isWithin(start.join('/'), path);
}
