import { groupBy, sum } from '../../base/collections';
import type { Range, SourceText } from '../../base/source-text';
import { count } from '../../base/words';
import { type CoverageIgnore, coverageIgnores } from '../../languages/ignores/ignores';
import { tokenize } from '../../languages/tokens';
import { TextMap } from '../../locate/text-map';
import { isRealReason, minimumReasonLength } from '../../model/reason';
import { scoredIgnores, whatItHides } from '../coverage/ignored';
import type { ChangedFile } from '../gate/changed-lines';
import type { Change, Effects, Weakening } from './change';

interface Held {
  readonly ignore: CoverageIgnore;
  readonly source: Compared;
  /** What it hides, in a form that outlasts a formatter and a change of tool. */
  readonly key: string;
  /** How many it hides wholly. */
  readonly lines: number;
}

/**
 * The ignore comments that a change adds. One is old when the base has one over the same code: in its place, however
 * that code was edited, or in any changed file, from which it has moved. An old one counts too once it hides code that
 * was measured before.
 */
export async function addedIgnores(change: Change): Promise<Effects> {
  const sources: Compared[] = [];
  for (const changed of change.changed) {
    sources.push(new Compared(changed, change));
    await change.pause();
  }
  const left = new Set(sources.flatMap(({ old }) => old));
  const oldByKey = groupBy(left, ({ key }) => key);
  const pairs = new Map<Held, Held>();
  const pairUp = (candidates: (now: Held) => readonly Held[]): void => {
    for (const now of sources.flatMap((source) => source.now)) {
      const old = pairs.has(now) ? undefined : candidates(now).find((one) => left.has(one));
      if (old === undefined) continue;
      left.delete(old);
      pairs.set(now, old);
    }
  };
  pairUp((now) => now.source.inPlaceOf(now).filter(({ key }) => key === now.key));
  pairUp((now) => oldByKey.get(now.key) ?? []);
  pairUp((now) => now.source.inPlaceOf(now));

  const weakenings = sources.flatMap(({ now }) => now.flatMap((one) => weakeningOf(one, pairs.get(one))));
  const removed = [...left].filter(({ source }) => source.isScored).length;
  const grown = sum(pairs, ([now, old]) => (now.key === old.key ? 0 : Math.max(now.lines - old.lines, 0)));
  return {
    weakenings,
    better: removed === 0 ? [] : [`removes ${count(removed, 'coverage-ignore comment')}`],
    worse: grown === 0 ? [] : [`adds ${count(grown, 'line')} to code that an older comment hides from coverage`],
  };
}

function weakeningOf({ ignore, source }: Held, old: Held | undefined): Weakening[] {
  const { file, today } = source.changed;
  if (today === null || (old !== undefined && !source.wasMeasured(ignore))) return [];
  const isExplained = isRealReason(ignore.reason) && source.isNewReason(ignore.reason, old);
  const hides = whatItHides(ignore, today);
  return [
    {
      file,
      span: today.spanOf(ignore.range),
      what: old === undefined ? `adds an ignore comment: ${hides}` : `ignores code that was measured before: ${hides}`,
      remedy: `Test the code, or give a ${old === undefined ? '' : 'new '}reason of ${minimumReasonLength} characters or more after the directive.`,
      reason: isExplained ? ignore.reason : null,
    },
  ];
}

class Compared {
  readonly old: readonly Held[];
  readonly now: readonly Held[];
  readonly isScored: boolean;
  private backwards: TextMap | undefined;

  constructor(
    readonly changed: ChangedFile,
    { policy }: Change,
  ) {
    const { file, formerly, before, today } = changed;
    const held = (ignores: readonly CoverageIgnore[], text: SourceText): Held[] =>
      ignores.map((ignore) => ({
        ignore,
        source: this,
        lines: ignore.onlyBranches ? 0 : text.lineAt(ignore.hides.end) - text.lineAt(ignore.hides.start) + 1,
        key: `${ignore.onlyBranches} ${wordsIn(file, text, ignore.hides)}`,
      }));
    this.old = before === null ? [] : held(coverageIgnores(formerly ?? file, before), before);
    this.now = today === null ? [] : held(scoredIgnores(file, today, policy), today);
    this.isScored = today !== null && this.now.length === coverageIgnores(file, today).length;
  }

  /** The old ones that hid at least as much of what stood where this one's code stands. */
  inPlaceOf({ ignore }: Held): Held[] {
    const was = this.old.length === 0 ? undefined : this.map()?.range(ignore.hides).range;
    return this.old.filter(
      (old) => was !== undefined && overlap(old.ignore.hides, was) && (ignore.onlyBranches || !old.ignore.onlyBranches),
    );
  }

  /** Whether it hides a line of code that the base has too, where nothing hid it. */
  wasMeasured({ hides }: CoverageIgnore): boolean {
    const { file, before, today } = this.changed;
    const map = this.map();
    if (map === null || before === null || today === null) return false;
    for (let line = today.lineAt(hides.start); line <= today.lineAt(hides.end); line++) {
      const whole = today.trimmedLine(line);
      const own = { start: Math.max(whole.start, hides.start), end: Math.min(whole.end, hides.end) };
      const was = map.range(own);
      if (was.changed || this.old.some((old) => overlap(old.ignore.hides, was.range))) continue;
      if (was.range.end > was.range.start && wordsIn(file, today, own) !== '' && !map.line(line).changed) return true;
    }
    return false;
  }

  /** Words that stood in the file already, as a comment on the code or the reason for less, explain nothing new. */
  isNewReason(reason: string, old: Held | undefined): boolean {
    if (old !== undefined) return reason !== old.ignore.reason;
    const occurrences = (text: SourceText | null): number => text?.text.split(reason).length ?? 1;
    const before = occurrences(this.changed.before);
    const asReasons = this.old.filter(({ ignore }) => ignore.reason === reason).length;
    return before === 1 || asReasons > 0 || occurrences(this.changed.today) > before;
  }

  /** From today's text to the base's. */
  private map(): TextMap | null {
    const { file, before, today } = this.changed;
    return before === null || today === null ? null : (this.backwards ??= new TextMap(file, today, before));
  }
}

function overlap(a: Range, b: Range): boolean {
  return a.start <= b.end && b.start <= a.end;
}

function wordsIn(file: string, text: SourceText, range: Range): string {
  const code = text.slice(range);
  const { starts, ends } = tokenize(file, code);
  return Array.from(starts, (start, index) => code.slice(start, ends[index]))
    .join('')
    .replace(/[^\p{L}\p{N}]+/gu, '');
}
