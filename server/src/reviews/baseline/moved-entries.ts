import { append } from '../../base/collections';
import type { SourceText, Span } from '../../base/source-text';
import type { Syntax } from '../../languages/syntax';
import type { ProjectFiles } from '../../model/project-files';
import type { BaselineEntry } from './baseline-text';
import type { EntrySite } from './entry-keys';
import { MutantPlaces, type CodeReading, readings, siteOf } from './mutant-places';

/** A project's source as it is today, or as it was. */
export interface Sources {
  readonly files: Pick<ProjectFiles, 'text' | 'has'>;
  readonly syntax: Syntax;
}

/** Caches `hasLeftItsPlace`: in repetitive code, many findings ask about the same entry. */
const known = new WeakMap<BaselineEntry, { readonly text: SourceText; readonly hasLeft: boolean }>();

/** Whether the code that an entry names is no longer where the entry says: it was moved, edited or deleted. */
export async function hasLeftItsPlace(entry: BaselineEntry, { files, syntax }: Sources): Promise<boolean> {
  const { file, key, table } = entry;
  if (file === '') return false;
  const text = files.text(file);
  if (text === null) return !files.has(file);
  if (key.about !== 'mutant') return key.about === 'skip' && !text.text.includes(writtenTitleOf(table.holder));
  const last = known.get(entry);
  if (last?.text === text) return last.hasLeft;
  let hasLeft = true;
  for (const reading of readings) {
    const site: EntrySite | undefined = hasLeft ? siteOf(key, reading) : undefined;
    if (site) hasLeft = ((await MutantPlaces.by(reading, { file, text }, syntax))?.lineOf(site) ?? null) === null;
  }
  known.set(entry, { text, hasLeft });
  return hasLeft;
}

/**
 * Searches for entries' code in files that have no reported mutants. The cost per file does not grow with the number of
 * entries.
 */
export class MovedCodeSearch {
  /** By the number of lines, and then by their hash. */
  private readonly wanted = new Map<number, Map<number, { entry: BaselineEntry; site: EntrySite }[]>>();

  constructor(
    entries: readonly BaselineEntry[],
    reading: CodeReading,
    private readonly isGone: (file: string) => boolean,
  ) {
    for (const entry of entries) {
      const site = siteOf(entry.key, reading);
      if (site === undefined) continue;
      const byCode = this.wanted.get(site.lines) ?? new Map<number, { entry: BaselineEntry; site: EntrySite }[]>();
      append(byCode, Number.parseInt(site.code, 16) | 0, { entry, site });
      this.wanted.set(site.lines, byCode);
    }
  }

  foundIn(places: MutantPlaces): BaselineEntry[] {
    const { code } = places;
    return [...this.wanted].flatMap(([lines, byCode]) =>
      code.hashes.flatMap((_, line) =>
        (byCode.get(code.hashOf(line, lines)) ?? [])
          .filter(({ entry, site }) => places.isMovedTo(site, line, this.isGone(entry.file)))
          .map(({ entry }) => entry),
      ),
    );
  }
}

/**
 * Whether the skip at `span` of `text` is a copy of the entry's skip and not a move. A title built at run time, as from
 * a template, is in no source file, so its absence proves no move. Such a skip is a copy while the entry's file still
 * has the same line.
 */
export function isCopiedSkip(entry: BaselineEntry, text: SourceText, span: Span | null, { files }: Sources): boolean {
  const home = files.text(entry.file);
  if (home === null || text.text.includes(writtenTitleOf(entry.table.holder))) return false;
  const squeezed = (code: string): string => code.replace(/\s/g, '');
  return squeezed(home.text).includes(squeezed(text.lineText(span?.start.line ?? 1)));
}

/** Without what a runner adds for a parameter, a subtest or an example: `cost[1]`, `TestCost/zero`, `cost (doctest 2)`. */
function writtenTitleOf(titles: string | null): string {
  return ownTitleOf(titles)
    .replace(/[[(/].*/s, '')
    .trim();
}

/** A test's own title, without those of its suites. */
export function ownTitleOf(titles: string | null): string {
  return titles?.split(' > ').at(-1) ?? '';
}
