import { byText, indexInSorted } from '../../base/collections';
import { ancestorsOf, folderOf, isWithin } from '../../base/paths';
import { eachInTurns, mapInTurns, type Pause } from '../../base/pause';
import type { SourceText } from '../../base/source-text';
import type { Policy } from '../../config/policy';
import { familyOf, isMeasurable } from '../../languages/code';
import { isBuiltForSome } from '../../languages/go/build-tags';
import { coverageIgnores } from '../../languages/ignores/ignores';
import { isTestLine } from '../../languages/test-code';
import type { FileChange } from '../../locate/file-change';
import type { Evidence, MeasuredFile } from '../../model/evidence';
import type { Finding } from '../../model/finding';
import { isCodeKind } from '../../model/kinds';
import { firstLineOf, LineFinding } from '../../model/line-finding';
import type { ProjectFiles } from '../../model/project-files';
import { exampleFolder, isProduct, packageFinder } from '../../toolchains/layout';
import { unscoredTestLines } from '../coverage/scored';
import { partsOf } from '../coverage/test-code';
import type { Figure, ScopedFiles } from './figures';
import { againstBase } from './merge-base';
import { type FloorResult, judgeFloor } from './floors';

/** What differs from the merge base, unsaved edits included. */
export interface Changes {
  readonly ref: string;
  /** The merge base. */
  readonly commit: string;
  /** How each of these files has changed. One is left out only when it is proven to be as it was. */
  among(files: readonly string[]): Promise<ReadonlyMap<string, FileChange>>;
  /** Those of today's files that are new, edited or renamed, and the deleted files that are wanted. */
  differing(files: readonly string[], isWanted: (deleted: string) => boolean): Promise<ChangedFile[]>;
  /** Whether a `.gitignore` keeps the file out of the repository. */
  isIgnored(file: string): boolean;
  /** The `unproven.toml` above the root that applied at the merge base, when the root had none then. */
  replacedSettings(): Promise<{ readonly file: string; readonly text: SourceText } | null>;
}

export interface ChangedFile {
  /** Today's name, or the last name of a deleted file. */
  readonly file: string;
  /** Its name and text at the merge base. Both are null for a new file. */
  readonly formerly: string | null;
  readonly before: SourceText | null;
  /** Null for a deleted file. */
  readonly today: SourceText | null;
}

export interface ChangedCoverage {
  readonly ref: string;
  /** The merge base. */
  readonly commit: string;
  /** The changed lines that count. One that a report should measure and does not is not covered. Null with none. */
  readonly figure: Figure | null;
  /** Source files with changed code whose lines no report gives. */
  readonly notMeasured: readonly string[];
  /** For each file in `notMeasured` that a report should include, how many lines count as uncovered. */
  readonly missed: ReadonlyMap<string, number>;
  /** False when no report measures any file at all. */
  readonly hasCoverage: boolean;
}

/** Hides what provably lies on unchanged code, unless the baseline shows it to be new. An uncovered run is cut to its changed statements. */
export async function onChangedLines(
  lists: readonly (readonly Finding[])[],
  changes: Changes,
  files: ProjectFiles,
  pause: Pause,
): Promise<Finding[][]> {
  const concerned = new Set<string>();
  await eachInTurns(lists, pause, (findings) => {
    for (const { file, skip } of findings)
      for (const one of [{ file }, ...(skip?.constructs ?? [])]) if (one.file !== null) concerned.add(one.file);
  });
  const changed = await changes.among([...concerned]);
  const kept = (finding: Finding): Finding[] => {
    const { file, kind, skip } = finding;
    if (file === null || !isCodeKind(kind) || skip?.required === true || finding.newSinceBaseline === true)
      return [finding];
    const change = changed.get(file);
    if (change?.isNew === true) return [finding];
    if (finding instanceof LineFinding) return change ? partsOf(finding, (line) => change.affected.has(line)) : [];
    if (finding.test) return change && touches(change.affected, finding.test.first, finding.test.last) ? [finding] : [];
    if (kind === 'ignored') return change?.rewritten.has(firstLineOf(finding)) ? [finding] : [];
    return (change && mayLieOn(change, finding)) || hasChangedCause(finding, changed, files) ? [finding] : [];
  };
  return mapInTurns(lists, pause, (findings) => findings.flatMap((one) => kept(againstBase(one, changes.commit))));
}

