import { hex } from '../../base/hash';
import type { Range, SourceText } from '../../base/source-text';
import type { Syntax } from '../../languages/syntax';
import type { Mutant } from '../../model/finding';
import { type HashedCode, hashOfText, mixed, type CodeSection } from './code';
import { CodeLines } from './code-lines';
import { CodeStatements } from './code-statements';
import type { EntryKey, EntrySite } from './entry-keys';

/** Where a mutant lies among the lines of code, and the parts of its key that are quick to make. */
export interface Spot extends Pick<EntrySite, 'code' | 'change' | 'lines'> {
  readonly line: number;
}

/**
 * A key names its mutant twice. `spelling` is tried first, since it needs no parser. `shape` outlasts a formatter and
 * the renaming of locals.
 */
export const readings = ['spelling', 'shape'] as const;
export type CodeReading = (typeof readings)[number];

export function siteOf(key: EntryKey, reading: CodeReading): EntrySite | undefined {
  return key.about !== 'mutant' ? undefined : reading === 'spelling' ? key : key.shape;
}

/**
 * Makes the keys of one file's mutants, and finds the place that a key names. Identical places are counted in the source
 * and never in a report, which may be a shard that lacks one of them.
 */
export class MutantPlaces {
  /** `mutants` are all of the file's, of every status. */
  private constructor(
    readonly code: HashedCode,
    private readonly mutants: readonly Mutant[],
  ) {}

  static bySpelling(file: string, text: SourceText, mutants: readonly Mutant[] = []): MutantPlaces {
    return new MutantPlaces(CodeLines.of(file, text), mutants);
  }

  /** Null for the shape of a language without a grammar. */
  static async by(
    reading: CodeReading,
    { file, text, allMutants = [] }: { file: string; text: SourceText; allMutants?: readonly Mutant[] },
    syntax: Syntax,
  ): Promise<MutantPlaces | null> {
    const code = reading === 'spelling' ? CodeLines.of(file, text) : await CodeStatements.of(file, text, syntax);
    return code && new MutantPlaces(code, allMutants);
  }

  spotOf(mutant: Mutant, range: Range): Spot {
    const { line, last, change } = this.code.stretchOf(mutant, range, this.mutants);
    const lines = last - line + 1;
    return { line, lines, code: hex(this.code.hashOf(line, lines)), change: hex(change) };
  }

  siteOf({ line, code, change, lines }: Spot): EntrySite {
    const scope = scopeOf(this.code.sectionOf(line));
    const twins = this.linesWith({ code, lines, scope });
    const neighbours = this.neighboursOf(twins, lines)[twins.indexOf(line)] as string;
    return { code, change, scope, neighbours, lines, twin: twins.indexOf(line) + 1, twins: twins.length };
  }

  /**
   * The line that a key names, or null when its code is no longer under its declaration. Among identical lines it is
   * the one with the same neighbours, or else the one with the same index, provided that their count is unchanged.
   */
  lineOf(site: EntrySite): number | null {
    const twins = this.linesWith(site);
    const at = this.neighboursOf(twins, site.lines).indexOf(site.neighbours);
    return twins[at >= 0 ? at : twins.length === site.twins ? site.twin - 1 : -1] ?? null;
  }

  /** Whether the code at this line is recognisably the code that has left `site`, and not a chance match. */
  isMovedTo(site: EntrySite, line: number, fileIsGone: boolean): boolean {
    const own = this.siteOf({ ...site, line });
    if (own.neighbours === site.neighbours) return true;
    if (own.twin !== site.twin || own.twins !== site.twins) return false;
    return site.lines > 1 || this.code.isDistinctive(line) || (fileIsGone && own.scope === site.scope);
  }

  /** The name of the declaration above a line, or `''`. */
  declarationOf(line: number): string {
    return this.code.sectionOf(line).name;
  }

  private linesWith(site: Pick<EntrySite, 'code' | 'lines' | 'scope'>): number[] {
    const wanted = Number.parseInt(site.code, 16) | 0;
    const scope = Number.parseInt(site.scope, 16);
    const found: number[] = [];
    for (const section of this.code.sections) {
      if (hashOfText(section.name) >>> 8 !== scope) continue;
      for (let line = section.first; line < section.end; line++)
        if (this.code.hashOf(line, site.lines) === wanted) found.push(line);
    }
    return found;
  }

  /**
   * A hash of the lines around each twin. Twins with equal neighbours also mix in their index and count, so their
   * hashes match only while those are unchanged.
   */
  private neighboursOf(twins: readonly number[], lines: number): string[] {
    const { hashes } = this.code;
    const around = twins.map((line) => {
      const { first, end } = this.code.sectionOf(line);
      return mixed(
        mixed(1, line > first ? (hashes[line - 1] ?? 0) : 0),
        line + lines < end ? (hashes[line + lines] ?? 0) : 0,
      );
    });
    const isShared = (hash: number): boolean => around.indexOf(hash) !== around.lastIndexOf(hash);
    return around.map((hash, at) => hex(isShared(hash) ? mixed(mixed(hash, at), twins.length) : hash).slice(0, 6));
  }
}

function scopeOf({ name }: CodeSection): string {
  return hex(hashOfText(name)).slice(0, 6);
}
