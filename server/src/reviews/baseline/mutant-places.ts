import { groupBy } from '../../base/collections';
import { hex } from '../../base/hash';
import type { Range, SourceText } from '../../base/source-text';
import type { Mutant } from '../../model/finding';
import type { BaselineEntry } from './baseline-text';
import { CodeLines, hashOfCode, hashOfText, mixed, type Section } from './code-lines';
import type { MutantKey } from './entry-keys';

/** Where a mutant lies among the lines of code, and the parts of its key that are quick to make. */
export interface Spot extends Pick<MutantKey, 'code' | 'change' | 'lines'> {
  readonly line: number;
}

/** Code this long is unlikely to be written twice, so finding it elsewhere shows that it has moved. */
const distinctiveLength = 24;

/**
 * Makes the keys of one file's mutants, and finds the place that a key names. Identical places are counted in the source
 * and never in a report, which may be a shard that lacks one of them.
 */
export class MutantPlaces {
  private readonly code: CodeLines;
  private lineOnlyTwins: Map<Mutant, number> | undefined;

  /** `mutants` are all of the file's, of every status. */
  constructor(
    private readonly file: string,
    private readonly text: SourceText,
    private readonly mutants: readonly Mutant[] = [],
  ) {
    this.code = CodeLines.of(file, text);
  }

  spotOf(mutant: Mutant, range: Range): Spot {
    const { replacement, mutator } = mutant;
    const { code } = this;
    const line = code.lineAt(range.start);
    const last = Math.max(code.lineAt(range.end - 1), line);
    const parts =
      replacement === null
        ? [hashOfText(mutant.description ?? ''), this.twinsBefore(mutant)]
        : [
            code.hashUpTo(line, range.start),
            hashOfCode(this.file, this.text.slice(range)),
            hashOfCode(this.file, replacement),
          ];
    const lines = last - line + 1;
    return { line, lines, code: hex(code.hashOf(line, lines)), change: hex(parts.reduce(mixed, hashOfText(mutator))) };
  }

  keyOf({ line, code, change, lines }: Spot): MutantKey {
    const scope = scopeOf(this.code.sectionOf(line));
    const twins = this.linesWith({ code, lines, scope });
    const neighbours = this.neighboursOf(twins, lines)[twins.indexOf(line)] as string;
    return {
      about: 'mutant',
      code,
      change,
      scope,
      neighbours,
      lines,
      twin: twins.indexOf(line) + 1,
      twins: twins.length,
    };
  }

  /**
   * The line that a key names, or null when its code is no longer under its declaration. Of identical lines it is the one
   * with the same neighbours, or else the one in the same turn, as long as there are as many as before.
   */
  lineOf(key: MutantKey): number | null {
    const twins = this.linesWith(key);
    const at = this.neighboursOf(twins, key.lines).indexOf(key.neighbours);
    return twins[at >= 0 ? at : twins.length === key.twins ? key.twin - 1 : -1] ?? null;
  }

  /** Whether code that has left the place that `key` names can be told to be the code at this line. */
  isMovedTo(key: MutantKey, line: number, fileIsGone: boolean): boolean {
    const own = this.keyOf({ ...key, line });
    if (own.neighbours === key.neighbours) return true;
    if (own.twin !== key.twin || own.twins !== key.twins) return false;
    const { text } = this;
    const start = this.code.starts[line] ?? 0;
    const isDistinctive = key.lines > 1 || text.lineEnd(text.lineAt(start)) - start >= distinctiveLength;
    return isDistinctive || (fileIsGone && own.scope === key.scope);
  }

  /** Those of these entries whose code has moved to anywhere in this file. */
  movedHere(entries: readonly BaselineEntry[], isGone: (file: string) => boolean): BaselineEntry[] {
    const keyed = entries.flatMap((entry) => (entry.key.about === 'mutant' ? { entry, key: entry.key } : []));
    return [...groupBy(keyed, ({ key }) => key.lines)].flatMap(([lines, alike]) => {
      const byCode = groupBy(alike, ({ key }) => Number.parseInt(key.code, 16) | 0);
      return this.code.hashes.flatMap((_, line) =>
        (byCode.get(this.code.hashOf(line, lines)) ?? [])
          .filter(({ entry, key }) => this.isMovedTo(key, line, isGone(entry.file)))
          .map(({ entry }) => entry),
      );
    });
  }

  /** The name of the declaration above a line, or `''`. */
  declarationOf(line: number): string {
    return this.code.sectionOf(line).name;
  }

  private linesWith(key: Pick<MutantKey, 'code' | 'lines' | 'scope'>): number[] {
    const wanted = Number.parseInt(key.code, 16) | 0;
    const scope = Number.parseInt(key.scope, 16);
    const found: number[] = [];
    for (const section of this.code.sections) {
      if (hashOfText(section.name) >>> 8 !== scope) continue;
      for (let line = section.first; line < section.end; line++)
        if (this.code.hashOf(line, key.lines) === wanted) found.push(line);
    }
    return found;
  }

  /** Twins that have the same neighbours too get hashes that fit only while each keeps its turn. */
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

  /** Tools that give only a line make mutants that nothing but their order tells apart. */
  private twinsBefore(mutant: Mutant): number {
    if (this.lineOnlyTwins === undefined) {
      this.lineOnlyTwins = new Map();
      const seen = new Map<string, number>();
      const byName = (a: Mutant, b: Mutant): number =>
        String(a.name).localeCompare(String(b.name), 'en', { numeric: true });
      for (const other of this.mutants.filter(({ replacement }) => replacement === null).sort(byName)) {
        const alike = [this.code.lineAt(other.range?.start ?? 0), other.mutator, other.description].join('\n');
        this.lineOnlyTwins.set(other, seen.get(alike) ?? 0);
        seen.set(alike, (seen.get(alike) ?? 0) + 1);
      }
    }
    return this.lineOnlyTwins.get(mutant) ?? 0;
  }
}

function scopeOf({ name }: Section): string {
  return hex(hashOfText(name)).slice(0, 6);
}