export async function changedCoverage(
  evidence: Evidence,
  changes: Changes,
  policy: Policy,
  files: ScopedFiles,
): Promise<ChangedCoverage> {
  const measured = new Map(
    evidence.files.flatMap(({ file, coverage }) => (coverage ? [[file, coverage] as const] : [])),
  );
  const measuredFolders = new Set([...measured.keys()].map((file) => `${familyOf(file)} ${folderOf(file)}`));
  const sources = files.inScope().filter((file) => isMeasurable(file) && !changes.isIgnored(file));
  const candidates = [...new Set([...measured.keys(), ...sources])].filter(
    (file) => isWithin(evidence.scope, file) && !policy.excludes(file),
  );
  const notMeasured: string[] = [];
  const counts: LineTally[] = [];
  const missed = new Map<string, number>();
  const changed = await changes.among(candidates);
  const packageOf = packageFinder(files);
  const oldPackages = new Set(sources.filter((file) => changed.get(file)?.isNew !== true).map(packageOf));
  const measuredFamilies = new Set([...measured.keys()].map(familyOf));
  for (const [file, change] of changed) {
    if (!change.runs || change.lines.size === 0) continue;
    const coverage = measured.get(file);
    if (coverage !== undefined && !coverage.summaryOnly) {
      counts.push(countMeasured(change, coverage));
      continue;
    }
    const text = files.text(file);
    const testLines = text === null ? 'none' : unscoredTestLines(file, text, policy);
    const total = [...runningLines(change)].filter((line) => !isTestLine(testLines, line)).length;
    if (total === 0 || !isMeasurable(file)) continue;
    if (!exampleFolder.test(file)) notMeasured.push(file);
    const isNear = ancestorsOf(folderOf(file)).some((folder) => measuredFolders.has(`${familyOf(file)} ${folder}`));
    // No report can have left a package out on purpose that did not exist.
    const isInNewPackage =
      !oldPackages.has(packageOf(file)) && measuredFamilies.has(familyOf(file)) && isProduct(file, text?.text ?? '');
    if (!isNear && !isInNewPackage) continue;
    counts.push({ reached: 0, total });
    if (coverage === undefined && text !== null && isProduct(file, text.text) && !isLeftOut(file, text))
      missed.set(file, total);
  }
  const figure = counts.reduce<Figure>(
    (all, { reached, total }) => ({ ...all, reached: all.reached + reached, total: all.total + total }),
    { reached: 0, total: 0, unit: 'lines' },
  );
  return {
    ref: changes.ref,
    commit: changes.commit,
    figure: counts.length === 0 ? null : figure,
    notMeasured: notMeasured.sort(byText),
    missed,
    hasCoverage: measured.size > 0,
  };
}

/**
 * Whether a file may rightly be absent from the reports: a comment ignores all of it, or it was not built. Rust's and
 * Java's tools report every file that was built, and a Go file has build constraints in its name or header.
 */
function isLeftOut(file: string, source: SourceText): boolean {
  const { text } = source;
  if (
    coverageIgnores(file, source).some(
      ({ hides }) => hides.end >= text.trimEnd().length && source.lineAt(hides.start) <= 2,
    )
  )
    return true;
  return file.endsWith('.go') ? isBuiltForSome(file, text) : /\.(?:rs|java|kt)$/.test(file);
}

/**
 * Judges the floor of the changed lines. Changed code in folders that no report measures is listed but not judged,
 * unless there is no coverage at all.
 */
export function changedFloor(changed: ChangedCoverage | null, { changedFloor: threshold }: Policy): FloorResult[] {
  if (changed === null || threshold === null) return [];
  if (changed.figure === null && (changed.hasCoverage || changed.notMeasured.length === 0)) return [];
  return [judgeFloor({ ...threshold, label: 'the changed code', folder: '', files: [] }, 'coverage', changed.figure)];
}

type LineTally = Pick<Figure, 'reached' | 'total'>;

/** A changed line that the report does not name counts as the first line of its statement that it does name. */
function countMeasured(change: FileChange, { lines, hits, unknownLines }: MeasuredFile): LineTally {
  const running = runningLines(change);
  const named = new Set([...lines, ...unknownLines.filter((line) => running.has(line))]);
  const counted = new Set([...change.lines].filter((line) => named.has(line)));
  for (const statement of change.statements) {
    const first = statement.lines.find((line) => named.has(line));
    if (first !== undefined && statement.lines.some((line) => change.lines.has(line) && !named.has(line)))
      counted.add(first);
  }
  const covered = lines.filter((line) => counted.has(line) && hits[indexInSorted(lines, line)] !== 0);
  return { reached: covered.length, total: counted.size };
}

function runningLines({ statements, lines }: FileChange): Set<number> {
  return new Set(statements.flatMap((own) => (own.runs ? own.lines.filter((line) => lines.has(line)) : [])));
}

/** The position of an outdated finding is a guess, so any change to the file's code counts as touching it. */
function mayLieOn({ changesCode, affected }: FileChange, { span, outdated }: Finding): boolean {
  return span === null || outdated ? changesCode : touches(affected, span.start.line, span.end.line);
}

/** Whether a construct that causes a skip has changed. A new `describe.skip` causes findings on unchanged lines. */
function hasChangedCause({ skip }: Finding, changed: ReadonlyMap<string, FileChange>, files: ProjectFiles): boolean {
  return (skip?.constructs ?? []).some(({ file, construct }) => {
    const range = construct.cause ?? construct.range;
    const change = changed.get(file) ?? null;
    const text = files.text(file);
    if (change === null || text === null) return change !== null;
    const first = text.lineAt(range.start);
    return change.comments.has(first) || touches(change.affected, first, text.lineAt(range.end));
  });
}

function touches(changed: ReadonlySet<number>, first: number, last: number): boolean {
  for (let line = first; line <= last; line++) if (changed.has(line)) return true;
  return false;
}
