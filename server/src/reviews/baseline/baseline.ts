import { groupBy, remembered } from '../../base/collections';
import { joinPath } from '../../base/paths';
import type { SourceText } from '../../base/source-text';
import type { FileProblem, Finding, Mutant, Skip } from '../../model/finding';
import { isMutantFinding, unreadableFile } from '../../model/findings';
import type { ProjectFiles } from '../../model/project-files';
import { type BaselineEntry, baselineFile, type BaselineText, readBaseline } from './baseline-text';
import type { SkipKey } from './entry-keys';
import { hasLeftItsPlace, isCopiedSkip, type Sources } from './moved-entries';
import { MutantPlaces, type CodeReading, readings, siteOf } from './mutant-places';
import { namesSkip, skipKeyOf, titlesOf } from './skip-keys';

/** Findings in one source file, or in none. */
export interface Findings {
  readonly file: string | null;
  readonly text: SourceText | null;
  readonly findings: readonly Finding[];
  /** Conditional skips, which count as findings only once the project has an allow-list. */
  readonly notices?: readonly Finding[];
  readonly allMutants: readonly Mutant[];
}

export type Matches = ReadonlyMap<Finding, BaselineEntry>;

/** For each entry whose code has moved, the file that it went to. Copies of that code elsewhere are new. */
export type Moves = Map<BaselineEntry, string>;

/** Whether a baseline can hold this finding. Nothing excuses a skip for a component that the run must have. */
export function isRecordable(finding: Finding): boolean {
  const { state, advisory, kind, skip } = finding;
  return state === 'open' && !advisory && (kind === 'skip' ? skip?.required !== true : isMutantFinding(finding));
}

export function recordableIn({ findings, notices = [] }: Pick<Findings, 'findings' | 'notices'>): Finding[] {
  return [...findings.filter(isRecordable), ...notices.filter(({ state }) => state === 'open')];
}

/** The baseline paths of the root and of each folder with its own `unproven.toml`. */
export function baselineFiles(configuredFolders: readonly string[]): string[] {
  return ['', ...configuredFolders].map((folder) => joinPath(folder, baselineFile));
}

const latest = new WeakMap<BaselineText, Baseline>();

/** The project's baselines as one, why they cannot be used, or null when there is none. */
export function baselineOf(
  files: Pick<ProjectFiles, 'text'> & { whyUnreadable?(file: string): string | null },
  configuredFolders: readonly string[],
): Baseline | { readonly problem: FileProblem } | null {
  const parts: BaselineText[] = [];
  for (const path of baselineFiles(configuredFolders)) {
    const [text, cause] = [files.text(path), files.whyUnreadable?.(path) ?? null];
    const read = text ? readBaseline(text, path) : cause === null ? null : { problem: unreadableFile(path, cause) };
    if (read !== null && 'problem' in read) return read;
    if (read !== null) parts.push(read);
  }
  const [first] = parts;
  if (first === undefined) return null;
  const known = latest.get(first);
  if (known?.parts.length !== parts.length || known.parts.some((part, at) => part !== parts[at]))
    latest.set(first, new Baseline(parts));
  return latest.get(first) as Baseline;
}

/** Tells which entry names each finding. */
export class Baseline {
  readonly entries: readonly BaselineEntry[];
  /** The files and packages that are said to be mutation-tested, or not to be. */
  readonly tested: ReadonlyMap<string, boolean>;
  private readonly byFile: ReadonlyMap<string, readonly BaselineEntry[]>;
  private readonly byContent = new Map<CodeReading, ReadonlyMap<string | undefined, readonly BaselineEntry[]>>();
  private readonly atHome = new WeakMap<Findings, Promise<Matches>>();
  private readonly left = new WeakMap<Moves, Promise<boolean>>();

  constructor(readonly parts: readonly BaselineText[]) {
    this.entries = parts.flatMap(({ entries }) => entries);
    this.tested = new Map(parts.flatMap(({ tested }) => [...tested].map(([name, { is }]) => [name, is] as const)));
    this.byFile = groupBy(this.entries, ({ file }) => file);
  }

  /** The same map comes back for the same findings, unless some of them have moved. New moves are added to `moves`. */
  async match(own: Findings, sources: Sources, moves: Moves): Promise<Matches> {
    const matched = await remembered(this.atHome, own, () => this.matchInFile(own, sources));
    const others = recordableIn(own).filter((finding) => !matched.has(finding));
    const moved = await this.matchMoved(others, own, sources, moves);
    return moved.size === 0 ? matched : new Map([...matched, ...moved]);
  }

