// Finds today's mutant in the code of the merge base, even if locals were renamed or the code was reformatted or moved.
import { groupBy, onceForEach } from '../base/collections';
import type { Range } from '../base/source-text';
import { contains } from '../languages/nodes';
import { TextMap } from '../locate/text-map';
import type { MutantSite } from '../model/facts';
import type { FileVersion, Unit } from '../model/results';
import { type CodeWord, outlastsFormatting, sharedEnds, withDoubleQuotes, wordsIn } from '../languages/code-words';
import { MovedCode, unitOf } from './moved-code';

/** One file at the merge base and today. Either is null where the file does not exist. */
export interface FileHistory {
  readonly before: FileVersion | null;
  readonly today: FileVersion | null;
}

export interface Twin {
  readonly version: FileVersion;
  readonly site: MutantSite;
  /** Its function is the same, except perhaps for its name, its formatting and the names of its locals. */
  readonly isUnchanged: boolean;
}

/** `others` are the other files that have changed. A copy of code that is still in its place has no twin. */
export function twinOf(
  own: FileHistory & { today: FileVersion },
  site: MutantSite,
  others: readonly FileHistory[],
): Twin | null {
  const twin = counterpartOf(own, site, others);
  if (twin === null || twin.isUnchanged) return twin;
  // Some tools' mutants are only an operator, and `> 50` is not the same boundary as `> 60`.
  const [now, then] = [constantsBeside(own.today, site), constantsBeside(twin.version, twin.site)];
  return now === then ? twin : null;
}

