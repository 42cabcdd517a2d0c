import { groupBy, onceForEach, remembered } from '../../base/collections';
import type { SourceText } from '../../base/source-text';
import type { FileProblem, Finding, Mutant, Skip } from '../../model/finding';
import { isMutantFinding, unreadableFile } from '../../model/findings';
import type { ProjectFiles } from '../../model/project-files';
import { type BaselineEntry, baselineFile, type BaselineText, readBaseline } from './baseline-text';
import { contentOf, type SkipKey } from './entry-keys';
import { hasLeftItsPlace, isCopiedSkip } from './moved-entries';
import { MutantPlaces } from './mutant-places';
import { namesSkip, skipKeyOf } from './skip-keys';

/** Findings in one source file, or in none. */
export interface Findings {
  readonly file: string | null;
  readonly text: SourceText | null;
  readonly findings: readonly Finding[];
  readonly allMutants: readonly Mutant[];
}

/** For each entry whose code has moved, the file that it went to. Copies of that code elsewhere are new. */
export type Moves = Map<BaselineEntry, string>;

/** Whether a baseline can hold this finding. Nothing excuses a skip for a component that the run must have. */
export function isRecordable(finding: Finding): boolean {
  const { state, advisory, kind, skip } = finding;
  return state === 'open' && !advisory && (kind === 'skip' ? skip?.required !== true : isMutantFinding(finding));
}

/** The project's baseline as it now stands, why it cannot be used, or null when there is none. */
export function baselineOf(
  files: ProjectFiles & { whyUnreadable(file: string): string | null },
): Baseline | { readonly problem: FileProblem } | null {
  const text = files.text(baselineFile);
  if (text !== null) return baselineIn(text);
  const cause = files.whyUnreadable(baselineFile);
  return cause === null ? null : { problem: unreadableFile(baselineFile, cause) };
}

const baselineIn = onceForEach((text: SourceText) => {
  const read = readBaseline(text);
  return 'problem' in read ? read : new Baseline(read);
});

/** Tells which entry names each finding. */
export class Baseline {
  private readonly byFile: ReadonlyMap<string, readonly BaselineEntry[]>;
  private byContent: ReadonlyMap<string, readonly BaselineEntry[]> | undefined;
  private readonly atHome = new WeakMap<Findings, ReadonlyMap<Finding, BaselineEntry>>();

  constructor(readonly read: BaselineText) {
    this.byFile = groupBy(read.entries, ({ file }) => file);
  }

  /** The same map comes back for the same findings, unless some of them have moved. New moves are added to `moves`. */
  match(own: Findings, files: ProjectFiles, moves: Moves): ReadonlyMap<Finding, BaselineEntry> {
    const matched = remembered(this.atHome, own, () => this.matchInFile(own));
    const others = own.findings.filter((finding) => isRecordable(finding) && !matched.has(finding));
    const moved = others.length === 0 ? [] : this.matchMoved(others, own, files, moves);
    return moved.length === 0 ? matched : new Map([...matched, ...moved]);
  }

  private matchInFile({ file, text, findings, allMutants }: Findings): Map<Finding, BaselineEntry> {
    const matched = new Map<Finding, BaselineEntry>();
    const entries = this.byFile.get(file ?? '');
    if (entries === undefined) return matched;
    const byContent = groupBy(entries, ({ key }) => contentOf(key));
    let places: MutantPlaces | undefined;
    for (const finding of findings) {
      if (!isRecordable(finding)) continue;
      const { mutant, skip } = finding;
      let entry: BaselineEntry | undefined;
      if (skip !== undefined) {
        entry = entryOfSkip(file, skip, entries);
      } else if (mutant?.range && file !== null && text !== null) {
        const known = (places ??= new MutantPlaces(file, text, allMutants));
        const { code, change, line } = known.spotOf(mutant, mutant.range);
        entry = byContent.get(code + change)?.find(({ key }) => key.about === 'mutant' && known.lineOf(key) === line);
      } else {
        entry = byContent.get(finding.id)?.find(({ key }) => key.about === 'id');
      }
      if (entry !== undefined) matched.set(finding, entry);
    }
    return matched;
  }

  private matchMoved(
    findings: readonly Finding[],
    { file, text, allMutants }: Findings,
    files: ProjectFiles,
    moves: Moves,
  ): [Finding, BaselineEntry][] {
    if (file === null || text === null) return [];
    const byContent = (this.byContent ??= groupBy(this.read.entries, ({ key }) =>
      key.about === 'skip' ? 'skip' : contentOf(key),
    ));
    const taken = new Set<BaselineEntry>();
    let known: MutantPlaces | undefined;
    const left = new Map<string, readonly BaselineEntry[]>();
    const leftWith = (content: string): readonly BaselineEntry[] =>
      remembered(left, content, () => (byContent.get(content) ?? []).filter((entry) => hasLeftItsPlace(entry, files)));
    const isFree = (entry: BaselineEntry): boolean => !taken.has(entry) && (moves.get(entry) ?? file) === file;
    const entryOf = (finding: Finding): BaselineEntry | undefined => {
      const { mutant, skip } = finding;
      const isMoved = (entry: BaselineEntry): boolean =>
        isFree(entry) && !isCopiedSkip(entry, text, finding.span, files);
      if (skip !== undefined) return entryOfSkip(file, skip, leftWith('skip'), isMoved);
      if (!mutant?.range) return undefined;
      const places = (known ??= new MutantPlaces(file, text, allMutants));
      const { code, change, line } = places.spotOf(mutant, mutant.range);
      return leftWith(code + change).find(
        (entry) =>
          entry.key.about === 'mutant' && isFree(entry) && places.isMovedTo(entry.key, line, !files.has(entry.file)),
      );
    };
    return findings.flatMap((finding): [Finding, BaselineEntry][] => {
      const entry = entryOf(finding);
      if (entry === undefined) return [];
      taken.add(entry);
      moves.set(entry, file);
      return [[finding, entry]];
    });
  }
}

/** A test that two constructs skip may have been recorded from the source scan, with an entry for each. */
function entryOfSkip(
  file: string | null,
  skip: Skip,
  entries: readonly BaselineEntry[],
  isFree: (entry: BaselineEntry) => boolean = () => true,
): BaselineEntry | undefined {
  const found = skipKeyOf(file, skip);
  const entryFor = (key: SkipKey): BaselineEntry | undefined =>
    entries.find((entry) => entry.key.about === 'skip' && namesSkip(entry.key, key, skip.reported) && isFree(entry));
  const each = found.constructs.map((construct) => entryFor({ ...found, constructs: [construct] }));
  return each.length === 0 ? entryFor(found) : each.includes(undefined) ? undefined : each[0];
}
