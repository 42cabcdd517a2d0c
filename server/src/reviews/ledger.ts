import { append } from '../base/collections';
import { baseName } from '../base/paths';
import type { SourceText } from '../base/source-text';
import { count, excerpt } from '../base/words';
import { tomlString } from '../languages/toml';
import type { Syntax } from '../languages/syntax';
import { codeOf } from '../languages/tokens';
import type { Exception, Judgement } from '../model/evidence';
import type { Fix, Mutant, Review, ReviewProblem } from '../model/finding';
import type { ProjectFiles } from '../model/project-files';
import { CodeView } from './code-view';
import { ledgerFormat, ledgerVersion } from './keys';
import { type LedgerEntry, ledgerEntryOf } from './ledger-entries';
import { isUndetected, MutantIndex, type MutantName } from './ledger-match';
import { Places } from './ledger-places';
import { checkLists, deadEntry, entryProblem, withKnownVersion } from './list-checks';
import { editFix } from './list-edits';
import { type Entry, type ListFiles, rangesOf, readLists } from './list-file';

const nothing: Judgement = { reviews: new Map(), exceptions: [], problems: [] };

/** `equivalent-mutants.toml`, judged against today's source. */
export class Ledger {
  readonly files: ListFiles;
  readonly bySource = new Map<string, LedgerEntry[]>();
  private readonly invalid: readonly ReviewProblem[];
  private readonly places = new WeakMap<SourceText, Places>();

  constructor(
    private readonly project: ProjectFiles,
    private readonly syntax: Syntax,
  ) {
    this.files = withKnownVersion(readLists(ledgerFormat, project), ledgerVersion, 'the ledger');
    const { valid, problems } = checkLists(this.files);
    for (const read of valid.map(ledgerEntryOf)) {
      if ('name' in read) append(this.bySource, read.name.file, read);
      else problems.push(read);
    }
    this.invalid = problems;
  }

  async judge(file: string, mutants: readonly Mutant[]): Promise<Judgement> {
    const entries = this.bySource.get(file);
    if (entries === undefined) return nothing;
    const places = await this.placesIn(file);
    if (places === null) return nothing;
    const index = new MutantIndex(file, places, mutants);
    const reviews = new Map<Mutant, Review>();
    const exceptions: Exception[] = [];
    const problems: ReviewProblem[] = [];
    for (const { entry, name, review } of entries) {
      const found = mutantsNamedBy(entry, name, places, index);
      if (!Array.isArray(found)) {
        problems.push(found);
        continue;
      }
      exceptions.push({ subject: subjectOf(name), review, about: { file, what: { ...name, twin: null } } });
      for (const mutant of found.filter((named) => isUndetected(named) && !reviews.has(named))) {
        reviews.set(mutant, review);
      }
    }
    return { reviews, exceptions, problems };
  }

  /** The entries for a file that excuse nothing any more. */
  async lapsedIn(file: string, mutants: readonly Mutant[]): Promise<LedgerEntry[]> {
    const { exceptions } = await this.judge(file, mutants);
    const standing = new Set(exceptions.map(({ review }) => review));
    return (this.bySource.get(file) ?? []).filter(({ review }) => !standing.has(review));
  }

  /** The problems that `judge` never sees: invalid entries, and entries whose source file is gone. */
  async audit(): Promise<ReviewProblem[]> {
    const problems = [...this.invalid];
    for (const [file, entries] of this.bySource) {
      if (this.project.has(file)) continue;
      for (const { entry, name } of entries) {
        problems.push(deadEntry(entry, `${file} does not exist`, await this.moveFixes(entry, name)));
      }
    }
    return problems;
  }

  async placesIn(file: string): Promise<Places | null> {
    const text = this.project.text(file);
    if (text === null) return null;
    const places =
      this.places.get(text) ?? new Places(new CodeView(file, text), (await this.syntax.outline(file, text)).functions);
    this.places.set(text, places);
    return places;
  }

  private async moveFixes(entry: Entry, name: MutantName): Promise<Fix[]> {
    const fixes: Fix[] = [];
    for (const file of this.project.named(baseName(name.file))) {
      const places = await this.placesIn(file);
      if (places?.candidates(name).length === name.candidate.total) fixes.push(followFix(entry, 'file', file));
    }
    return fixes;
  }
}

/**
 * The mutants that an entry excuses, or why it no longer holds. It is checked against the source, since a report may be
 * partial.
 */
function mutantsNamedBy(entry: Entry, name: MutantName, places: Places, index: MutantIndex): Mutant[] | ReviewProblem {
  const lapsed = (cause: string, ...fixes: Fix[]): ReviewProblem =>
    entryProblem(
      entry,
      entry.header,
      `This entry has lapsed: ${cause}. Remove it, and review the mutant again if it still survives.`,
      ...fixes,
    );
  const { candidate, twin } = name;
  const where = name.function === null ? name.file : `${name.function} in ${name.file}`;
  const candidates = places.candidates(name);
  if (candidates.length === 0) {
    return lapsed(
      `${where} no longer has the code that was reviewed at \`${excerpt(name.code)}\``,
      ...renameFixes(entry, name, places),
    );
  }
  if (candidates.length !== candidate.total) {
    return lapsed(`${where} had ${count(candidate.total, 'place')} with this code and now has ${candidates.length}`);
  }
  const twins = index.at(candidates[candidate.index - 1] as number, name.original, name);
  if (twin !== null && twins.length > twin.total) {
    return lapsed(`its line had ${count(twin.total, 'mutant')} of this kind and now has ${twins.length}`);
  }
  // With a twin missing from the report, there is no telling which one is which.
  const named = twin === null ? twins : twins.filter((_, at) => twins.length === twin.total && at === twin.index - 1);
  if (named.some((mutant) => mutant.status === 'killed' && !mutant.outdated)) {
    const message = `This entry is disproved: a test kills the mutant ${subjectOf(name)}, so it is not equivalent. Remove the entry.`;
    return entryProblem(entry, entry.header, message);
  }
  return named.filter((mutant) => !mutant.outdated || isUnmistakable(mutant, name));
}

/** An outdated mutant's position is a guess, so it keeps its review only if its code has no identical candidate. */
function isUnmistakable({ original }: Mutant, name: MutantName): boolean {
  if (original === null || name.candidate.total > 1) return false;
  return codeOf(name.file, original) === codeOf(name.file, name.original as string);
}

function renameFixes(entry: Entry, name: MutantName, places: Places): Fix[] {
  const anchors = name.function === null ? [] : places.inAnyFunction(name);
  const [renamed, ...others] = new Set(anchors.map((anchor) => places.functionAt(anchor)));
  const isClear = anchors.length === name.candidate.total && others.length === 0 && typeof renamed === 'string';
  return isClear ? [followFix(entry, 'function', renamed)] : [];
}

function followFix(entry: Entry, key: string, value: string): Fix {
  const range = rangesOf(entry, key).value;
  return editFix(`Keep the entry for the same code in ${value}`, entry, { ...range, text: tomlString(value) });
}

function subjectOf({ file, original, replacement, description, mutator }: MutantName): string {
  const change =
    original === null
      ? excerpt(description ?? mutator)
      : `${excerpt(original, 40)} → ${excerpt(replacement as string, 40)}`;
  return `${change} in ${file}`;
}