  private async matchInFile(own: Findings, { syntax }: Sources): Promise<Matches> {
    const { file, text } = own;
    const matched = new Map<Finding, BaselineEntry>();
    const entries = this.byFile.get(file ?? '') ?? [];
    const findings = recordableIn(own);
    const byId = groupBy(entries, ({ key }) => key.about === 'id' && key.id);
    for (const finding of findings) {
      const { mutant, skip, id } = finding;
      const entry = skip ? entryOfSkip(file, skip, entries) : mutant?.range && text ? undefined : byId.get(id)?.[0];
      if (entry !== undefined) matched.set(finding, entry);
    }
    for (const [finding, entry] of furtherRows(findings, matched, entries)) matched.set(finding, entry);
    for (const reading of readings) {
      const used = new Set(matched.values());
      const open = findings.filter((finding) => finding.mutant?.range && !matched.has(finding));
      const free = entries.filter((entry) => !used.has(entry) && siteOf(entry.key, reading));
      if (open.length === 0 || free.length === 0 || file === null || text === null) break;
      const places = await MutantPlaces.by(reading, { ...own, file, text }, syntax);
      const byContent = groupBy(free, (entry) => contentIn(entry, reading));
      for (const finding of open) {
        const spot = finding.mutant?.range && places?.spotOf(finding.mutant, finding.mutant.range);
        const entry = byContent.get(spot ? spot.code + spot.change : '')?.find(({ key }) => {
          const site = siteOf(key, reading);
          return site && places?.lineOf(site) === spot?.line;
        });
        if (entry !== undefined) matched.set(finding, entry);
      }
    }
    return matched;
  }

  private async matchMoved(
    findings: readonly Finding[],
    own: Findings,
    sources: Sources,
    moves: Moves,
  ): Promise<Matches> {
    const { file, text } = own;
    const matched = new Map<Finding, BaselineEntry>();
    if (file === null || text === null) return matched;
    const taken = new Set<BaselineEntry>();
    const isFree = (entry: BaselineEntry): boolean => !taken.has(entry) && (moves.get(entry) ?? file) === file;
    const left = new Map<string, Promise<BaselineEntry[]>>();
    const leftWith = (reading: CodeReading, content: string): Promise<BaselineEntry[]> =>
      remembered(left, reading + content, async () => {
        const all = remembered(this.byContent, reading, () => groupBy(this.entries, (one) => contentIn(one, reading)));
        const found: BaselineEntry[] = [];
        for (const entry of all.get(content) ?? []) if (await hasLeftItsPlace(entry, sources)) found.push(entry);
        return found;
      });
    const take = (finding: Finding, entry: BaselineEntry | undefined): void => {
      if (entry === undefined) return;
      taken.add(entry);
      moves.set(entry, file);
      matched.set(finding, entry);
    };
    for (const finding of findings) {
      const isMoved = (entry: BaselineEntry): boolean =>
        isFree(entry) && !isCopiedSkip(entry, text, finding.span, sources);
      if (finding.skip) take(finding, entryOfSkip(file, finding.skip, await leftWith('spelling', 'skip'), isMoved));
    }
    for (const reading of readings) {
      const open = findings.filter((finding) => finding.mutant?.range && !matched.has(finding));
      // Most findings that no entry names are simply new, and that must not cost a parse of each file.
      if (open.length === 0 || (reading === 'shape' && !(await this.hasAnyShapeLeft(sources, moves)))) break;
      const places = await MutantPlaces.by(reading, { ...own, file, text }, sources.syntax);
      for (const finding of open) {
        const spot = finding.mutant?.range && places?.spotOf(finding.mutant, finding.mutant.range);
        const fits = (entry: BaselineEntry): boolean => {
          const site = siteOf(entry.key, reading);
          return isFree(entry) && !!site && !!places?.isMovedTo(site, spot?.line ?? 0, !sources.files.has(entry.file));
        };
        if (spot) take(finding, (await leftWith(reading, spot.code + spot.change)).find(fits));
      }
    }
    return matched;
  }

  private hasAnyShapeLeft(sources: Sources, pass: Moves): Promise<boolean> {
    return remembered(this.left, pass, async () => {
      for (const entry of this.entries)
        if (siteOf(entry.key, 'shape') && (await hasLeftItsPlace(entry, sources))) return true;
      return false;
    });
  }
}

/** The part of an entry that stays the same wherever its code moves. */
function contentIn({ key }: BaselineEntry, reading: CodeReading): string | undefined {
  const site = siteOf(key, reading);
  return key.about === 'skip' ? 'skip' : site && site.code + site.change;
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

/** The skips that are other rows of a tolerated test, under the same constructs. */
function furtherRows(
  findings: readonly Finding[],
  matched: Matches,
  entries: readonly BaselineEntry[],
): [Finding, BaselineEntry][] {
  const withoutRow = (titles: string | null): string | undefined => titles?.replace(/\[.*\]$|(?<=^Test\w*)\/.*/s, '');
  const placeOf = ({ span, skip }: Finding): string =>
    JSON.stringify([span?.start, skip?.constructs.map(({ construct }) => construct.fingerprint)]);
  const skips = findings.filter(({ skip, span }) => span !== null && skip?.reported && skip.constructs.length > 0);
  const byPlace = new Map(
    skips.flatMap((one) => (matched.has(one) ? [[placeOf(one), matched.get(one)] as const] : [])),
  );
  return skips.flatMap((finding): [Finding, BaselineEntry][] => {
    const { file, skip } = finding as Finding & { skip: Skip };
    const own = skipKeyOf(file, skip);
    const isOfItsTest = ({ key, table }: BaselineEntry): boolean =>
      key.about === 'skip' &&
      own.constructs.length > 0 &&
      namesSkip(key, own, false) &&
      withoutRow(table.holder) === withoutRow(titlesOf(file, skip));
    const entry = matched.has(finding) ? undefined : (byPlace.get(placeOf(finding)) ?? entries.find(isOfItsTest));
    return entry === undefined ? [] : [[finding, entry]];
  });
}
