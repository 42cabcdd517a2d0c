// Maps a position from one version of a file to another, provided that its unit has the same name and digest in both.
import { countUpTo, groupBy, onceForEach, remembered } from '../base/collections';
import { applyEdits, type TextEdit } from '../base/edit';
import type { Range } from '../base/source-text';
import type { MutantSite } from '../model/facts';
import type { FileVersion, Unit } from '../model/results';
import { type CodeWord, outlastsFormatting, wordsIn } from '../languages/code-words';

const startsOf = onceForEach(({ units }: FileVersion) => units.map(({ start }) => start));

/** Undefined for a range that lies between units, or over several. */
export function unitAround(version: FileVersion, { start, end }: Range): Unit | undefined {
  const unit = version.units[countUpTo(startsOf(version), start) - 1];
  return unit !== undefined && end <= unit.end ? unit : undefined;
}

export function unitsTouching({ units }: FileVersion, { start, end }: Range): Unit[] {
  return units.filter((unit) => (start === end ? unit.start <= start : unit.start < end) && start < unit.end);
}

/** A mutant known only by its line spans the whole line, which may reach outside its function. */
export function unitOf(version: FileVersion, { range, replacement }: MutantSite): Unit | undefined {
  return unitAround(version, range) ?? (replacement === null ? unitsTouching(version, range).at(-1) : undefined);
}

const twinsOf = onceForEach(({ units }: FileVersion) => groupBy(units, ({ name, digest }) => `${digest} ${name}`));

export class MovedCode {
  private readonly isSame: boolean;
  private readonly words = new Map<Unit, { readonly old: CodeWord[]; readonly now: CodeWord[] }>();

  constructor(
    private readonly from: FileVersion,
    private readonly to: FileVersion,
  ) {
    this.isSame = from.text.text === to.text.text;
  }

  unit(unit: Unit): Unit | undefined {
    const key = `${unit.digest} ${unit.name}`;
    return twinsOf(this.to).get(key)?.[twinsOf(this.from).get(key)?.indexOf(unit) ?? 0];
  }

  /** The site in the other version, with renamed locals updated in its replacement. Null when it cannot be mapped. */
  site(site: MutantSite): MutantSite | null {
    if (this.isSame) return site;
    const { range, replacement } = site;
    const unit = unitOf(this.from, site);
    const twin = unit && this.unit(unit);
    if (unit === undefined || twin === undefined) return null;
    const moved = this.rangeIn(unit, twin, range);
    if (moved === null) return null;
    if (replacement === null) return { range: this.to.text.trimmedLine(this.to.text.lineAt(moved.start)), replacement };
    if (this.from.text.slice(unit) === this.to.text.slice(twin)) return { range: moved, replacement };
    const [before, after] = [this.from.text.slice(range), this.to.text.slice(moved)];
    // The lines of a replacement in Python would need today's indentation.
    const needsLayout = this.from.file.endsWith('.py') && replacement.includes('\n');
    if (unclosed(before) !== unclosed(after) || (needsLayout && layoutOf(before) !== layoutOf(after))) return null;
    return { range: moved, replacement: this.respelled(unit, twin, replacement) };
  }

  /** The parts of a range that lie in units which are the same today. */
  ranges(range: Range): Range[] {
    if (this.isSame) return [range];
    return unitsTouching(this.from, range).flatMap((unit) => {
      const twin = this.unit(unit);
      if (twin === undefined) return [];
      if (range.start <= unit.start && unit.end <= range.end) return twin;
      return this.rangeIn(unit, twin, range) ?? { start: twin.start, end: twin.start };
    });
  }

  private rangeIn(unit: Unit, twin: Unit, range: Range): Range | null {
    const [start, end] = [Math.max(range.start, unit.start), Math.min(range.end, unit.end)];
    const shift = twin.start - unit.start;
    if (this.from.text.slice(unit) === this.to.text.slice(twin)) return { start: start + shift, end: end + shift };
    const { old, now } = this.wordsOf(unit, twin);
    const [first, last] = [old.findIndex((word) => word.end > start), old.findLastIndex((word) => word.start < end)];
    const [from, to] = [old[first], old[last]];
    if (old.length !== now.length || !from || !to || first > last || from.start < start || to.end > end) return null;
    const { text } = this.to.text;
    const moved = { start: (now[first] as CodeWord).start, end: (now[last] as CodeWord).end };
    // The words hold no brackets, so extend the range over those that it had at its edges, if they are still there.
    const opening = this.from.text.text.slice(start, from.start).replace(/[^({]/g, '');
    for (const sign of opening.split('').toReversed()) {
      const before = text.slice(twin.start, moved.start).trimEnd();
      if (before.endsWith(sign)) moved.start = twin.start + before.length - 1;
    }
    // If `if ((a) && (b))` has become `if (a && b)`, the parentheses that are left are not the range's own.
    const endsOpen = (code: string): boolean => code.trimEnd().endsWith('(');
    const wasEnclosed = opening !== '' && endsOpen(this.from.text.text.slice(unit.start, start));
    if (wasEnclosed && !endsOpen(text.slice(twin.start, moved.start))) return null;
    for (const [sign] of this.from.text.text.slice(to.end, end).matchAll(/[(){};]/g)) {
      const gap = sign === ';' ? 0 : text.slice(moved.end, twin.end).search(/[^\s,;]/);
      if (text[moved.end + gap] === sign) moved.end += gap + 1;
    }
    return moved;
  }

  private respelled(unit: Unit, twin: Unit, replacement: string): string {
    const { old, now } = this.wordsOf(unit, twin);
    // A member may have the name of a local, and keep it when the local is renamed.
    const keyAt = (words: readonly CodeWord[], at: number): string =>
      `${/^(?:\??\.|::)$/.test(words[at - 1]?.text ?? '')} ${words[at]?.text}`;
    const names = new Map<string, string>();
    for (const [at, { text }] of old.entries()) {
      const today = now[at]?.text ?? text;
      if (today !== text) names.set(keyAt(old, at), today);
    }
    const own = wordsIn(this.from.file, replacement);
    const edits = own.flatMap((word, at): TextEdit[] => {
      const today = names.get(keyAt(own, at));
      return today === undefined ? [] : [{ ...word, text: today }];
    });
    return applyEdits(replacement, edits);
  }

  private wordsOf(unit: Unit, twin: Unit): { readonly old: CodeWord[]; readonly now: CodeWord[] } {
    const { file } = this.from;
    return remembered(this.words, unit, () => ({
      old: wordsIn(file, this.from.text.slice(unit), unit.start).filter(outlastsFormatting),
      now: wordsIn(file, this.to.text.slice(twin), twin.start).filter(outlastsFormatting),
    }));
  }
}

function unclosed(code: string): number {
  return code.replace(/[^({]/g, '').length - code.replace(/[^)}]/g, '').length;
}

function layoutOf(code: string): string {
  return code.replace(/\S/g, '');
}
