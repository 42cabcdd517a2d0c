import { groupBy, sum } from '../../base/collections';
import type { Range, SourceText } from '../../base/source-text';
import { count } from '../../base/words';
import { type CoverageIgnore, coverageIgnores } from '../../languages/ignores/ignores';
import { wordsIn } from '../../languages/code-words';
import { TextMap } from '../../locate/text-map';
import { isRealReason, minimumReasonLength } from '../../model/reason';
import { scoredIgnores, whatItHides } from '../coverage/ignored';
import type { ChangedFile } from '../gate/changed-lines';
import { type Change, type Effects, tokensIn, type Weakening } from './change';

interface ComparedIgnore {
  readonly ignore: CoverageIgnore;
  readonly source: Compared;
  /** The text that it stands in. */
  readonly text: SourceText;
  /** What it hides, in a form that outlasts a formatter and a change of tool. */
  readonly key: string;
  /** How many lines it hides; 0 if it hides only branches. */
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
  const pairs = new Map<ComparedIgnore, ComparedIgnore>();
  const pairUp = (candidates: (now: ComparedIgnore) => readonly ComparedIgnore[] | undefined): void => {
    for (const now of sources.flatMap((source) => source.now)) {
      const old = pairs.has(now) ? undefined : candidates(now)?.find((one) => left.has(one));
      if (old === undefined) continue;
      left.delete(old);
      pairs.set(now, old);
    }
  };
  pairUp((now) => now.source.inPlaceOf(now).filter(({ key }) => key === now.key));
  pairUp((now) => oldByKey.get(now.key));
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

function weakeningOf(now: ComparedIgnore, old: ComparedIgnore | undefined): Weakening[] {
  const { ignore, source, text } = now;
  if (old !== undefined && !source.wasMeasured(now)) return [];
  const isExplained = isRealReason(ignore.reason) && source.isNewReason(ignore.reason, old);
  const hides = whatItHides(ignore, text);
  return [
    {
      file: source.changed.file,
      span: text.spanOf(ignore.range),
      what: old === undefined ? `adds an ignore comment: ${hides}` : `ignores code that was measured before: ${hides}`,
      remedy: `Test the code, or give a ${old === undefined ? '' : 'new '}reason of ${minimumReasonLength} characters or more after the directive.`,
      reason: isExplained ? ignore.reason : null,
    },
  ];
}

class Compared {
  readonly old: readonly ComparedIgnore[];
  readonly now: readonly ComparedIgnore[];
  readonly isScored: boolean;
  private backwards: TextMap | undefined;
  private codeLines: ReadonlySet<number> | undefined;

  constructor(
    readonly changed: ChangedFile,
    { policy }: Change,
  ) {
    const { file, formerly, before, today } = changed;
    const held = (ignores: readonly CoverageIgnore[], text: SourceText): ComparedIgnore[] =>
      ignores.map((ignore) => ({
        ignore,
        source: this,
        text,
        lines: ignore.onlyBranches ? 0 : text.lineAt(ignore.hides.end) - text.lineAt(ignore.hides.start) + 1,
        key: `${ignore.onlyBranches} ${lettersIn(file, text, ignore.hides)}`,
      }));
    this.old = before === null ? [] : held(coverageIgnores(formerly ?? file, before), before);
    this.now = today === null ? [] : held(scoredIgnores(file, today, policy), today);
    this.isScored = today !== null && this.now.length === coverageIgnores(file, today).length;
  }

  /** The old ones that hid at least as much of what stood where this one's code stands. */
  inPlaceOf({ ignore }: ComparedIgnore): ComparedIgnore[] {
    const was = this.old.length === 0 ? undefined : this.map()?.range(ignore.hides).range;
    return this.old.filter((old) => was !== undefined && hidAsMuch(old.ignore, ignore, was));
  }

  /** Whether it hides a line of code that the base has too, where nothing hid it. */
  wasMeasured({ ignore, text }: ComparedIgnore): boolean {
    const { file } = this.changed;
    const { hides } = ignore;
    const map = this.map();
    if (map === null) return false;
    // Read by itself, a line in the middle of a comment would look like code.
    this.codeLines ??= new Set(wordsIn(file, text.text).map(({ start }) => text.lineAt(start)));
    for (let line = text.lineAt(hides.start); line <= text.lineAt(hides.end); line++) {
      const whole = text.trimmedLine(line);
      const own = { start: Math.max(whole.start, hides.start), end: Math.min(whole.end, hides.end) };
      const was = map.range(own).range;
      if (this.old.some((old) => hidAsMuch(old.ignore, ignore, was))) continue;
      if (this.codeLines.has(line) && lettersIn(file, text, own) !== '' && !map.line(line).changed) return true;
    }
    return false;
  }

  /**
   * Text that the file already had, as an ordinary comment or as the reason for a smaller ignore, is not a new reason.
   */
  isNewReason(reason: string, old: ComparedIgnore | undefined): boolean {
    if (old !== undefined) return reason !== old.ignore.reason;
    const occurrences = (text: SourceText | null): number => text?.text.split(reason).length ?? 1;
    const before = occurrences(this.changed.before);
    const wasReason = this.old.some(({ ignore }) => ignore.reason === reason);
    return before === 1 || wasReason || occurrences(this.changed.today) > before;
  }

  /** From today's text to the base's. */
  private map(): TextMap | null {
    const { file, before, today } = this.changed;
    return before === null || today === null ? null : (this.backwards ??= new TextMap(file, today, before));
  }
}

/** `was` is where some of what `now` hides stood. For new code it is empty, so it need only touch. */
function hidAsMuch({ hides, onlyBranches }: CoverageIgnore, now: CoverageIgnore, was: Range): boolean {
  return hides.start <= was.end && was.start <= hides.end && (now.onlyBranches || !onlyBranches);
}

function lettersIn(file: string, text: SourceText, range: Range): string {
  return tokensIn(file, text.slice(range))
    .join('')
    .replace(/[^\p{L}\p{N}]/gu, '');
}