/** The literals on either side of a site that is a single operator. */
function constantsBeside(version: FileVersion, site: MutantSite): string {
  const unit = unitOf(version, site);
  if (unit === undefined || !/^[^\w\s]+$/.test(version.text.slice(site.range))) return '';
  const words = wordsOf({ version, unit });
  const beside = [
    words.findLast(({ end }) => end <= site.range.start),
    words.find(({ start }) => start >= site.range.end),
  ];
  return beside.map((word) => (/^[\d"]/.test(word?.text ?? '') ? word?.text : '')).join(' ');
}

function counterpartOf(
  own: FileHistory & { today: FileVersion },
  site: MutantSite,
  others: readonly FileHistory[],
): Twin | null {
  const { today, before } = own;
  const unit = unitOf(today, site);
  if (unit === undefined) return null;
  const same = before && new MovedCode(today, before).site(site);
  if (before && same) return { version: before, site: same, isUnchanged: true };

  const gone = [own, ...others].flatMap((one) => unitsOnlyIn(one.before, one.today));
  const moved = gone.find((one) => one.unit.digest === unit.digest);
  const there = moved && carried({ version: today, unit }, moved, site);
  if (moved && there) return { version: moved.version, site: there, isUnchanged: true };

  const map = before && new TextMap(today.file, today.text, before.text).range(site.range);
  const isInChanged = (range: Range): boolean =>
    gone.some((one) => one.version === before && contains(one.unit, range));
  if (
    before &&
    map?.changed === false &&
    isInChanged(map.range) &&
    before.text.slice(map.range) === today.text.slice(site.range)
  )
    return { version: before, site: { ...site, range: map.range }, isUnchanged: false };

  const fresh = [own, ...others].flatMap((one) => unitsOnlyIn(one.today, one.before));
  const namesake = gone.filter((one) => one.unit.name === unit.name).slice(0, 1);
  const renamed = renamedIn([own, ...others]);
  return (
    byWords(today, site, { fresh: [{ version: today, unit }], gone: namesake, renamed }) ??
    byWords(today, site, { fresh, gone, renamed })
  );
}

/** For a mutant that replaces a whole block, whatever it holds: the block between the same code in the function as it was. */
export function blockTwinOf(before: FileVersion, today: FileVersion, site: MutantSite): Twin | null {
  const unit = unitOf(today, site);
  const namesake = before.units.find(({ name }) => name === unit?.name);
  if (unit === undefined || namesake === undefined) return null;
  const now = wordsIn(today.file, today.text.slice(unit), unit.start);
  const then = wordsIn(before.file, before.text.slice(namesake), namesake.start);
  const [head, tail] = [
    now.filter(({ end }) => end <= site.range.start),
    now.filter(({ start }) => start >= site.range.end),
  ];
  const isFramed =
    sharedEnds(head, then).head === head.length &&
    sharedEnds(tail.toReversed(), then.toReversed()).head === tail.length;
  const [first, last] = [then[head.length], then.at(-1 - tail.length)];
  if (!isFramed || first === undefined || last === undefined || first.start > last.start) return null;
  return { version: before, site: { ...site, range: { start: first.start, end: last.end } }, isUnchanged: false };
}

const namesIn = onceForEach(({ text }: FileVersion) => text.text.match(/[\p{L}_$][\p{L}\p{N}_$]*/gu) ?? []);

/** Identifiers that occur more than once on one side and never on the other, as when a field or function is renamed. */
function renamedIn(files: readonly FileHistory[]): Set<string> {
  const usesIn = (side: keyof FileHistory): Map<string, string[]> =>
    groupBy(
      files.flatMap((one) => (one[side] === null ? [] : namesIn(one[side]))),
      (name) => name,
    );
  const [old, now] = [usesIn('before'), usesIn('today')];
  const onlyIn = (one: typeof old, other: typeof old): string[] =>
    [...one].flatMap(([name, uses]) => (uses.length > 1 && !other.has(name) ? name : []));
  return new Set([...onlyIn(old, now), ...onlyIn(now, old)]);
}

interface UnitInVersion {
  readonly version: FileVersion;
  readonly unit: Range & Partial<Unit>;
}

function unitsOnlyIn(version: FileVersion | null, other: FileVersion | null): (UnitInVersion & { unit: Unit })[] {
  const known = new Set(other?.units.map(({ name, digest }) => `${digest} ${name}`));
  return (version?.units ?? []).flatMap((unit) =>
    known.has(`${unit.digest} ${unit.name}`) ? [] : { version: version as FileVersion, unit },
  );
}

/** Maps the site to other code that has the same tokens, except for the names of locals. */
function carried(from: UnitInVersion, to: UnitInVersion, site: MutantSite): MutantSite | null {
  const alone = ({ version, unit: { start, end } }: UnitInVersion): FileVersion => ({
    ...version,
    units: [{ start, end, name: '', digest: '', isFunction: true }],
  });
  return new MovedCode(alone(from), alone(to)).site(site);
}

interface ComparedWord extends CodeWord {
  /** It may be the name of a local: it is neither a member nor called as a function. */
  readonly isPlain: boolean;
}

function wordsOf({ version, unit }: UnitInVersion): ComparedWord[] {
  const all = wordsIn(version.file, version.text.slice(unit), unit.start);
  return all.flatMap((word, at) => {
    const isPlain =
      /^[\p{Ll}_$]/u.test(word.text) && !/^(?:\??\.|::)$/.test(all[at - 1]?.text ?? '') && all[at + 1]?.text !== '(';
    return outlastsFormatting(word) ? { ...withDoubleQuotes(word), isPlain } : [];
  });
}

const keywords = /^(?:true|false|null|nil|undefined|and|or|not|in|is|if|else|return|this|self|await)$/;

interface Sides {
  readonly fresh: readonly UnitInVersion[];
  readonly gone: readonly UnitInVersion[];
  readonly renamed: ReadonlySet<string>;
}

/** Matches the site by its tokens. A local name that only one side has is assumed to have been renamed. */
function byWords(today: FileVersion, site: MutantSite, { fresh, gone, renamed }: Sides): Twin | null {
  const now = fresh.map((place) => ({ place, words: wordsOf(place) }));
  const then = gone.map((place) => ({ place, words: wordsOf(place) }));
  const newNames = new Set(now.flatMap(({ words }) => words.map(({ text }) => text)));
  const oldNames = new Set(then.flatMap(({ words }) => words.map(({ text }) => text)));
  const shapeOf = ({ text, isPlain }: ComparedWord): string =>
    !keywords.test(text) && (renamed.has(text) || (isPlain && !(newNames.has(text) && oldNames.has(text)))) ? '' : text;
  const own = now.find(({ place }) => place.version === today && contains(place.unit, site.range));
  const wanted = own?.words.filter((word) => contains(site.range, word)) ?? [];
  const matchesIn = (all: typeof now): (UnitInVersion & { within: Range })[] =>
    all.flatMap(({ place, words }) =>
      words.flatMap((first, at) => {
        const isAlike = wanted.every(
          (word, step) => words[at + step] && shapeOf(words[at + step] as ComparedWord) === shapeOf(word),
        );
        const [before, after] = [
          words[at - 1]?.end ?? place.unit.start,
          words[at + wanted.length]?.start ?? place.unit.end,
        ];
        return isAlike ? { version: place.version, unit: { start: before, end: after }, within: first } : [];
      }),
    );
  const [here, there] = [matchesIn(now), matchesIn(then)];
  const twin = there[here.findIndex(({ within }) => within.start === wanted[0]?.start)];
  const found = twin && here.length <= there.length && carried({ version: today, unit: site.range }, twin, site);
  return twin && found ? { version: twin.version, site: found, isUnchanged: false } : null;
}
